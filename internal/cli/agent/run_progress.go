package agent

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"taskboard/internal/agent/runs"
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/internal/runner/joblog"
	"taskboard/internal/text"
	"taskboard/model"
)

// progressDisplay prints the progress of a run.
type progressDisplay interface {
	runner.Observer
	close()
}

func newProgressDisplay(app *command.App) progressDisplay {
	if !command.IsTerminal() {
		return plainProgress{app}
	}
	lipgloss.EnableLegacyWindowsANSI(os.Stdout)
	p := &liveProgress{app: app, glyphs: unicodeGlyphs, useColour: os.Getenv("NO_COLOR") == "", startTime: time.Now()}
	if app.BoardOptions.ASCII {
		p.glyphs = asciiGlyphs
	}
	p.refreshDisplay()
	return p
}

func formatJobResult(report runner.JobReport) i18n.Message {
	line := i18n.JobLogLine(string(report.Task.ID), report.Task.Subject, report.Message)
	if report.Task.IsGroup() {
		return line
	}
	return i18n.WithElapsedTime(line, report.Duration)
}

// plainProgress prints one line when a job starts and one when it ends. It is used when stdout is a file or a pipe.
type plainProgress struct{ app *command.App }

func (l plainProgress) OnJobStarted(t *model.Task) {
	l.app.Print(i18n.JobLogLine(string(t.ID), t.Subject, i18n.JobStarted))
}

func (l plainProgress) OnJobEnded(report runner.JobReport) {
	l.app.Print(formatJobResult(report))
	if report.LastLine != "" {
		l.app.Print(i18n.Verbatim("  " + report.LastLine))
	}
	for _, note := range report.Notes {
		l.OnMessage(note)
	}
}

func (l plainProgress) OnProgress(runner.Progress) { _ = l.app.Out.Flush() }

func (l plainProgress) OnMessage(message i18n.Message) {
	_ = l.app.Out.Flush()
	l.app.PrintStderr(i18n.EditSideEffectNote(message))
}

func (plainProgress) close() {}

type glyphSet struct {
	outcomes                                     [runner.Stopped + 1]string
	runningMarker, barFilled, barEmpty, ellipsis string
}

var (
	unicodeGlyphs = glyphSet{outcomes: [...]string{"✓", "✗", "↻", "■"}, runningMarker: "●", barFilled: "━", barEmpty: "─", ellipsis: "…"}
	asciiGlyphs   = glyphSet{outcomes: [...]string{"+", "x", "~", "-"}, runningMarker: ">", barFilled: "#", barEmpty: "-", ellipsis: "..."}

	outcomeColours = [...]ansi.BasicColor{ansi.Green, ansi.Red, ansi.Yellow, ansi.Blue}
)

const barWidth = 20

// liveProgress prints job results as scrolling lines, above a status block that shows the running jobs and a progress
// bar.
type liveProgress struct {
	app       *command.App
	glyphs    glyphSet
	useColour bool
	startTime time.Time

	mu       sync.Mutex
	progress runner.Progress
	// pendingLines are printed above the status block at the next refresh.
	pendingLines []string
	// statusLines is the status block currently on screen. The cursor is on the line below it.
	statusLines []string
	isClosed    bool
}

func (*liveProgress) OnJobStarted(*model.Task) {}

func (p *liveProgress) OnJobEnded(report runner.JobReport) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pendingLines = append(p.pendingLines, p.applyColour(outcomeColours[report.Outcome], p.glyphs.outcomes[report.Outcome])+" "+p.formatMessage(formatJobResult(report)))
	if report.LastLine != "" {
		p.pendingLines = append(p.pendingLines, "  "+p.applyFaint(report.LastLine))
	}
	for _, note := range report.Notes {
		p.pendingLines = append(p.pendingLines, "  "+p.applyFaint(p.formatMessage(note)))
	}
}

func (p *liveProgress) OnProgress(progress runner.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.progress = progress
}

func (p *liveProgress) OnMessage(message i18n.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pendingLines = append(p.pendingLines, p.applyFaint(p.formatMessage(message)))
}

func (p *liveProgress) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isClosed = true
	p.redrawScreen(nil)
}

func (p *liveProgress) refreshDisplay() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isClosed {
		return
	}
	width, height, err := term.GetSize(os.Stdout.Fd())
	if err != nil || width == 0 || height == 0 {
		width, height = 80, 24
	}
	p.redrawScreen(p.renderStatusLines(width, height))
	time.AfterFunc(joblog.PollInterval, p.refreshDisplay)
}

