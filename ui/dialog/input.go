package dialog

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/ui/canvas"
)

// textInput is a single-line text field. It uses the terminal's real cursor, because input methods position their
// candidate window at it.
type textInput struct {
	textinput.Model
	prompt      string
	placeholder i18n.Message
}

func newTextInput(prompt string, placeholder i18n.Message) textInput {
	field := textinput.New()
	field.Prompt = ""
	field.KeyMap.Paste.Unbind() // the terminal's bracketed paste needs no clipboard subprocess
	field.SetVirtualCursor(false)
	field.Focus()
	return textInput{Model: field, prompt: prompt, placeholder: placeholder}
}

func (in *textInput) setText(value string) { in.SetValue(text.SanitizeLine(value)) }

// normalizeInputText returns s as a textInput stores it, without the replacement characters that text.SanitizeLine
// substitutes for unsafe runes.
func normalizeInputText(s string) string {
	in := newTextInput("", i18n.Message{})
	in.setText(s)
	return in.Value()
}

// handleMessage forwards msg to the input model and reports whether the value changed.
func (in *textInput) handleMessage(msg tea.Msg) bool {
	previousValue := in.Value()
	in.Model, _ = in.Update(msg)
	return in.Value() != previousValue
}

// renderRow returns the input row, scrolled horizontally to keep the cursor visible, and the cursor's column.
func (in *textInput) renderRow(c *canvas.Canvas, width int, right canvas.Line) (row string, cursorX int) {
	left := canvas.Line{(canvas.Bold + c.Accent).Text(" " + in.prompt)}
	value := []rune(in.Value())
	if len(value) == 0 {
		return c.RenderRow(width, canvas.Plain, append(left, c.RenderMessage(c.Muted, in.placeholder)), right), left.Width()
	}
	beforeCursor := text.SanitizeForAlignment(string(value[:in.Position()]))
	afterCursor := string(value[in.Position():])
	if overflow := left.Width() + text.Width(beforeCursor) + right.Width() + 2 - width; overflow > 0 {
		beforeCursor = ansi.TruncateLeft(beforeCursor, overflow+1, c.Ellipsis)
	}
	cursorX = left.Width() + text.Width(beforeCursor)
	return c.RenderRow(width, canvas.Plain, append(left, canvas.Text(beforeCursor), canvas.Text(afterCursor)), right), cursorX
}

// renderParagraph wraps message to width and returns the rendered rows, or nil for the zero message.
func renderParagraph(c *canvas.Canvas, message i18n.Message, style canvas.Style, width int) []string {
	if message.IsZero() {
		return nil
	}
	return c.RenderRows(width, c.WrapInlineCode(style, canvas.SanitizeText(c.Localize(message)), width)...)
}
