package detail

import (
	"slices"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/summary"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

// Summary renders the statistics of a finished plan.
type Summary struct {
	plan                 summary.Summary
	version, jobsVersion int
}

// Update recomputes the summary if the session's tasks or jobs have changed.
func (v *Summary) Update(s *session.Session) {
	if v.version != s.Version() || v.jobsVersion != s.JobsVersion() {
		v.version, v.jobsVersion = s.Version(), s.JobsVersion()
		v.plan = summary.SummarisePlan(s.Graph, s.Projection, time.Time{})
		v.plan.GroupWorkersBy(s.GetOwnerNameAt)
	}
}

// RenderLines renders the summary, truncating its lists to fit height where possible.
func (v *Summary) RenderLines(s *session.Session, c *canvas.Canvas, width, height int) []canvas.Line {
	const headingRows = 2
	lines := canvas.Wrap(c.Localize(v.plan.FormatHeadline()), canvas.Bold, width)
	if retrySummary := v.plan.FormatRetriesAndInterventions(); !retrySummary.IsZero() {
		lines = append(lines, canvas.Wrap(c.Localize(retrySummary), c.Muted, width)...)
	}
	maxRows := height - len(lines) - headingRows
	if len(v.plan.LongestChain) > 0 {
		maxRows = max(maxRows/2, maxRows-headingRows-len(v.plan.LongestChain))
	}
	if workers := v.plan.Workers; len(workers) > 1 || len(workers) == 1 && workers[0].Name != "" {
		lines = append(lines, RenderSection(c, i18n.SummaryOwnersHeading, v.renderWorkers(c, width, maxRows))...)
	}
	chain := RenderSection(c, i18n.SummaryLongestChainHeading, v.renderChain(s, c, height-len(lines)-headingRows))
	if len(chain) > 0 {
		chain[1] = append(chain[1], c.Muted.Text("  "+c.Localize(v.plan.FormatChainLength())))
	}
	lines = append(lines, chain...)
	return canvas.TrimTrailingHeadings(lines[:min(len(lines), max(1, height))])
}

// truncateItems returns the items that fit in maxRows and, if any are omitted, a line with their count.
func truncateItems[Item any](c *canvas.Canvas, items []Item, maxRows int) ([]Item, []canvas.Line) {
	if len(items) <= max(1, maxRows) {
		return items, nil
	}
	visibleCount := max(0, maxRows-1)
	return items[:visibleCount], []canvas.Line{{c.Muted.Text(" " + c.Localize(i18n.BoardOverflowCount(len(items)-visibleCount)))}}
}

func (v *Summary) renderWorkers(c *canvas.Canvas, width, maxRows int) (lines []canvas.Line) {
	const maxBarWidth = 24
	workers, overflowLines := truncateItems(c, v.plan.Workers, maxRows)
	var nameWidth, statsWidth int
	for _, w := range workers {
		nameWidth = min(width/3, max(nameWidth, canvas.Width(c.Localize(w.DisplayName()))))
		statsWidth = max(statsWidth, canvas.Width(c.Localize(w.FormatStats())))
	}
	for _, w := range workers {
		name := canvas.PadRight(canvas.Truncate(c.Localize(w.DisplayName()), nameWidth, c.Ellipsis), nameWidth)
		bar := c.RenderProgressBar(min(maxBarWidth, width-nameWidth-statsWidth-6), canvas.Progress{Running: len(w.CompletedIDs), Total: len(v.plan.Completed)})
		if len(bar) > 0 {
			bar[1].Style = c.OwnerStyle(w.Name)
		}
		lines = append(lines, slices.Concat(canvas.Line{c.OwnerStyle(w.Name).Text(" " + name + "  ")}, bar, canvas.Line{canvas.Text("  " + c.Localize(w.FormatStats()))}))
	}
	return append(lines, overflowLines...)
}

func (v *Summary) renderChain(s *session.Session, c *canvas.Canvas, maxRows int) (lines []canvas.Line) {
	chain, overflowLines := truncateItems(c, v.plan.LongestChain, maxRows)
	var durationWidth, idWidth int
	for _, entry := range chain {
		durationWidth = max(durationWidth, 1+canvas.Width(c.Localize(entry.TotalDuration().FormatMessage())))
		idWidth = card.ExpandIDWidth(s, idWidth, &model.Node{ID: entry.Task.ID, Task: entry.Task})
	}
	for _, entry := range chain {
		durationLabel := c.Muted.Text(canvas.PadLeft(c.Localize(entry.TotalDuration().FormatMessage()), durationWidth) + "  ")
		node := &model.Node{ID: entry.Task.ID, Task: entry.Task}
		lines = append(lines, append(canvas.Line{durationLabel}, card.RenderLabelWithCursor(s, c, node, idWidth, "")...))
	}
	return append(lines, overflowLines...)
}
