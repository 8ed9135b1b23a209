package detail

import (
	"strings"
	"testing"

	"taskboard/internal/git"
	"taskboard/internal/runner"
	"taskboard/ui/canvas"
)

// renderAddedLine returns the rows of a diff that adds the single line content, without styles or padding.
func renderAddedLine(content string, width int) (rows []string) {
	diff := runner.Diff{
		Files: []git.FileStat{{Path: "app.js", AddedCount: 1}},
		Patch: "diff --git a/app.js b/app.js\n--- a/app.js\n+++ b/app.js\n@@ -0,0 +1 @@\n+" + content,
	}
	lines, _ := RenderDiff(canvas.New(canvas.RenderOptions{}), diff, width)
	for _, line := range lines {
		var row strings.Builder
		for _, span := range line {
			row.WriteString(span.Text)
		}
		rows = append(rows, strings.TrimSpace(row.String()))
	}
	return rows
}

func TestRenderDiffIncludesEndOfLongLine(t *testing.T) {
	rows := renderAddedLine(strings.Repeat("x", 5000)+"\x1b[2Jeval(input)", 80)
	if joined := strings.Join(rows, ""); !strings.HasSuffix(joined, "eval(input)") || strings.Contains(joined, "\x1b") {
		t.Errorf("the last row is %q", rows[len(rows)-1])
	}
}

func TestRenderDiffReportsTruncationWithinOneLine(t *testing.T) {
	rows := renderAddedLine(strings.Repeat("x", 20*maxDiffLines), 10)
	if lastRow := rows[len(rows)-1]; len(rows) != maxDiffLines+1 || !strings.Contains(lastRow, "taskboard diff") {
		t.Errorf("got %d rows, ending with %q", len(rows), lastRow)
	}
}
