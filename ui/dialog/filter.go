package dialog

import (
	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// filterDialog filters the cards incrementally as the user types.
type filterDialog struct {
	input  textInput
	onMove func(Context, canvas.Move) tea.Cmd
}

// OpenFilter opens the filter input, which replaces the status line. The up and down keys call onMove to move the card
// selection.
func OpenFilter(ctx Context, onMove func(Context, canvas.Move) tea.Cmd) {
	f := &filterDialog{input: newTextInput("/", i18n.PlaceholderFilter), onMove: onMove}
	f.input.setText(ctx.Session.Query())
	ctx.Dialogs.openDialog(f)
}

func (f *filterDialog) Update(ctx Context, msg tea.Msg) tea.Cmd {
	switch ParseKey(msg) {
	case "esc":
		ctx.Dialogs.closeDialog()
		ctx.Session.SetQuery("")
	case "enter":
		ctx.Dialogs.closeDialog()
	case "up":
		return f.onMove(ctx, canvas.Up)
	case "down":
		return f.onMove(ctx, canvas.Down)
	default:
		if f.input.handleMessage(msg) {
			ctx.Session.SetQuery(f.input.Value())
		}
	}
	return nil
}

func (f *filterDialog) Layout(*session.Session, *canvas.Canvas, int) int { return 1 }

func (f *filterDialog) Draw(s *session.Session, c *canvas.Canvas) ([]string, *tea.Cursor) {
	matchCountLabel := c.Muted.Text(" " + c.Localize(i18n.PickerMatchCount(s.VisibleCards().TotalCount())) + " ")
	row, cursorX := f.input.renderRow(c, c.Width, append(canvas.Line{matchCountLabel}, c.RenderPressedKeys()...))
	return []string{row}, tea.NewCursor(cursorX, 0)
}

func (f *filterDialog) Hints() []canvas.Hint { return nil }
