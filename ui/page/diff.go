package page

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/model"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/detail"
	"taskboard/ui/session"
)

// minDiffInterval is the minimum interval between two Directory.ReadDiff calls.
const minDiffInterval = time.Second

// Diff is the page that displays a task's changes and reloads them periodically.
type Diff struct {
	task     *model.Task
	diff     runner.Diff
	err      error
	isLoaded bool

	rendered   detail.LineCache
	fileStarts []int
	// topIndex is the index of the first visible line.
	topIndex int
	area     canvas.Rect
}

// Start implements Page.
func (v *Diff) Start(ctx context.Context, s *session.Session) tea.Cmd {
	v.task = s.SelectedNode().Task
	return v.pollDiff(ctx, s, 0)
}

func (v *Diff) pollDiff(ctx context.Context, s *session.Session, delay time.Duration) tea.Cmd {
	directory, _ := s.Directory()
	task := v.task
	return tea.Tick(delay, func(startTime time.Time) tea.Msg {
		diff, err := directory.ReadDiff(ctx, task)
		if ctx.Err() != nil {
			return nil
		}
		delay := max(minDiffInterval, 20*time.Since(startTime))
		return s.NewMsg(func() tea.Cmd {
			if diff.Patch != v.diff.Patch {
				v.rendered = detail.LineCache{}
			}
			v.diff, v.err, v.isLoaded = diff, err, true
			return v.pollDiff(ctx, s, delay)
		})
	})
}

// HandleAction scrolls the page, moves between files on left and right, and makes v.task the target of task actions.
func (v *Diff) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	if a.TargetsTask {
		ctx.Session.SelectTask(v.task.ID)
	}
	index, isAtStart := slices.BinarySearch(v.fileStarts, v.topIndex)
	switch {
	case a == action.Approve && !v.isLoaded:
	case a == action.Left:
		v.topIndex = slices.Concat([]int{0}, v.fileStarts)[index]
	case a == action.Right:
		if isAtStart {
			index++
		}
		if index < len(v.fileStarts) {
			v.topIndex = v.fileStarts[index]
		}
	case a.Move != canvas.NoMove:
		v.topIndex = a.Move.ApplyTo(v.topIndex, v.computeMaxTopIndex()+1, v.area.InnerRect().Height)
	default:
		return nil, false
	}
	return nil, true
}

func (v *Diff) computeMaxTopIndex() int {
	return max(0, len(v.rendered.Lines)-max(0, v.area.InnerRect().Height))
}

// ActivateSelection implements Page.
func (*Diff) ActivateSelection(action.Context) tea.Cmd { return nil }

// ClickTargets implements Page.
func (*Diff) ClickTargets() []ClickTarget { return nil }

// Hints implements Page.
func (v *Diff) Hints(s *session.Session) (hints []canvas.Hint) {
	if s.IsInReview(v.task) {
		hints = append(hints, action.Approve.Hint())
	}
	if s.IsInReview(v.task) || v.task.Status == model.Completed {
		hints = append(hints, action.Reject.Hint())
	}
	if v.computeMaxTopIndex() > 0 {
		hints = append(hints, action.NewHint(i18n.HintScroll, action.Down, action.Up))
	}
	if v.computeMaxTopIndex() > 0 && len(v.fileStarts) > 1 {
		hints = append(hints, action.NewHint(i18n.HintFile, action.Left, action.Right))
	}
	return hints
}

// Layout implements Page.
func (v *Diff) Layout(s *session.Session, c *canvas.Canvas, area canvas.Rect) {
	v.area = area
	if currentTask := s.Graph.Task(v.task.ID); currentTask != nil && currentTask.IsSameTask(v.task) {
		v.task = currentTask
	}
	width := area.InnerRect().Width
	v.rendered.Update(c, v.task, width, func() (lines []canvas.Line) {
		lines, v.fileStarts = detail.RenderDiff(c, v.diff, width)
		return lines
	})
	v.topIndex = min(v.topIndex, v.computeMaxTopIndex())
}

// RenderRows implements Page.
func (v *Diff) RenderRows(s *session.Session, c *canvas.Canvas) []string {
	innerArea, lines := v.area.InnerRect(), v.rendered.Lines
	viewport := canvas.Viewport{Top: v.topIndex, End: min(len(lines), v.topIndex+max(0, innerArea.Height)), Length: len(lines)}
	panel := canvas.Panel{
		Title:     c.RenderTitle(i18n.DiffTitle(s.FormatTaskName(v.task))),
		Rows:      c.RenderRows(innerArea.Width, canvas.VisibleItems(lines, viewport)...),
		Footer:    c.RenderScrollIndicator(viewport),
		IsFocused: true,
	}
	switch job := v.diff.Job; {
	case v.err != nil:
		panel.Rows = renderPlaceholder(c, innerArea.Width, i18n.FromError(v.err))
	case v.isLoaded && len(v.diff.Files) == 0:
		panel.Rows = renderPlaceholder(c, innerArea.Width, job.Stat.Message())
	case v.isLoaded:
		stage := canvas.Line{c.RenderMessage(c.Muted, job.Stage.Name()), canvas.SpaceSpan(2)}
		panel.RightLabel = append(stage, card.RenderLineCounts(c, job.Stat.AddedCount, job.Stat.DeletedCount)...)
	}
	return c.RenderPanel(v.area, panel)
}
