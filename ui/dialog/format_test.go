package dialog

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/i18n"
	"taskboard/store/format"
	"taskboard/ui/canvas"
)

func TestFormatPickerAlignsColumnsForAnyNameLength(t *testing.T) {
	ctx := Context{Dialogs: &Queue{}}
	openFormatPicker(ctx, nil, []*format.Format{
		{Name: "hex", Example: i18n.Verbatim("one.json")},
		{Name: "a-very-long-family-name", Example: i18n.Verbatim("two.json")},
	}, nil)
	c := canvas.New(canvas.RenderOptions{})
	c.Width = 80
	ctx.Dialogs.Front().Layout(nil, c, 24)
	rows, _ := ctx.Dialogs.Front().Draw(nil, c)
	screen := ansi.Strip(strings.Join(rows, "\n"))
	for _, expected := range []string{"hex                      one.json", "a-very-long-family-name  two.json"} {
		if !strings.Contains(screen, expected) {
			t.Errorf("expected %q in:\n%s", expected, screen)
		}
	}
}
