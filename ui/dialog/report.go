package dialog

import (
	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// report is a dialog for a result that is too long for the status line. Any key press closes it.
type report struct {
	text i18n.Message
	area canvas.Rect
	rows []string
}

// OpenReport adds a dialog that displays text to the dialog queue.
func OpenReport(ctx Context, text i18n.Message) { ctx.Dialogs.openDialog(&report{text: text}) }

func (r *report) Update(ctx Context, msg tea.Msg) tea.Cmd {
	if ParseKey(msg) != "" {
		ctx.Dialogs.closeDialog()
	}
	return nil
}

func (r *report) Layout(_ *session.Session, c *canvas.Canvas, maxHeight int) int {
	r.rows = renderParagraph(c, r.text, canvas.Plain, c.Width-2)
	r.area = canvas.Rect{Width: c.Width, Height: min(maxHeight, len(r.rows)+2)}
	return r.area.Height
}

func (r *report) Draw(_ *session.Session, c *canvas.Canvas) ([]string, *tea.Cursor) {
	return c.RenderPanel(r.area, canvas.Panel{Rows: r.rows, IsFocused: true}), nil
}

func (*report) Hints() []canvas.Hint {
	return []canvas.Hint{{Key: "esc", Description: i18n.HintBack}}
}
