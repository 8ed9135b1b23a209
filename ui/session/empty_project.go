package session

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/setup"
	"taskboard/store/locate"
)

const emptyProjectPollInterval = 2 * time.Second

// EmptyProject holds the data displayed for a project without tasks.
type EmptyProject struct {
	// PlanFile is the result of locate.SuggestPlanFile.
	PlanFile string
	// ClientTitles holds the display names of the coding agents that setup has configured.
	ClientTitles []string
}

// EmptyProject returns the latest result of pollEmptyProject.
func (d *Directory) EmptyProject() EmptyProject { return d.emptyProject }

// pollEmptyProject loads the EmptyProject after delay, and then every emptyProjectPollInterval while the plan has no
// tasks.
func (d *Directory) pollEmptyProject(delay time.Duration) tea.Cmd {
	if d.isPollingEmptyProject || !d.session.State.IsLoaded || len(d.session.Graph.Nodes()) > 0 || d.session.IsDemoOrReplay() {
		return nil
	}
	d.isPollingEmptyProject = true
	return tea.Tick(delay, func(time.Time) tea.Msg {
		project := EmptyProject{PlanFile: locate.SuggestPlanFile(d.Path())}
		for _, c := range setup.ListConfiguredClients(d.Path()) {
			project.ClientTitles = append(project.ClientTitles, c.Title)
		}
		return d.newMsgIfOpen(func() tea.Cmd {
			d.emptyProject, d.isPollingEmptyProject = project, false
			return d.pollEmptyProject(emptyProjectPollInterval)
		})
	})
}
