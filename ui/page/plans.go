package page

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/internal/overview"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/dialog"
	"taskboard/ui/session"
)

// planHeight is the row count of a plan entry: one for progress and one for activity.
const planHeight = 2

// Plans is a live list of all plans. Plans that need user attention are sorted first.
type Plans struct {
	rows      []overview.Row
	isLoaded  bool
	directory *session.Directory
	list      canvas.List
	// selectedPath is the path of the plan that the user selected. The cursor tracks it when the list is reordered.
	selectedPath string
	area         canvas.Rect
}

// Start implements Page.
func (v *Plans) Start(ctx context.Context, s *session.Session) tea.Cmd {
	v.directory, _ = s.Directory()
	return v.receiveUpdates(ctx, s, overview.Watch(ctx, v.directory.OverviewScope()))
}

func (v *Plans) receiveUpdates(ctx context.Context, s *session.Session, feed *overview.Feed) tea.Cmd {
	return func() tea.Msg {
		update, err := feed.Next(ctx)
		if err != nil {
			return nil
		}
		return s.NewMsg(func() tea.Cmd {
			v.rows = update.Rows
			v.isLoaded = update.IsLoaded
			return v.receiveUpdates(ctx, s, feed)
		})
	}
}

func (v *Plans) selectRow(index int) {
	v.list.Cursor = index
	v.selectedPath = v.rows[index].Path()
}

// HandleAction handles navigation and search. It consumes task actions, because the current plan's tasks are not
// visible.
func (v *Plans) HandleAction(ctx action.Context, a *action.Action) (tea.Cmd, bool) {
	switch {
	case a.Move != canvas.NoMove && len(v.rows) > 0:
		v.selectRow(a.Move.ApplyTo(v.list.Cursor, len(v.rows), v.area.InnerRect().Height/planHeight))
	case a == action.Filter || a == action.GoTo:
		v.openSearchPicker(ctx)
	default:
		return nil, a.IsEdit || a.TargetsTask
	}
	return nil, true
}

func (v *Plans) openSearchPicker(ctx action.Context) {
	rows := v.rows
	titleAt := func(i int) string { return rows[i].Title() }
	dialog.OpenPicker(ctx.Context, dialog.Picker{
		Title:       i18n.TitleOpenPlan,
		Prompt:      "/",
		ActionLabel: i18n.DialogHintOpen,
		Choices: dialog.Choices{
			Count: len(rows),
			Key:   titleAt,
			Text:  titleAt,
			Draw: func(c *canvas.Canvas, i int) (left, right canvas.Line) {
				return canvas.Line{canvas.Text(titleAt(i))}, canvas.Line{c.Muted.Text(abbreviateHomePath(rows[i].Path()))}
			},
		},
		OnSelectCommand: func(choiceIndex int) tea.Cmd {
			v.openPlan(ctx, rows[choiceIndex].Plan)
			return nil
		},
	})
}

// ActivateSelection switches to the plan under the cursor.
func (v *Plans) ActivateSelection(ctx action.Context) tea.Cmd {
	if v.list.Cursor < len(v.rows) {
		v.openPlan(ctx, v.rows[v.list.Cursor].Plan)
	}
	return nil
}

func (v *Plans) openPlan(ctx action.Context, plan overview.Plan) {
	ctx.Views.CloseAll(ctx)
	if !plan.IsCurrent {
		v.directory.SwitchTo(plan)
	}
}

// Hints implements Page.
func (*Plans) Hints(*session.Session) []canvas.Hint {
	return []canvas.Hint{{Key: "enter", Description: i18n.DialogHintOpen, Help: i18n.DialogHintOpen}, action.NewHint(i18n.HintFind, action.Filter)}
}

// Layout moves the cursor to selectedPath or, if it is empty, to a newly created task list. The default is the first,
// most urgent plan.
func (v *Plans) Layout(_ *session.Session, _ *canvas.Canvas, area canvas.Rect) {
	isSelected := func(row overview.Row) bool { return row.Path() == v.selectedPath }
	if v.selectedPath == "" {
		isSelected = func(row overview.Row) bool { return row.Name == v.directory.NewerListName() }
	}
	if index := slices.IndexFunc(v.rows, isSelected); index >= 0 {
		v.list.Cursor = index
	}
	v.area = area
	v.list.ScrollToCursor(len(v.rows), max(1, area.InnerRect().Height/planHeight))
}

// ClickTargets implements Page.
func (v *Plans) ClickTargets() []ClickTarget {
	return buildClickTargets(v.list, v.area, planHeight, v.selectRow)
}

