package session

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/internal/overview"
	"taskboard/internal/summary"
)

// loadVisitSummary returns a message that displays the changes since the user's last visit and then records this visit.
func (d *Directory) loadVisitSummary() tea.Msg {
	lastVisit := overview.LoadLastVisit(d.store)
	return d.newMsgIfOpen(func() tea.Cmd {
		s := d.session
		if !s.problems.hasChecked {
			s.problems.throttledUntil = time.Time{}
			s.checkProblems()
		}
		summaryLine := summary.ComputeChangesSince(lastVisit, s.Graph, s.Projection, s.Problems()).FormatLine(s.Graph, s.Now())
		if !summaryLine.IsZero() {
			s.notice = i18n.JoinStatements(slices.DeleteFunc([]i18n.Message{summaryLine, s.notice}, i18n.Message.IsZero)...)
		}
		d.isSummaryShown = true
		d.recordVisit()
		return nil
	})
}

// recordVisit saves the current visit. It uses the writer queue, so that Close waits for the write.
func (d *Directory) recordVisit() {
	if !d.isSummaryShown {
		return
	}
	visit := summary.NewVisit(d.session.Problems(), time.Now())
	d.writer.enqueue(func(context.Context) Msg {
		_ = overview.RecordVisit(d.writer.ctx, d.store, visit) // history write errors are already reported in the status line
		return Msg{}
	}, nil)
}

// OverviewScope returns the scope of the plans that the user can switch to. Its project is always that of the initial
// store.
func (d *Directory) OverviewScope() overview.Scope {
	scope := overview.NewScope(d.store)
	scope.ProjectDir = overview.NewScope(d.initialStore).ProjectDir
	return scope
}
