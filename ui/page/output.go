package page

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/model"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// maxScrollbackLines limits the page's line buffer. The output command prints the entire stored log.
const maxScrollbackLines = 5000

// Output tails the output of a task's command.
type Output struct {
	task *model.Task
	// isLoaded is true once the log has been polled at least once.
	isLoaded bool
	decoder  joblog.LineBuffer
	lines    []string
	// scrollOffset is the number of lines below the viewport. At 0, the page follows the end of the log.
	scrollOffset int
	area         canvas.Rect
}

// Start implements Page.
func (v *Output) Start(ctx context.Context, s *session.Session) tea.Cmd {
	directory, _ := s.Directory()
	v.task = s.SelectedNode().Task
	return v.pollOutput(ctx, s, directory.OpenLogStore().NewFollower(), 0)
}

func (v *Output) pollOutput(ctx context.Context, s *session.Session, follower *joblog.Follower, delay time.Duration) tea.Cmd {
	task := v.task
	return tea.Tick(delay, func(time.Time) tea.Msg {
		if ctx.Err() != nil {
			return nil
		}
		chunk, _ := follower.ReadChunk(task)
		return s.NewMsg(func() tea.Cmd {
			v.appendChunk(chunk)
			if runs.IsRunning(task) {
				return v.pollOutput(ctx, s, follower, joblog.PollInterval)
			}
			return v.pollOutput(ctx, s, follower, time.Second) // the task may be retried
		})
	})
}

func (v *Output) appendChunk(chunk joblog.Chunk) {
	v.isLoaded = true
	if chunk.IsRestart {
		*v = Output{task: v.task, isLoaded: true, area: v.area}
	}
	newLines := v.decoder.AddChunk(chunk.Data)
	v.lines = append(v.lines, newLines...)
	v.lines = v.lines[max(0, len(v.lines)-maxScrollbackLines):]
	if v.scrollOffset > 0 {
		v.scrollOffset += len(newLines)
	}
}

// HandleAction scrolls the page, and selects v.task as the target of task actions.
func (v *Output) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	if a.TargetsTask {
		ctx.Session.SelectTask(v.task.ID)
	}
	maxOffset := v.computeMaxScrollOffset()
	v.scrollOffset = maxOffset - a.Move.ApplyTo(maxOffset-v.scrollOffset, maxOffset+1, v.area.InnerRect().Height)
	return nil, a.Move != canvas.NoMove
}

// computeMaxScrollOffset returns the number of lines below the viewport when it is scrolled to the top.
func (v *Output) computeMaxScrollOffset() int {
	remainingRows := v.area.InnerRect().Height
	for i, line := range v.lines {
		remainingRows -= len(v.wrapLine(line))
		if remainingRows < 0 {
			return len(v.lines) - max(1, i)
		}
	}
	return 0
}

func (v *Output) wrapLine(line string) []string {
	return strings.Split(ansi.Hardwrap(canvas.SanitizeText(line), max(2, v.area.InnerRect().Width-2), true), "\n")
}

// ActivateSelection scrolls to the end of the log and resumes following it.
func (v *Output) ActivateSelection(action.Context) tea.Cmd {
	v.scrollOffset = 0
	return nil
}

// ClickTargets implements Page.
func (*Output) ClickTargets() []ClickTarget { return nil }

// Hints implements Page.
func (v *Output) Hints(*session.Session) []canvas.Hint {
	hints := []canvas.Hint{action.NewHint(i18n.HintScroll, action.Down, action.Up)}
	if v.scrollOffset > 0 {
		hints = append(hints, action.NewHint(i18n.HintFollowOutput, action.Last))
	}
	switch {
	case v.task.Status == model.Failed:
		hints = append(hints, action.NewHint(i18n.HintRetry, action.Release))
	case runs.IsRunning(v.task):
		hints = append(hints, action.NewHint(i18n.HintHold, action.Hold), action.CancelTask.Hint())
	}
	return hints
}

// Layout implements Page.
func (v *Output) Layout(s *session.Session, _ *canvas.Canvas, area canvas.Rect) {
	v.area = area
	v.scrollOffset = min(v.scrollOffset, v.computeMaxScrollOffset())
	if currentTask := s.Graph.Task(v.task.ID); currentTask != nil && currentTask.IsSameTask(v.task) {
		v.task = currentTask
	}
}

// RenderRows implements Page.
func (v *Output) RenderRows(s *session.Session, c *canvas.Canvas) []string {
	innerArea := v.area.InnerRect()
	lines := v.lines[:len(v.lines)-v.scrollOffset]
	if partialLine := v.decoder.PartialLine(); v.scrollOffset == 0 && partialLine != "" {
		lines = append(slices.Clip(lines), partialLine)
	}
	var visibleRows []string
	topIndex := len(lines)
	for topIndex > 0 && len(visibleRows) < innerArea.Height {
		topIndex--
		visibleRows = append(v.wrapLine(lines[topIndex]), visibleRows...)
	}
	panel := canvas.Panel{
		Title:      c.RenderTitle(i18n.OutputTitle(s.FormatTaskName(v.task))),
		RightLabel: canvas.Line{c.RenderMessage(c.Muted, v.task.Status.Name())},
		Footer:     c.RenderScrollIndicator(canvas.Viewport{Top: topIndex, End: len(lines), Length: len(lines) + v.scrollOffset}),
		IsFocused:  true,
	}
	if v.scrollOffset == 0 && runs.IsRunning(v.task) {
		panel.RightLabel = canvas.Line{c.Running.Text(c.LiveIcon + " " + c.Localize(i18n.OutputFollowing))}
	}
	for _, row := range visibleRows[max(0, len(visibleRows)-max(0, innerArea.Height)):] {
		panel.Rows = append(panel.Rows, c.RenderRow(innerArea.Width, canvas.Plain, canvas.Line{canvas.SpaceSpan(1), canvas.Text(row)}, nil))
	}
	switch {
	case len(lines) > 0 || !v.isLoaded:
	case runs.IsRunning(v.task):
		panel.Rows = renderPlaceholder(c, innerArea.Width, i18n.OutputEmpty)
	default:
		panel.Rows = renderPlaceholder(c, innerArea.Width, i18n.OutputUnavailable)
	}
	return c.RenderPanel(v.area, panel)
}