func (p *liveProgress) renderStatusLines(width, height int) (statusLines []string) {
	if p.progress.Total == 0 {
		return nil
	}
	// The status block must fit the screen, or the cursor cannot move back to its first line.
	jobs := p.progress.Jobs
	visibleJobs := jobs[:min(len(jobs), max(0, height-3))]
	for _, job := range visibleJobs {
		statusLines = append(statusLines, p.renderJob(job, width))
	}
	if hiddenCount := len(jobs) - len(visibleJobs); hiddenCount > 0 {
		statusLines = append(statusLines, "  "+p.applyFaint(p.formatMessage(i18n.RunOmittedJobCount(hiddenCount))))
	}
	counts := toRunCounts(p.progress.TaskCounts)
	for _, job := range jobs {
		if job.Stage.IsWaiting() {
			counts.Waiting++
		} else {
			counts.Running++
		}
	}
	summary := counts.Message()
	if !p.progress.PausedUntil.IsZero() {
		summary = i18n.JoinStatements(summary, i18n.RunPausedForUsageLimit(p.progress.PausedUntil))
	}
	filledWidth := barWidth * (p.progress.Total - p.progress.UnfinishedCount()) / p.progress.Total
	bar := p.applyColour(ansi.Green, strings.Repeat(p.glyphs.barFilled, filledWidth)) + p.applyFaint(strings.Repeat(p.glyphs.barEmpty, barWidth-filledWidth))
	statusLines = append(statusLines, bar+" "+p.formatMessage(summary)+"  "+p.applyFaint(p.formatMessage(i18n.FormatAge(time.Since(p.startTime)))))
	for i, line := range statusLines {
		statusLines[i] = ansi.Truncate(line, width-1, p.glyphs.ellipsis)
	}
	return statusLines
}

func (p *liveProgress) renderJob(job runner.ActiveJob, width int) string {
	name := p.formatMessage(i18n.TaskID(string(job.Task.ID))) + " " + text.SanitizeForAlignment(job.Task.Subject)
	parts := []string{ansi.Truncate(name, width/2, p.glyphs.ellipsis)}
	colour := ansi.Yellow
	if job.Stage.IsWaiting() {
		colour = ansi.Magenta
	}
	if job.Stage != runs.Working {
		parts = append(parts, p.applyColour(colour, p.formatMessage(job.Stage.Name())))
	}
	if job.Stat.FileCount > 0 {
		parts = append(parts, p.applyColour(ansi.Green, fmt.Sprintf("+%d", job.Stat.AddedCount))+" "+p.applyColour(ansi.Red, fmt.Sprintf("-%d", job.Stat.DeletedCount)))
	}
	parts = append(parts, p.applyFaint(p.formatMessage(i18n.FormatAge(time.Since(job.StartTime)))))
	if !job.Stage.IsWaiting() {
		parts = append(parts, p.applyFaint(text.SanitizeForAlignment(joblog.FindLastLine(job.Output.Tail()))))
	}
	return p.applyColour(colour, p.glyphs.runningMarker) + " " + strings.Join(parts, "  ")
}

func (p *liveProgress) redrawScreen(statusLines []string) {
	if len(p.pendingLines) == 0 && slices.Equal(statusLines, p.statusLines) {
		return
	}
	out := p.app.Out
	fmt.Fprint(out, "\r")
	if len(p.statusLines) > 0 {
		fmt.Fprint(out, ansi.CursorUp(len(p.statusLines)))
	}
	for _, line := range slices.Concat(p.pendingLines, statusLines) {
		fmt.Fprint(out, ansi.EraseEntireLine, line, "\n")
	}
	fmt.Fprint(out, ansi.EraseScreenBelow)
	_ = out.Flush()
	p.pendingLines = nil
	p.statusLines = statusLines
}

func (p *liveProgress) formatMessage(message i18n.Message) string {
	return text.SanitizeLine(message.Localize(p.app.OutLanguage))
}

func (p *liveProgress) applyColour(colour ansi.BasicColor, s string) string {
	return p.applyStyle(ansi.Style{}.ForegroundColor(colour), s)
}

func (p *liveProgress) applyFaint(s string) string { return p.applyStyle(ansi.Style{}.Faint(), s) }

func (p *liveProgress) applyStyle(style ansi.Style, s string) string {
	if !p.useColour {
		return s
	}
	return style.Styled(s)
}