// RenderRows implements Page.
func (v *Plans) RenderRows(_ *session.Session, c *canvas.Canvas) []string {
	panel := canvas.Panel{Title: c.RenderTitle(i18n.PlansTitle), IsFocused: true, Footer: c.RenderScrollIndicator(v.list.Viewport)}
	if v.isLoaded {
		panel.Title = append(panel.Title, c.Muted.Text(fmt.Sprint(" ", len(v.rows))))
	}
	countWidth := 0
	for _, row := range canvas.VisibleItems(v.rows, v.list.Viewport) {
		countWidth = max(countWidth, len(formatProgress(row)))
	}
	for i := v.list.Top; i < v.list.End; i++ {
		panel.Rows = append(panel.Rows, v.renderPlan(c, v.rows[i], countWidth, i == v.list.Cursor)...)
	}
	return c.RenderPanel(v.area, panel)
}

func formatProgress(row overview.Row) string {
	return fmt.Sprintf("%d/%d", row.Status.DoneCount, row.Status.TotalCount)
}

func (v *Plans) renderPlan(c *canvas.Canvas, row overview.Row, countWidth int, isSelected bool) []string {
	const maxBarWidth, ageWidth = 20, 9
	width := v.area.InnerRect().Width
	gutter, background := c.RenderGutter(isSelected)
	status := row.Status
	origin := c.RenderMessage(c.Muted, row.Origin.Name())
	if row.IsCurrent {
		origin = c.RenderMessage(c.Accent, i18n.LabelCurrentPlan)
	}
	heading := canvas.Line{gutter, renderPlanIcon(c, row), canvas.Bold.Text(" " + row.Title() + "  "), origin}
	bar := c.RenderProgressBar(min(maxBarWidth, width/6), canvas.Progress{Done: status.DoneCount, Running: status.ActiveCount, Total: status.TotalCount})
	progress := slices.Concat(canvas.Line{canvas.SpaceSpan(1)}, bar, canvas.Line{canvas.Text(canvas.PadLeft(formatProgress(row), countWidth+1) + " ")})

	if width < compactWidthThreshold && !row.TopProblem.IsZero() {
		row.ActiveAgents = nil
	}
	var age canvas.Line
	if !row.ModTime.IsZero() {
		age = canvas.Line{c.Muted.Text(canvas.PadLeft(c.Localize(i18n.FormatTimeAgo(time.Since(row.ModTime))), ageWidth) + " ")}
	}
	return []string{
		c.RenderRow(width, background, heading, progress),
		c.RenderRow(width, background, append(canvas.Line{gutter, canvas.SpaceSpan(2)}, renderPlanActivity(c, row)...), age),
	}
}

func renderPlanIcon(c *canvas.Canvas, row overview.Row) canvas.Span {
	switch {
	case !row.TopProblem.IsZero():
		return card.RenderAlertIcon(c)
	case row.Status.ActiveCount > 0:
		return c.Running.Text(c.RunningIcon)
	case row.Status.IsFinished():
		return c.Done.Text(c.DoneIcon)
	}
	return c.Muted.Text(c.WaitingIcon)
}

// renderPlanActivity renders the active owners and the most urgent problem of row, or its path if it has neither.
func renderPlanActivity(c *canvas.Canvas, row overview.Row) (line canvas.Line) {
	const maxListedOwners = 3
	for _, name := range row.ActiveAgents[:min(len(row.ActiveAgents), maxListedOwners)] {
		line = append(line, card.RenderOwner(c, name), canvas.SpaceSpan(1))
	}
	if omittedCount := len(row.ActiveAgents) - maxListedOwners; omittedCount > 0 {
		line = append(line, c.Muted.Text(fmt.Sprintf("+%d ", omittedCount)))
	}
	if row.Status.ProblemCount > 1 {
		line = append(line, (canvas.Bold + c.Alert).Text(fmt.Sprintf("!%d ", row.Status.ProblemCount)))
	}
	switch {
	case !row.TopProblem.IsZero():
		return append(line, c.RenderMessage(c.Alert, row.TopProblem))
	case len(line) == 0:
		return canvas.Line{c.Muted.Text(abbreviateHomePath(row.Path()))}
	}
	return line
}

// abbreviateHomePath replaces the home directory prefix of path with "~", which is shorter and hides the user name in
// screencasts.
func abbreviateHomePath(path string) string {
	home, _ := os.UserHomeDir()
	if relativePath, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(relativePath) {
		return filepath.Join("~", relativePath)
	}
	return path
}
