package runner

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/runner/joblog"
	"taskboard/internal/taskfmt"
	"taskboard/model"
)

// maxBlockerOutputBytes is divided among the outputs of a task's blockers, so that a prompt with hundreds of blockers
// fits a model's context window.
const maxBlockerOutputBytes = 64 << 10

// jobInput is the data written to a command's stdin.
type jobInput struct {
	taskfmt.Task
	Blockers []blockerResult  `json:"blockers"`
	Parents  []taskfmt.Parent `json:"parents,omitempty"`
	// Context is the text of the imported plan outside its tasks.
	Context string `json:"context,omitzero"`
	// PreviousOutput is the output tail of the previous attempt.
	PreviousOutput string `json:"previousOutput,omitzero"`
	// Feedback is the reason that the changes of the previous round were not merged.
	Feedback string `json:"feedback,omitzero"`

	task *model.Task
}

// blockerResult holds a blocker's result or, if it has none, its output tail.
type blockerResult struct {
	ID      model.ID `json:"id"`
	Subject string   `json:"subject"`
	Result  string   `json:"result,omitzero"`
	Output  string   `json:"output,omitzero"`
}

func (r *scheduler) buildJobInput(n *model.Node) jobInput {
	input := jobInput{Task: taskfmt.NewTask(n), task: n.Task, Context: n.Task.PlanContext, PreviousOutput: joblog.Sanitize(r.readOutputTail(n.Task))}
	input.Parents = taskfmt.ListParents(r.plan.graph, n.Task)
	ids := slices.Concat(n.Task.BlockedBy, n.Task.RemovedBlockers)
	for _, id := range ids {
		if blocker := r.plan.graph.Node(id); blocker != nil && blocker.Task.IsGroup() {
			ids = append(ids, model.CollectIDs(r.plan.graph.ExpandGroups([]*model.Node{blocker}))...)
		}
	}
	slices.SortFunc(ids, model.ID.Compare)
	ids = slices.Compact(ids)
	for _, id := range ids {
		blocker := r.plan.graph.Task(id)
		if blocker == nil {
			continue
		}
		entry := blockerResult{ID: id, Subject: blocker.Subject, Result: blocker.Result()}
		if entry.Result == "" {
			tail := r.readOutputTail(blocker)
			entry.Output = joblog.Sanitize(tail[max(0, len(tail)-maxBlockerOutputBytes/len(ids)):])
		}
		input.Blockers = append(input.Blockers, entry)
	}
	return input
}

// readOutputTail returns the tail of the output of t's latest attempt.
func (r *scheduler) readOutputTail(t *model.Task) []byte {
	if j := r.jobByID[t.ID]; j != nil {
		return j.logWriter.Tail()
	}
	if tail, isUnsaved := r.unsavedTailByID[t.ID]; isUnsaved {
		return tail
	}
	return r.logStore.ReadTail(t)
}

func (in jobInput) renderJSON() []byte {
	line, _ := json.Marshal(in, jsontext.AllowInvalidUTF8(true)) // strings and numbers always encode
	return append(line, '\n')
}

// promptWriter builds a Markdown prompt.
type promptWriter struct{ bytes.Buffer }

func (w *promptWriter) writeSection(heading, body string) {
	fmt.Fprintf(w, "%s\n\n", heading)
	if body := strings.TrimRight(body, " \r\n"); body != "" {
		fmt.Fprintf(w, "%s\n\n", body)
	}
}

func (w *promptWriter) writeNotes(notes []model.TaskNote) {
	for _, note := range notes {
		kind := string(note.Kind)
		w.writeSection(fmt.Sprintf("## %s%s from %s", strings.ToUpper(kind[:1]), kind[1:], note.Author), note.Text)
	}
}

func (w *promptWriter) finish(feedback, instructions string) []byte {
	if feedback != "" {
		w.writeSection("## Feedback on your work so far", feedback)
	}
	w.WriteString("---\n" + instructions + "\n")
	return w.Bytes()
}

// renderFollowUp returns the prompt for a resumed session: only notes, feedback and instructions, without the task
// description.
func renderFollowUp(notes []model.TaskNote, feedback, instructions string) []byte {
	var w promptWriter
	w.writeSection("Continue the task. Your changes so far are in the working directory.", "")
	w.writeNotes(notes)
	return w.finish(feedback, instructions)
}

func (in jobInput) renderPrompt(instructions string) []byte {
	var w promptWriter
	description, notes := model.SplitNotes(in.Description)
	w.writeSection(fmt.Sprintf("# Task %s: %s", in.ID, in.Subject), description)
	w.writeNotes(notes)
	for _, parent := range in.Parents {
		w.writeSection(fmt.Sprintf("## Part of task %s: %s (for context; do only task %s)", parent.ID, parent.Subject, in.ID), parent.Description)
	}
	if in.Context != "" {
		w.writeSection("## Context of the whole plan (do only the task above)", wrapInCodeFence(in.Context))
	}
	for _, entry := range in.Blockers {
		switch {
		case entry.Result != "":
			w.writeSection(fmt.Sprintf("## Result of task %s: %s", entry.ID, entry.Subject), entry.Result)
		case entry.Output != "":
			w.writeSection(fmt.Sprintf("## End of the output of task %s: %s", entry.ID, entry.Subject), wrapInCodeFence(entry.Output))
		default:
			w.writeSection(fmt.Sprintf("## Follows task %s: %s", entry.ID, entry.Subject), "")
		}
	}
	if in.PreviousOutput != "" {
		w.writeSection("## End of the output of the previous attempt", wrapInCodeFence(in.PreviousOutput))
	}
	return w.finish(in.Feedback, instructions)
}

// wrapInCodeFence wraps text in a Markdown code fence longer than any backtick sequence in text.
func wrapInCodeFence(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "\n" + text + "\n" + fence
}
