package dialog

import (
	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// Confirmation is a dialog that asks the user to confirm an edit.
type Confirmation struct {
	Text i18n.Message
	// Options are the affirmative choices. Enter selects the first.
	Options []Option
	// DeclineLabel describes the n key. It defaults to i18n.DialogHintKeepUnchanged.
	DeclineLabel i18n.Message
	// RejectionErr is the rejected edit's error that prompted the confirmation, or nil.
	RejectionErr error

	area canvas.Rect
	rows []string
}

// Option is a choice of a Confirmation, bound to one key.
type Option struct {
	Key string
	// ActionLabel names the action, and Effect describes its consequences.
	ActionLabel, Effect i18n.Message
	OnSelect            func() tea.Cmd
}

// OpenConfirmation adds q to the dialog queue.
func OpenConfirmation(ctx Context, q Confirmation) { ctx.Dialogs.reopenDialog(&q, q.RejectionErr) }

func (q *Confirmation) Update(ctx Context, msg tea.Msg) tea.Cmd {
	key := ParseKey(msg)
	switch key {
	case "Y", "enter":
		key = q.Options[0].Key
	case "n", "N", "esc", "q":
		ctx.Dialogs.closeDialog()
	}
	for _, option := range q.Options {
		if option.Key == key {
			ctx.Dialogs.closeDialog()
			return option.OnSelect()
		}
	}
	return nil
}

func (q *Confirmation) Layout(_ *session.Session, c *canvas.Canvas, maxHeight int) int {
	const maxTextRows = 3
	width := c.Width - 2
	q.rows = renderParagraph(c, q.Text, canvas.Bold, width)
	q.rows = q.rows[:min(len(q.rows), maxTextRows)]
	if len(q.Options) > 1 {
		q.rows = append(q.rows, c.RenderRows(width, q.renderOptions(c, width)...)...)
	}
	q.area = canvas.Rect{Width: c.Width, Height: min(maxHeight, len(q.rows)+2)}
	return q.area.Height
}

// renderOptions renders each effect to the right of its label or, if any would be truncated at width, on the next line.
func (q *Confirmation) renderOptions(c *canvas.Canvas, width int) (lines []canvas.Line) {
	const keyWidth, columnGap = 4, 3
	var labelWidth, effectWidth int
	for _, option := range q.Options {
		labelWidth = max(labelWidth, canvas.Width(c.Localize(option.ActionLabel))+columnGap)
		effectWidth = max(effectWidth, canvas.Width(c.Localize(option.Effect)))
	}
	for _, option := range q.Options {
		key := (canvas.Bold + c.Accent).Text(canvas.PadRight(" "+option.Key, keyWidth))
		label := canvas.Text(canvas.PadRight(c.Localize(option.ActionLabel), labelWidth))
		effect := c.RenderMessage(c.Muted, option.Effect)
		if keyWidth+labelWidth+effectWidth < width {
			lines = append(lines, canvas.Line{key, label, effect})
		} else {
			lines = append(lines, canvas.Line{key, label}, canvas.Line{canvas.SpaceSpan(keyWidth), effect})
		}
	}
	return lines
}

func (q *Confirmation) Draw(_ *session.Session, c *canvas.Canvas) ([]string, *tea.Cursor) {
	return c.RenderPanel(q.area, canvas.Panel{Rows: q.rows, IsFocused: true}), nil
}

func (q *Confirmation) Hints() []canvas.Hint {
	declineHint := canvas.Hint{Key: "n", Description: i18n.DialogHintKeepUnchanged}
	if !q.DeclineLabel.IsZero() {
		declineHint.Description = q.DeclineLabel
	}
	if len(q.Options) > 1 {
		return []canvas.Hint{declineHint}
	}
	return []canvas.Hint{{Key: q.Options[0].Key, Description: q.Options[0].ActionLabel}, declineHint}
}
