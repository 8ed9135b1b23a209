package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"taskboard/internal/i18n"
	"taskboard/internal/summary"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// formatWindowTitle returns the same summary line that the status command prints.
func (a *app) formatWindowTitle() string {
	progress := a.session.ProgressOnDisk()
	status := summary.Status{DoneCount: progress.Done, TotalCount: progress.Total, ActiveCount: progress.Running, ProblemCount: len(a.session.Problems())}
	return cmp.Or(a.canvas.Localize(status.FormatLine(a.options.ASCII)), "taskboard")
}

// renderHeader renders as much as fits of the plan name, progress bar, counts, problem count and watch status.
func (a *app) renderHeader() string {
	const minBarWidth, maxBarWidth = 8, 24
	c := a.canvas
	title := canvas.Truncate(c.Localize(a.session.Title()), max(4, c.Width/4), c.Ellipsis)
	titleLine := canvas.Line{canvas.SpaceSpan(1), (canvas.Bold + c.Accent).Text(title), canvas.SpaceSpan(2)}
	progress, countVariants := a.renderCounts()
	indicators := a.renderIndicators(true)
	computeBarWidth := func(counts canvas.Line) int { return c.Width - titleLine.Width() - counts.Width() - indicators.Width() }
	variantIndex := slices.IndexFunc(countVariants, func(counts canvas.Line) bool { return computeBarWidth(counts) >= minBarWidth })
	if variantIndex < 0 {
		variantIndex = len(countVariants) - 1
		indicators = a.renderIndicators(false)
	}
	bar := c.RenderProgressBar(min(computeBarWidth(countVariants[variantIndex]), maxBarWidth), progress)
	return c.RenderRow(c.Width, canvas.Plain, slices.Concat(titleLine, bar, countVariants[variantIndex]), indicators)
}

// renderCounts returns the plan's progress and alternative renderings of its counts, most detailed first.
func (a *app) renderCounts() (canvas.Progress, []canvas.Line) {
	c := a.canvas
	if state := &a.session.State; !state.IsLoaded {
		loading := canvas.Line{canvas.Text("  " + c.Localize(i18n.HeaderLoading(state.ReadCount, state.TotalCount)))}
		return canvas.Progress{Done: state.ReadCount, Total: state.TotalCount}, []canvas.Line{loading}
	}
	p := a.session.Progress()
	doneCount := canvas.Bold.Text(strconv.Itoa(p.Done))
	longForm := canvas.Line{canvas.SpaceSpan(2), doneCount, c.RenderMessage(canvas.Plain, i18n.HeaderDoneSuffix(p.Total))}
	shortForm := canvas.Line{canvas.SpaceSpan(1), doneCount, canvas.Text("/" + strconv.Itoa(p.Total))}
	var activeCounts canvas.Line
	if p.Done < p.Total {
		separator := c.Muted.Text(" " + c.Dot + " ")
		activeCounts = canvas.Line{separator, c.RenderMessage(c.Running, i18n.StatusLineActiveCount(p.Running)), separator, c.RenderMessage(c.Ready, i18n.HeaderReadyCount(p.Ready))}
	}
	progress := canvas.Progress{Done: p.Done, Running: p.Running, Total: p.Total}
	return progress, []canvas.Line{slices.Concat(longForm, activeCounts), slices.Concat(shortForm, activeCounts), longForm, shortForm}
}

// renderIndicators renders the mark count, problem count and watch status. If isVerbose is false, only an abnormal
// watch status has a text label.
func (a *app) renderIndicators(isVerbose bool) (line canvas.Line) {
	c := a.canvas
	if a.session.Graph.IsPaused() {
		line = append(line, (canvas.Bold + c.Running).Text("  "+c.HeldIcon+" "+c.Localize(i18n.HeaderPaused)))
	}
	if markCount := a.session.MarkCount(); markCount > 0 {
		line = append(line, (canvas.Bold + c.Accent).Text("  "+c.MarkedIcon+" "+strconv.Itoa(markCount)))
	}
	if problemCount := len(a.session.Problems()); problemCount > 0 {
		countText := strconv.Itoa(problemCount)
		if isVerbose {
			countText = c.Localize(i18n.HeaderProblemCount(problemCount))
		}
		line = append(line, (canvas.Bold + c.Alert).Text("  ! "+countText))
	}
	icon, label, isAbnormal := a.describeWatchStatus()
	line = append(line, canvas.SpaceSpan(2), icon)
	if isVerbose || isAbnormal {
		line = append(line, c.Muted.Text(" "+c.Localize(label)))
	}
	return append(line, canvas.SpaceSpan(1))
}

