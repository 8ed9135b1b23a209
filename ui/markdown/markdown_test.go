package markdown

import (
	"strings"
	"testing"

	"taskboard/ui/canvas"
)

// renderToString renders source at width and encloses bold text in braces.
func renderToString(source string, width int) string {
	var rows []string
	for _, line := range Render(canvas.New(canvas.RenderOptions{}), source, canvas.Plain, width) {
		var row string
		for _, span := range line {
			if strings.Contains(string(span.Style), string(canvas.Bold)) {
				span.Text = "{" + span.Text + "}"
			}
			row += span.Text
		}
		rows = append(rows, strings.TrimPrefix(row, " "))
	}
	return strings.Join(rows, "\n")
}

func TestRenderFormatsMarkdown(t *testing.T) {
	for source, expected := range map[string]string{
		"# Goal\n\nShip `it` **now**\n\nor *not*":        "{Goal}\nShip it {now}\n\nor not",
		"3. one two three four five six\n   - in\n4. on": "3. one two three four\n   five six\n   • in\n4. on",
		"> said\n> twice":           "│ said\n│ twice",
		"```go\nif a {\n\t*b*\n```": "  if a {\n      *b*",
		"see [docs](x.md)":          "see docs (x.md)",
		"**目标：**上线":                 "{目标：}上线",
	} {
		if got := renderToString(source, 24); got != expected {
			t.Errorf("%q renders as\n%s\nwant\n%s", source, got, expected)
		}
	}
}

func TestRenderPreservesPlainText(t *testing.T) {
	for _, source := range []string{
		"one\ntwo", "__init__.py and _x_", "src/**/*.go, lib/**/*.go", "2*3*4", "长*宽*高", `C:\a\_b`,
		"Vec<T> <div>x</div>", "<b>\nx", "[a]: b", "a &amp; b", "| a | b |\n|---|---|", "Title\n===",
	} {
		if got := renderToString(source, 60); got != source {
			t.Errorf("%q renders as %q, expected no change", source, got)
		}
	}
}

func TestDeepNestingKeepsMinTextWidth(t *testing.T) {
	if got := renderToString(strings.Repeat("> ", 500)+"deep", 30); !strings.HasSuffix(got, "deep") || canvas.Width(got) > 30 {
		t.Errorf("got %q", got)
	}
}
