package view

import (
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/detail"
	"taskboard/ui/session"
)

// paneContent is the part of the dependency pane below the tree: the task's latest note, which may be its result, and
// then its live activity, output or diff. A task with none of those shows its description.
type paneContent struct {
	// lines starts with a blank line, unless it is empty.
	lines []canvas.Line
	// outputLines are displayed after lines. If they do not fit, the oldest are omitted.
	outputLines []canvas.Line
	// hasWork is true if the content takes precedence over the dependency tree.
	hasWork bool

	note, description, renderedWork detail.LineCache
	work                            *session.Work
}

func (p *paneContent) updateLines(s *session.Session, c *canvas.Canvas, task *model.Task, width int) {
	p.note.Update(c, task, width, func() []canvas.Line { return detail.RenderLatestNote(s, c, task, width) })
	activity := detail.RenderActivity(s, c, task.ID)
	work := s.RequestWork(task)
	if work != p.work {
		p.work, p.renderedWork = work, detail.LineCache{}
	}
	p.renderedWork.Update(c, task, width, func() []canvas.Line { return renderWork(c, work, width) })
	p.hasWork = len(activity)+len(p.renderedWork.Lines) > 0 || task.Status == model.Completed && len(p.note.Lines) > 0
	p.lines, p.outputLines = slices.Concat(p.note.Lines, activity), nil
	switch workLines := p.renderedWork.Lines; {
	case len(workLines) == 0:
		p.description.Update(c, task, width, func() []canvas.Line { return detail.RenderDescriptionPreview(c, task, width) })
		p.lines = append(p.lines, p.description.Lines...)
	case len(work.Diff.Files) > 0:
		p.lines = append(append(p.lines, nil), workLines[:min(len(workLines), c.Height)]...)
	default:
		p.lines = append(p.lines, nil, detail.RenderHeading(c, i18n.PaneOutput))
		p.outputLines = workLines
	}
}

// renderWork renders the diff or the output of work, which may be nil.
func renderWork(c *canvas.Canvas, work *session.Work, width int) (lines []canvas.Line) {
	if work == nil {
		return nil
	}
	if len(work.Diff.Files) > 0 {
		const maxPatchBytes = 16 << 10 // exceeds the capacity of the pane
		diff := work.Diff
		diff.Patch = strings.ToValidUTF8(diff.Patch[:min(len(diff.Patch), maxPatchBytes)], "")
		lines, fileStarts := detail.RenderDiff(c, diff, width)
		if len(diff.Files) == 1 && len(fileStarts) == 1 {
			return lines[fileStarts[0]:] // omit the file list, which would duplicate the heading
		}
		return lines
	}
	for _, line := range work.OutputLines {
		lines = append(lines, c.WrapInlineCode(canvas.Plain, canvas.SanitizeText(line), width)...)
	}
	return lines
}

func (p *paneContent) countLines() int { return len(p.lines) + len(p.outputLines) }

// listVisibleLines returns at most height lines. If the content does not fit, the newest output has precedence over the
// lines above it, and the leading blank line is omitted from a short pane.
func (p *paneContent) listVisibleLines(height int) []canvas.Line {
	const minHeightForSpacing = 6
	if height <= 0 || len(p.lines) == 0 {
		return nil
	}
	lines := p.lines
	if p.countLines() > height && height < minHeightForSpacing {
		lines = lines[1:]
	}
	outputCount := min(len(p.outputLines), max(height-len(lines), (height+1)/2))
	if len(lines) > height-outputCount {
		lines = canvas.TrimTrailingHeadings(lines[:height-outputCount])
		outputCount = min(len(p.outputLines), height-len(lines))
	}
	return slices.Concat(lines, p.outputLines[len(p.outputLines)-outputCount:])
}