func (a *app) describeWatchStatus() (icon canvas.Span, label i18n.Message, isAbnormal bool) {
	c := a.canvas
	state := &a.session.State
	switch {
	case a.session.IsReplay():
		return c.Accent.Text(c.PlayingIcon), i18n.ReplayTitle, false
	case state.Err != nil:
		icon = c.Alert.Text(c.FailedIcon)
		label = i18n.HeaderError
	case state.IsStalled:
		icon = c.Alert.Text(c.PollingIcon)
		label = i18n.HeaderStalled
		isAbnormal = true
	case !state.Exists || !state.IsLoaded:
		icon = c.Muted.Text(c.PollingIcon)
		label = i18n.HeaderWaiting
	case state.IsPolling:
		icon = c.Running.Text(c.PollingIcon)
		label = i18n.HeaderPolling
		isAbnormal = true
	default:
		icon = c.Done.Text(c.LiveIcon)
		label = i18n.HeaderLive
	}
	if !a.session.IsEditable() {
		return icon, i18n.JoinClauses(label, i18n.HeaderReadOnly), true
	}
	return icon, label, isAbnormal
}

// renderBanner renders the row below the header: replay progress, a demo caption, a notice or the name of a newer list.
// It returns an empty string if none applies.
func (a *app) renderBanner() string {
	c := a.canvas
	if player, isReplay := a.session.Player(); isReplay {
		return renderReplayBanner(c, player, a.session.Now())
	}
	if a.options.Captions != nil {
		caption := canvas.Line{(canvas.Bold + canvas.Reverse + c.Accent).Text(" " + a.caption + " ")}
		notice := canvas.Line{c.RenderMessage(c.Muted, i18n.HeaderScriptedDemo)}
		if notice.Width() >= c.Width-caption.Width()-1 {
			notice = canvas.Line{c.RenderMessage(c.Muted, i18n.HeaderScripted)}
		}
		return c.RenderRow(c.Width, canvas.Plain, caption, canvas.FitSpans(notice, c.Width-caption.Width()))
	}
	if notice := a.session.Notice(); !notice.IsZero() {
		dismissHint := c.RenderHints(c.Width, []canvas.Hint{action.NewHint(i18n.HintDismiss, action.Back)})
		return c.RenderRow(c.Width, canvas.Plain, canvas.Line{canvas.Text(" " + c.Localize(notice))}, dismissHint)
	}
	if directory, isLive := a.session.Directory(); isLive && directory.NewerListName() != "" {
		newerListLine := canvas.Line{c.Accent.Text(" " + c.Localize(i18n.HeaderNewerList) + " "), canvas.Text(directory.NewerListName())}
		return c.RenderRow(c.Width, canvas.Plain, newerListLine, nil)
	}
	return renderRunBanner(c, a.session)
}

// renderRunBanner renders a row if a run is paused by a usage limit, or if the plan has saved run settings and ready
// tasks but no live run or running task. Otherwise it returns "".
func renderRunBanner(c *canvas.Canvas, s *session.Session) string {
	liveRuns := s.Runs().Live
	for _, status := range liveRuns {
		if status.PausedUntil.After(s.Now()) {
			return c.RenderRow(c.Width, canvas.Plain, canvas.Line{c.Running.Text(" " + c.PausedIcon + " " + c.Localize(i18n.RunPausedForUsageLimit(status.PausedUntil)))}, nil)
		}
	}
	if _, hasSettings := s.LastRunSettings(); !hasSettings || len(liveRuns) > 0 || !s.IsEditable() {
		return ""
	}
	if progress := s.Progress(); progress.Ready > 0 && progress.Running == 0 {
		hint := c.RenderHints(c.Width, []canvas.Hint{action.NewHint(i18n.HintStartRun, action.ToggleRun)})
		return c.RenderRow(c.Width, canvas.Plain, canvas.Line{c.Muted.Text(" " + c.Localize(i18n.BannerNoRun(progress.Ready)))}, hint)
	}
	return ""
}

func renderReplayBanner(c *canvas.Canvas, player *session.Player, now time.Time) string {
	const stateWidth = 9
	state := c.PlayingIcon + " " + c.Localize(i18n.ReplayPlaying)
	if player.HasEnded() {
		state = c.DoneIcon + " " + c.Localize(i18n.ReplayEnded)
	} else if player.IsPaused() {
		state = c.PausedIcon + " " + c.Localize(i18n.ReplayPaused)
	}
	playedCount, totalCount := player.Position()
	left := canvas.Line{
		(canvas.Bold + c.Accent).Text(" " + canvas.PadRight(state, stateWidth)),
		c.Muted.Text(fmt.Sprintf(" %gx  %s  ", player.Speed(), now.Local().Format(time.TimeOnly))),
	}
	right := canvas.Line{c.Muted.Text(fmt.Sprintf(" %d/%d ", playedCount, totalCount))}
	bar := c.RenderProgressBar(c.Width-left.Width()-right.Width(), canvas.Progress{Done: playedCount, Total: totalCount})
	if len(bar) > 0 {
		bar[0].Style = c.Accent
	}
	return c.RenderRow(c.Width, canvas.Plain, append(left, bar...), right)
}
