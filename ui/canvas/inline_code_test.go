package canvas

import (
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestRenderInlineCodeRemovesOnlyPairedBackticks(t *testing.T) {
	c := New(RenderOptions{Theme: Dark})
	for input, expected := range map[string]string{
		"run `go test` now": "run go test now", "`a`和`b`": "a和b", "it`s": "it`s", "`a` and `b": "a and `b", "```go": "```go", "": "",
	} {
		line := c.RenderInlineCode(Plain, input)
		if got := ansi.Strip(c.RenderRow(line.Width(), Plain, line, nil)); got != expected {
			t.Errorf("%q is rendered as %q, expected %q", input, got, expected)
		}
	}
}

func TestRowTruncatedAtASpanBoundaryHasAnEllipsis(t *testing.T) {
	c := New(RenderOptions{Theme: Dark})
	if got := ansi.Strip(c.RenderRow(4, Plain, c.RenderInlineCode(Plain, "Add `Money`"), nil)); got != "Add…" {
		t.Errorf("got %q", got)
	}
}
