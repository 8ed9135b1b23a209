package page

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// symbolWidth is the width of the key or symbol in a help entry.
const symbolWidth = 9

// Help lists the key bindings and the icon legend, in as many columns as fit.
type Help struct{ pager canvas.Pager }

// Start implements Page.
func (*Help) Start(context.Context, *session.Session) tea.Cmd { return nil }

// HandleAction scrolls the page and consumes edit actions, because the selected task is not visible.
func (v *Help) HandleAction(_ action.Context, a *action.Action) (tea.Cmd, bool) {
	return nil, v.pager.Scroll(a.Move) || a.IsEdit
}

// ActivateSelection closes the help page.
func (*Help) ActivateSelection(ctx action.Context) tea.Cmd { return action.Back.Execute(ctx) }

// ClickTargets implements Page.
func (*Help) ClickTargets() []ClickTarget { return nil }

// Hints implements Page.
func (*Help) Hints(*session.Session) []canvas.Hint {
	return []canvas.Hint{
		action.NewHint(i18n.HintScroll, action.Down, action.Up),
		action.NewHint(i18n.HintPalette, action.OpenPalette),
		action.Quit.Hint(),
	}
}

// Layout implements Page.
func (v *Help) Layout(_ *session.Session, c *canvas.Canvas, area canvas.Rect) {
	sections := append(renderKeySections(c), renderIconSection(c), renderMouseSection(c))
	v.pager.Layout(area, layoutColumns(sections, area.InnerRect().Width))
}

// RenderRows implements Page.
func (v *Help) RenderRows(_ *session.Session, c *canvas.Canvas) []string {
	return v.pager.Render(c, c.RenderTitle(i18n.HelpTitle))
}

func renderHelpHeading(c *canvas.Canvas, title i18n.Message) canvas.Line {
	return canvas.Line{canvas.Bold.Heading(" " + c.Localize(title))}
}

// RenderHelpEntry renders symbol, which is a key or an icon, in style, followed by description.
func RenderHelpEntry(c *canvas.Canvas, style canvas.Style, symbol string, description i18n.Message) canvas.Line {
	return canvas.Line{style.Text(" " + canvas.PadRight(symbol, symbolWidth)), c.RenderMessage(canvas.Plain, description)}
}

func renderKeySections(c *canvas.Canvas) (sections [][]canvas.Line) {
	actions := action.ListAll()
	for i, binding := range actions {
		if i == 0 || binding.Group != actions[i-1].Group {
			sections = append(sections, []canvas.Line{renderHelpHeading(c, binding.Group.Title())})
		}
		lastIndex := len(sections) - 1
		hint := binding.Hint()
		if !binding.HelpLine.IsZero() {
			sameLineActions := slices.DeleteFunc(slices.Clone(actions), func(other *action.Action) bool { return !other.HelpLine.Equal(binding.HelpLine) })
			if sameLineActions[0] != binding {
				continue
			}
			hint = action.NewHint(binding.HelpLine, sameLineActions...)
		}
		sections[lastIndex] = append(sections[lastIndex], RenderHelpEntry(c, canvas.Bold+c.Accent, hint.Key, hint.Description))
	}
	return sections
}

func renderIconSection(c *canvas.Canvas) []canvas.Line {
	lines := []canvas.Line{
		renderHelpHeading(c, i18n.HelpSectionSymbols),
		RenderHelpEntry(c, c.Ready, c.ReadyIcon, i18n.CardReady),
		RenderHelpEntry(c, c.Muted, c.WaitingIcon+" "+c.BlockedByArrow+"5", i18n.LegendBlocked),
		RenderHelpEntry(c, c.Running, c.RunningIcon, i18n.KeyInProgress),
		RenderHelpEntry(c, c.Done, c.DoneIcon, i18n.KeyDone),
		RenderHelpEntry(c, c.Muted, c.HeldIcon+" "+c.CancelledIcon, i18n.LegendHeldOrCancelled),
		RenderHelpEntry(c, c.Muted, c.ReservedIcon, i18n.LegendSkippedByAgents),
		RenderHelpEntry(c, c.Accent, c.MarkedIcon, i18n.LegendMarked),
		RenderHelpEntry(c, c.Alert, c.FailedIcon, i18n.LegendFailed),
		RenderHelpEntry(c, c.Alert, "? !", i18n.LegendQuestionOrProblem),
		renderBackgroundEntry(c, c.BlockerBackground, i18n.LegendBlocker),
		renderBackgroundEntry(c, c.DependentBackground, i18n.LegendDependent),
		RenderHelpEntry(c, c.Done, c.ChangedMarker, i18n.LegendRecentlyChanged),
		RenderHelpEntry(c, c.Running, c.HighPriorityIcon+" "+c.LowPriorityIcon, i18n.LegendPriorities),
		RenderHelpEntry(c, c.Accent, c.CriticalPathIcon, i18n.LegendCriticalPath),
	}
	return slices.DeleteFunc(lines, func(line canvas.Line) bool { return line == nil })
}

// renderBackgroundEntry renders a sample of background followed by description. It returns nil if background is
// canvas.Plain.
func renderBackgroundEntry(c *canvas.Canvas, background canvas.Style, description i18n.Message) canvas.Line {
	if background == canvas.Plain {
		return nil
	}
	return canvas.Line{canvas.SpaceSpan(1), background.Text(canvas.Spaces(symbolWidth - 2)), canvas.Text("  " + c.Localize(description))}
}

func renderMouseSection(c *canvas.Canvas) []canvas.Line {
	return []canvas.Line{
		renderHelpHeading(c, i18n.HelpSectionMouse),
		RenderHelpEntry(c, canvas.Plain, c.Localize(i18n.HelpClick), i18n.HelpClickAction),
		RenderHelpEntry(c, canvas.Plain, c.Localize(i18n.HelpDrag), i18n.HelpDragAction),
		RenderHelpEntry(c, canvas.Plain, c.Localize(i18n.HelpWheel), i18n.HintScroll),
	}
}

// HelpColumnWidth is the width of one column of help entries.
const HelpColumnWidth = 38

// CountHelpColumns returns the number of columns of help entries, at least 1, to display in width cells.
func CountHelpColumns(width int) int {
	const maxColumnCount = 4
	return max(1, min(maxColumnCount, width/HelpColumnWidth))
}

// layoutColumns distributes sections over the columns that fit in width, appending each to the currently shortest
// column.
func layoutColumns(sections [][]canvas.Line, width int) (lines []canvas.Line) {
	columns := make([][]canvas.Line, CountHelpColumns(width))
	for _, section := range sections {
		shortestIndex := 0
		for i := range columns {
			if len(columns[i]) < len(columns[shortestIndex]) {
				shortestIndex = i
			}
		}
		columns[shortestIndex] = append(columns[shortestIndex], section...)
		columns[shortestIndex] = append(columns[shortestIndex], nil)
	}
	for i, column := range columns {
		for y, entry := range column {
			if y == len(lines) {
				lines = append(lines, nil)
			}
			lines[y] = append(lines[y], canvas.SpaceSpan(i*HelpColumnWidth-lines[y].Width()))
			lines[y] = append(lines[y], entry...)
		}
	}
	return lines
}
