package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/cli/command"
	"taskboard/internal/diagram"
	"taskboard/internal/i18n"
	"taskboard/internal/summary"
	"taskboard/model"
	"taskboard/model/history"
)

// Mermaid's limits on a graph's edge count and source length.
const (
	maxMermaidEdges = 500
	maxMermaidChars = 50_000
)

func newReportCommand(app *command.App) command.Command {
	var period model.Duration
	return command.Command{
		Use:        "report",
		SuggestFor: []string{"summary", "export"},
		Help:       i18n.ReportCommandHelp,
		Example: `  taskboard report > report.md
  taskboard report --since 8h`,
		Flags: []command.Flag{{Name: "since", Value: command.BindParsed(&period, model.ParseDuration), Usage: i18n.ReportSinceFlag}},
		Run: func(context.Context, []string) error {
			s, err := app.OpenStore()
			if err != nil {
				return err
			}
			snapshot, projection, err := s.LoadWithProjection()
			if err != nil {
				return err
			}
			if !snapshot.Exists {
				return i18n.ErrTaskDirectoryNotFound(s.Dir()).Err()
			}
			app.WarnLoadErrors(s, snapshot)
			var since time.Time
			if period > 0 {
				since = time.Now().Add(-time.Duration(period))
			}
			writer := reportWriter{app: app, graph: snapshot.Graph, projection: projection, jobByID: runs.ReadJobs(s.StateDir(), snapshot.Graph)}
			writer.printReport(summary.SummarisePlan(snapshot.Graph, projection, since))
			return nil
		},
	}
}

// reportWriter prints the report as Markdown. All text from task files must pass through escapeMarkdown or
// formatCodeSpan.
type reportWriter struct {
	app        *command.App
	graph      *model.Graph
	projection *history.Projection
	// jobByID holds the latest job of each task that a run has worked on.
	jobByID map[model.ID]runs.Job
}

func (r reportWriter) printLine(prefix string, message i18n.Message) {
	fmt.Fprintln(r.app.Out, prefix+message.Localize(r.app.OutLanguage))
}

func (r reportWriter) printHeading(title i18n.Message) {
	r.printLine("\n### ", title)
	fmt.Fprintln(r.app.Out)
}

func (r reportWriter) printReport(s summary.Summary) {
	r.printLine("## ", s.FormatHeadline())
	r.printRunTotals(s)
	if effort := s.FormatRetriesAndInterventions(); !effort.IsZero() {
		r.printLine("\n", i18n.AppendFullStop(effort))
	}
	if len(s.LongestChain) > 0 {
		r.printLine("\n", i18n.WithLabel(i18n.SummaryLongestChainHeading, i18n.WithParenthetical(r.formatIDs(s.ChainIDs(), " → "), s.FormatChainLength())))
	}
	r.printTaskSection(i18n.ColumnDone, s.Completed)
	r.printTaskSection(i18n.ReportFailedHeading, s.Failed)
	r.printTaskSection(i18n.ReportRemainingHeading, s.Remaining)
	r.printTaskSection(i18n.ReportCancelledHeading, s.Cancelled)
	s.GroupWorkersBy(r.resolveWorkerName)
	s.Workers = slices.DeleteFunc(s.Workers, func(w summary.WorkerStats) bool { return len(w.CompletedIDs) == 0 })
	r.printWorkers(s.Workers)
	r.printDiagram(len(s.Completed) + len(s.Failed) + len(s.Remaining) + len(s.Cancelled))
	isEstimated := func(l summary.Elapsed) bool { return l.IsEstimated && !l.FormatMessage().IsZero() }
	if isEstimated(s.TotalDuration()) || slices.ContainsFunc(s.Workers, func(w summary.WorkerStats) bool { return isEstimated(w.TimeSpent) }) {
		r.printLine("\n", i18n.ReportEstimatesFootnote)
	}
}

func (r reportWriter) formatIDs(ids []model.ID, separator string) i18n.Message {
	codeSpans := make([]string, len(ids))
	for i, id := range ids {
		codeSpans[i] = formatCodeSpan(r.graph.ShortenID(id))
	}
	return i18n.Verbatim(strings.Join(codeSpans, separator))
}

func (r reportWriter) printTaskSection(title i18n.Message, entries []summary.TaskHistory) {
	if len(entries) > 0 {
		r.printHeading(title)
	}
	for _, w := range entries {
		line := i18n.Verbatim(formatCodeSpan(r.graph.ShortenID(w.Task.ID)) + " " + escapeMarkdown(w.Task.Subject))
		if annotations := append(r.listAnnotations(w), listJobAnnotations(w.Task, r.jobByID[w.Task.ID])...); len(annotations) > 0 {
			line = i18n.WithParenthetical(line, i18n.JoinClauses(annotations...))
		}
		r.printLine("- ", line)
		outcome := w.Task.Result()
		if w.Task.Status == model.Failed {
			outcome = w.Task.FailureReason()
		}
		fmt.Fprint(r.app.Out, formatBlockQuote(outcome))
	}
}

func (r reportWriter) listAnnotations(w summary.TaskHistory) (annotations []i18n.Message) {
	if w.Task.IsGroup() && w.Task.Status == model.Completed {
		return []i18n.Message{i18n.GroupCompleted}
	}
	if name := r.resolveWorkerName(w.Task.ID, w.WorkerName(), time.Now()); name != "" && (w.Task.Owner != "" || w.Task.Status == model.Completed) {
		annotations = append(annotations, i18n.Verbatim(escapeMarkdown(name)))
	}
	if duration := w.TotalDuration().FormatMessage(); !duration.IsZero() && w.Task.Status == model.Completed {
		annotations = append(annotations, duration)
	}
	if w.Task.Status == model.InProgress {
		annotations = append(annotations, i18n.DetailsInProgress)
	}
	if w.RetryCount() > 0 {
		annotations = append(annotations, i18n.SummaryRetryCount(w.RetryCount()))
	}
	return annotations
}

func (r reportWriter) printWorkers(workers []summary.WorkerStats) {
	if !slices.ContainsFunc(workers, func(w summary.WorkerStats) bool { return w.Name != "" }) {
		return
	}
	r.printHeading(i18n.SummaryOwnersHeading)
	for _, w := range workers {
		r.printLine("- ", i18n.WithLabel(i18n.Verbatim(escapeMarkdown(w.DisplayName().Localize(r.app.OutLanguage))), w.FormatStats()))
	}
}

func (r reportWriter) printDiagram(taskCount int) {
	const minNodeLength = len(`  n0("o 1 a"):::done`)
	if taskCount == 0 {
		return
	}
	r.printHeading(i18n.GraphTitle)
	var chart strings.Builder
	if len(r.graph.Nodes())*minNodeLength <= maxMermaidChars {
		layout := diagram.ComputeLayout(r.graph, diagram.Options{Projection: r.projection})
		layout.FormatOwner = func(t *model.Task) string { return r.resolveWorkerName(t.ID, t.Owner, time.Now()) }
		_ = layout.WriteMermaid(&chart)
	}
	if chart.Len() == 0 || len([]rune(chart.String())) > maxMermaidChars || strings.Count(chart.String(), "> n") > maxMermaidEdges {
		r.printLine("", i18n.ReportGraphTooLarge)
		return
	}
	fmt.Fprintf(r.app.Out, "```mermaid\n%s```\n", chart.String())
}
