package detail

import (
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/internal/text"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
)

// The maximum row count of a rendered diff, and the maximum size of its text. The diff command has no limits.
const (
	maxDiffLines = 20_000
	maxDiffBytes = 2 << 20
)

// RenderDiff renders the list of diff's files and then their changes, with long lines wrapped. fileStarts holds the
// index of the line at which each file's changes start.
func RenderDiff(c *canvas.Canvas, diff runner.Diff, width int) (lines []canvas.Line, fileStarts []int) {
	nameWidth := 0
	for _, file := range diff.Files {
		nameWidth = min(max(nameWidth, canvas.Width(file.Name())), width*2/3)
	}
	for _, file := range diff.Files {
		counts := card.RenderLineCounts(c, file.AddedCount, file.DeletedCount)
		if file.IsBinary {
			counts = canvas.Line{c.RenderMessage(c.Muted, i18n.DiffBinaryFile)}
		}
		lines = append(lines, append(canvas.Line{canvas.Text(" " + canvas.PadRight(file.Name(), nameWidth) + "  ")}, counts...))
	}
	patchLines := git.ParsePatch(diff.Patch, diff.Files)
	numberWidth := 3
	for _, line := range patchLines {
		numberWidth = max(numberWidth, len(strconv.Itoa(line.Number)))
	}
	margin := canvas.SpaceSpan(numberWidth + 2)
	styleByKind := map[git.LineKind]canvas.Style{git.AddedLine: c.Done, git.DeletedLine: c.Alert}
	remainingBytes := maxDiffBytes
	for index, line := range patchLines {
		// A long line is wrapped in full, because a reviewer must see all of it.
		isPartial := len(line.Text) > remainingBytes
		content := strings.ToValidUTF8(line.Text[:min(len(line.Text), remainingBytes)], "\uFFFD")
		remainingBytes -= min(len(line.Text), remainingBytes)
		content = text.SanitizeForAlignment(strings.ReplaceAll(strings.TrimSuffix(content, "\r"), "\t", "    "))
		switch line.Kind {
		case git.FileLine:
			rule := strings.Repeat(c.HorizontalLine, max(0, width-canvas.Width(content)-3))
			lines = append(lines, nil, canvas.Line{(canvas.Bold + c.Accent).Heading(" " + content + " "), c.BorderStyle.Text(rule)})
			fileStarts = append(fileStarts, len(lines)-1)
		case git.HunkLine, git.DetailLine:
			lines = append(lines, canvas.Line{margin, canvas.Span{Style: c.Muted, Text: content, IsHeading: line.Kind == git.HunkLine}})
		default:
			number := c.Muted.Text(canvas.PadLeft(strconv.Itoa(line.Number), numberWidth+1) + " ")
			for row := range strings.SplitSeq(ansi.Hardwrap(content, max(2, width-numberWidth-3), true), "\n") {
				lines = append(lines, canvas.Line{number, styleByKind[line.Kind].Text(row)})
				number = margin
			}
		}
		omittedCount := len(patchLines) - index - 1
		if isPartial || len(lines) > maxDiffLines {
			omittedCount++
		}
		if omittedCount > 0 && (isPartial || len(lines) >= maxDiffLines) {
			notice := canvas.Line{margin, c.RenderMessage(c.Running, i18n.DiffTruncated(omittedCount))}
			return append(lines[:min(len(lines), maxDiffLines)], notice), fileStarts
		}
	}
	return lines, fileStarts
}
