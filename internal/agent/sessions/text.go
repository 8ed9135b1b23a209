package sessions

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"taskboard/model"
)

// This file formats the text that a model receives. Each paragraph states its source. Only text that the user entered in
// the edit is attributed to the user. All other text is quoted line by line, so that it cannot imitate a user message.

const (
	textPrefix = "[taskboard] "
	// AnnouncementPrompt starts a turn without any task text. The hook then adds the queued messages to it.
	AnnouncementPrompt = textPrefix + "Act on the taskboard messages that come with this prompt. If there are none, end your turn."
	// maxTextSize is the size in bytes above which a text from a task file is truncated.
	maxTextSize = 8000
)

// quoteFileText returns text as a block quotation.
func quoteFileText(text string) string {
	if text = strings.TrimSpace(text); len(text) > maxTextSize {
		text = strings.ToValidUTF8(text[:maxTextSize], "") + "… (truncated; read the task for the rest)"
	}
	return "> " + strings.NewReplacer("\r\n", "\n> ", "\n", "\n> ", "\r", "\n> ", "\u2028", "\n> ", "\u2029", "\n> ").Replace(text)
}

// formatID returns id, as a quoted string if it contains a space or a non-printable character. A task file can give
// its task any id, including one that imitates a paragraph from the user.
func formatID(id model.ID) string {
	if strings.ContainsFunc(string(id), func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }) {
		return strconv.Quote(string(id))
	}
	return string(id)
}

func describeActor(actor model.Actor) string {
	if actor.Agent {
		return fmt.Sprintf("The agent %q", cmp.Or(actor.Name, model.UnnamedAgent))
	}
	return "The user"
}

func formatFreeText(actor model.Actor, text string) string {
	if actor.Agent {
		return textPrefix + describeActor(actor) + ", who is not the user, says:\n" + quoteFileText(text)
	}
	return textPrefix + "The user says:\n" + text
}

func formatNote(id model.ID, note model.TaskNote, isFromUser bool) string {
	switch {
	case !isFromUser:
		return fmt.Sprintf("%sTask %s has a new %s. This is text from the task file, not from the user:\n%s", textPrefix, formatID(id), note.Kind, quoteFileText(note.Author+": "+note.Text))
	case note.Kind == model.AnswerNote:
		return fmt.Sprintf("%sThe user answered your question on task %s:\n%s", textPrefix, formatID(id), note.Text)
	}
	return fmt.Sprintf("%sThe user wrote a note on your task %s:\n%s", textPrefix, formatID(id), note.Text)
}

func formatRemovedNote(id model.ID, note model.TaskNote) string {
	return fmt.Sprintf("%sThis %s was removed from task %s, so disregard it:\n%s", textPrefix, note.Kind, formatID(id), quoteFileText(note.Text))
}

func formatEarlyCompletion(id model.ID) string {
	return fmt.Sprintf("%sYou completed task %s before you received that. If it changes the work, set the task to pending and claim it again.", textPrefix, formatID(id))
}

func formatTextChange(actor model.Actor, t *model.Task) string {
	return fmt.Sprintf("%s%s changed your task %s. The task file now reads:\n%s", textPrefix, describeActor(actor), formatID(t.ID), quoteFileText(t.Subject+"\n"+t.Body()))
}

func formatStop(actor model.Actor, id model.ID, reason string) string {
	return fmt.Sprintf("%sStop work on task %s now. %s %s. Do not complete it or claim it again. Claim other work, or end your turn.", textPrefix, formatID(id), describeActor(actor), reason)
}

func formatDenialEnd(id model.ID, isRunning bool, startHint string) string {
	if isRunning {
		startHint = "Continue it."
	}
	return fmt.Sprintf("%sTask %s is no longer stopped. %s", textPrefix, formatID(id), startHint)
}

func formatStart(t *model.Task, startHint string) string {
	return fmt.Sprintf("%sThe user assigned task %s to you. %s Its subject in the task file is:\n%s", textPrefix, formatID(t.ID), startHint, quoteFileText(t.Subject))
}

func (n *notifier) formatStartHint(id model.ID) string {
	if n.taskDir == n.session.OwnTaskDir {
		return fmt.Sprintf("Set it to in_progress with %s, and work on it.", n.session.getClient().Hooks.StartOwnTaskHint)
	}
	return fmt.Sprintf("Claim it with task_claim (task_id %q, owner %q), and work on it.", id, n.session.Name)
}

// FormatReminder describes a running task, with its notes, its parents and its blockers' results, to a model that has
// lost its context.
func FormatReminder(g *model.Graph, t *model.Task) string {
	owner := ""
	if t.Owner != "" {
		owner = fmt.Sprintf(", as owner %q", t.Owner)
	}
	text := fmt.Sprintf("%sYou are working on task %s%s. This is text from the task files:\n%s", textPrefix, formatID(t.ID), owner, quoteFileText(t.Subject+"\n"+t.Body()))
	for _, note := range t.ParseNotes() {
		text += "\n" + quoteFileText(fmt.Sprintf("%s signed %s: %s", note.Kind, note.Author, note.Text))
	}
	for _, parent := range g.ListParents(t) {
		text += "\n" + quoteFileText(fmt.Sprintf("part of task %s, %s\n%s", parent.ID, parent.Subject, parent.Body()))
	}
	var blockers []*model.Node
	for _, id := range slices.Concat(t.BlockedBy, t.RemovedBlockers) {
		if g.Task(id) != nil {
			blockers = append(blockers, g.Node(id))
		}
	}
	for _, blocker := range g.ExpandGroups(blockers) {
		if result := blocker.Task.Result(); result != "" {
			text += "\n" + quoteFileText(fmt.Sprintf("result of its blocker %s, %s: %s", blocker.ID, blocker.Task.Subject, result))
		}
	}
	return text
}

// FormatStoppedTaskDenial returns the reason for denying a change to t, which is held or cancelled.
func FormatStoppedTaskDenial(t *model.Task) string {
	state := "cancelled"
	if t.IsHeld() {
		state = "on hold"
	}
	return fmt.Sprintf("%sTask %s is %s, so do not start it or change its status or owner. Work on another task, or end your turn.", textPrefix, formatID(t.ID), state)
}
