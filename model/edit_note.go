package model

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"taskboard/internal/i18n"
)

// AddNote appends a note with its author and time to the description, which is the only field that every agent reads.
type AddNote struct {
	ID     ID
	Author string
	Text   string
}

func (e AddNote) planSteps(d *draft) error {
	t, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	d.appendReport(i18n.NoteAdded(d.formatID(t.ID)))
	return d.appendTaskNote(t.ID, PlainNote, e.Author, e.Text)
}

// appendTaskNote appends a note to the description of id. An empty author defaults to the actor.
func (d *draft) appendTaskNote(id ID, kind NoteKind, author, text string) error {
	note := newNote(kind, d.Now, cmp.Or(NormalizeOwner(author), d.Actor.Name, UserName), strings.TrimSpace(text))
	if note.Text == "" {
		return newValidationError(i18n.ErrNoteTextRequired)
	}
	if d.Actor.Agent && strings.EqualFold(note.Author, UserName) {
		note.Author = UnnamedAgent
	}
	d.updateTask(id, func(t *Task) {
		for strings.Contains(t.Description, note.format()) { // duplicate notes need distinct IDs
			note.At = note.At.Add(time.Second)
		}
		t.Description = joinNotes(t.Description, note)
	})
	return nil
}

// appendOptionalNote is appendTaskNote, except that an empty text is ignored.
func (d *draft) appendOptionalNote(t *Task, kind NoteKind, text string) {
	author := ""
	if d.Actor.Agent {
		author = cmp.Or(d.Actor.Name, t.Owner)
	}
	_ = d.appendTaskNote(t.ID, kind, author, text) // the only possible error is an empty text
}

// DeleteNote removes one note. Removing a question also removes its answer. It is rejected if the actor is an agent.
type DeleteNote struct {
	ID   ID
	Note NoteID
}

func (e DeleteNote) planSteps(d *draft) error {
	t, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	body, notes := SplitNotes(t.Description)
	index := slices.IndexFunc(notes, func(note TaskNote) bool { return note.ID() == e.Note })
	switch {
	case d.Actor.Agent:
		return newValidationError(i18n.ErrAgentDeletesNote)
	case index < 0:
		return newValidationError(i18n.ErrNoteNotFound(d.formatID(t.ID), string(e.Note)))
	}
	deletedIndexes := []int{index}
	if answerIndex := findAnswerIndex(notes, index); notes[index].Kind == QuestionNote && answerIndex >= 0 {
		deletedIndexes = []int{answerIndex, index}
	}
	d.updateTask(t.ID, func(t *Task) {
		for _, i := range deletedIndexes {
			notes = slices.Delete(notes, i, i+1)
			if i < t.ReadNoteCount {
				t.ReadNoteCount--
			}
		}
		t.Description = joinNotes(body, notes...)
	})
	d.appendReport(i18n.NoteDeleted(d.formatID(t.ID)))
	return nil
}

// RestoreNotes restores the notes of Earlier, a previous state of the task, that an agent's write has removed.
type RestoreNotes struct{ Earlier *Task }

func (e RestoreNotes) planSteps(d *draft) error {
	t, err := d.findTarget(e.Earlier.ID)
	if err != nil {
		return err
	}
	body, notes := SplitNotes(t.Description)
	notes = append(e.Earlier.ParseNotesSince(t), notes...)
	slices.SortStableFunc(notes, func(a, b TaskNote) int { return a.At.Compare(b.At) })
	d.updateTask(t.ID, func(t *Task) { t.Description = joinNotes(body, notes...) })
	d.appendReport(i18n.NoteAdded(d.formatID(t.ID)))
	return nil
}

// Ask adds a question for the user. Repeating the latest question is a no-op, so a caller that stopped waiting can
// retry and receive an answer that arrived in the meantime.
type Ask struct {
	ID   ID
	Text string
}

func (e Ask) planSteps(d *draft) error {
	t, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	if t.Status.IsFinished() {
		return newValidationError(i18n.ErrQuestionOnFinishedTask(d.formatID(t.ID), t.Status.Name()))
	}
	author := cmp.Or(d.Actor.Name, t.Owner, UnnamedAgent)
	latestNote := t.FindLatestNote(QuestionNote, ReopenedNote)
	if question, isOpen := t.FindOpenQuestion(); isOpen {
		latestNote = question
	}
	isSameAsker := latestNote.Author == newNote(QuestionNote, d.Now, author, "").Author
	isRepeat := latestNote.Kind == QuestionNote && (isSameAsker || t.HasOpenQuestion()) && latestNote.Text == newNote(QuestionNote, d.Now, author, strings.TrimSpace(e.Text)).Text
	// A task has at most one open question, so an answer can never apply to a question that the user has not seen.
	if t.HasOpenQuestion() && !isRepeat {
		return newValidationError(i18n.ErrQuestionAlreadyOpen(d.formatID(t.ID), latestNote.Author, latestNote.Text))
	}
	if _, isAnswered := t.FindAnswer(); isRepeat && isAnswered {
		d.appendReport(i18n.QuestionAlreadyAnswered(d.formatID(t.ID)))
		return nil
	}
	d.appendReport(i18n.QuestionAsked(d.formatID(t.ID)))
	if isRepeat {
		return nil
	}
	return d.appendTaskNote(t.ID, QuestionNote, author, e.Text)
}

// Answer answers a task's open question.
type Answer struct {
	ID   ID
	Text string
	// Question, if not empty, rejects the answer unless it identifies the open question.
	Question NoteID
}

func (e Answer) planSteps(d *draft) error {
	t, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	switch question, isOpen := t.FindOpenQuestion(); {
	case !isOpen:
		return newValidationError(i18n.ErrNoOpenQuestion(d.formatID(t.ID)))
	case e.Question != "" && e.Question != question.ID():
		return newValidationError(i18n.ErrQuestionChanged)
	case d.Actor.Agent && question.Author == cmp.Or(d.Actor.Name, UnnamedAgent):
		return newValidationError(i18n.ErrOwnQuestion(d.formatID(t.ID)))
	}
	d.appendReport(i18n.QuestionAnswered(d.formatID(t.ID)))
	return d.appendTaskNote(t.ID, AnswerNote, "", e.Text)
}

// SendMessage sends Text to the inbox of the agent To or, if All is set, to every teammate. It changes no task.
type SendMessage struct {
	To   string `json:"to,omitzero"`
	All  bool   `json:"all,omitzero"`
	Text string `json:"-"`
}

func (e SendMessage) planSteps(d *draft) error {
	e.To = d.formatOwner(e.To)
	if strings.TrimSpace(e.Text) == "" || e.To == "" && !e.All {
		return newValidationError(i18n.ErrMessageIncomplete)
	}
	d.outcome.OutgoingMessages = append(d.outcome.OutgoingMessages, e)
	d.appendReport(i18n.MessageSent(e.To))
	return nil
}

// DeliverMessages requests no change. A store makes the deliveries that are due after every edit, including this one.
type DeliverMessages struct{}

func (DeliverMessages) planSteps(*draft) error { return nil }
