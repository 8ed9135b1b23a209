// Package dialog implements the modal components that capture keyboard input: confirmations, pickers, the filter and
// the task form.
package dialog

import (
	tea "charm.land/bubbletea/v2"
	"golang.org/x/text/width"

	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// Dialog is a modal component that is rendered above the status line.
type Dialog interface {
	Update(ctx Context, msg tea.Msg) tea.Cmd
	// Layout fits the dialog into the canvas width and at most maxHeight rows, and returns its height.
	Layout(s *session.Session, c *canvas.Canvas, maxHeight int) int
	// Draw returns the rendered rows and the cursor position relative to the first row. It modifies no state.
	Draw(s *session.Session, c *canvas.Canvas) ([]string, *tea.Cursor)
	// Hints returns the key hints, or nil for a dialog that replaces the status line.
	Hints() []canvas.Hint
}

// Context pairs a session with its dialog queue. A rejected edit reopens its dialog in the Context that submitted it,
// so the dialog never appears over a different directory.
type Context struct {
	Session *session.Session
	Dialogs *Queue
}

// Queue is a FIFO of open dialogs. Only the first has keyboard focus, so a dialog reopened by an asynchronous rejection
// does not interrupt it.
type Queue struct {
	entries []queueEntry
	// unsavedForm is a form that was closed with unsaved text, or nil.
	unsavedForm *taskForm
}

type queueEntry struct {
	dialog Dialog
	// rejectionErr is the error that reopened the dialog, or nil.
	rejectionErr error
}

// Front returns the dialog that has keyboard focus, or nil if the queue is empty.
func (q *Queue) Front() Dialog {
	if len(q.entries) == 0 {
		return nil
	}
	return q.entries[0].dialog
}

func (q *Queue) openDialog(d Dialog) { q.reopenDialog(d, nil) }

func (q *Queue) reopenDialog(d Dialog, rejectionErr error) {
	q.entries = append(q.entries, queueEntry{dialog: d, rejectionErr: rejectionErr})
}

func (q *Queue) closeDialog() { q.entries = q.entries[1:] }

// ResetForPlanSwitch returns the queue to use after switching plans, which retains only an unsaved new-task form.
// pendingErr is the last rejection error still in q, or nil.
func (q *Queue) ResetForPlanSwitch() (nextQueue *Queue, pendingErr error) {
	nextQueue = &Queue{}
	if q.unsavedForm.isForTask(nil) {
		nextQueue.unsavedForm = q.unsavedForm
		nextQueue.unsavedForm.dependencies = newDependencyFields()
	}
	for _, entry := range q.entries {
		if entry.rejectionErr != nil {
			pendingErr = entry.rejectionErr
		}
	}
	return nextQueue, pendingErr
}

// ParseKey returns the name of the key pressed in msg, or "" if msg is not a key press. Full-width characters from an
// input method map to their ASCII keys.
func ParseKey(msg tea.Msg) string {
	keyPress, ok := msg.(tea.KeyPressMsg)
	if !ok {
		return ""
	}
	switch key := foldWidth(keyPress.String()); key {
	case " ":
		return "space"
	case "、":
		return "/"
	case "。":
		return "."
	default:
		return key
	}
}

// foldWidth converts the full-width letters, digits and punctuation in text to ASCII.
func foldWidth(text string) string { return width.Fold.String(text) }
