package session

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/internal/overview"
	"taskboard/store/format"
	"taskboard/store/locate"
)

const (
	listPollInterval      = 2 * time.Second
	nestedDirPollInterval = listPollInterval / 4
	followerPollInterval  = listPollInterval / 4
)

// pollFollower polls for the plan that replaces the open one, such as Claude Code's next list after /clear.
func (d *Directory) pollFollower() tea.Cmd {
	follower := d.session.options.Follower
	if follower == nil {
		return nil
	}
	return func() tea.Msg {
		ticker := time.NewTicker(followerPollInterval)
		defer ticker.Stop()
		for !follower.IsFinal() {
			if plan, hasMoved := follower.Poll(); hasMoved {
				return d.newMsgIfOpen(func() tea.Cmd {
					d.followedPlan = &overview.Plan{PlanInfo: plan}
					return nil
				})
			}
			select {
			case <-ticker.C:
			case <-d.ctx.Done():
				return nil
			}
		}
		return nil
	}
}

// SwitchToFollowedPlan requests a switch to the plan that has replaced the open one, if any. Call it only while no
// dialog is open, because a switch discards the text typed in one.
func (s *Session) SwitchToFollowedPlan() {
	d, isLive := s.Directory()
	if !isLive || d.followedPlan == nil || d.nextPlan != nil {
		return
	}
	d.nextPlan = d.followedPlan
	if d.nextPlan.Format == format.List {
		s.ShowStatus(i18n.SwitchedToClaudeList)
	} else {
		s.ShowStatus(i18n.SwitchedToTaskDir)
	}
}

func isClaudeList(dir string) bool {
	root, err := filepath.Abs(format.ClaudeTasksDir())
	return err == nil && filepath.Dir(dir) == root
}

// NewerListName returns the name of a Claude Code list created after this one was opened, or an empty string.
func (d *Directory) NewerListName() string { return d.newerListName }

// watchClaudeLists starts polling for new Claude Code lists if the open directory is such a list and Options.Follower
// is nil.
func (d *Directory) watchClaudeLists() tea.Cmd {
	if !isClaudeList(d.Path()) || d.session.options.Follower != nil {
		return nil
	}
	return func() tea.Msg {
		knownNames := append(d.listSiblingDirs(), filepath.Base(d.Path()))
		return d.newMsgIfOpen(func() tea.Cmd { return d.pollClaudeLists(knownNames) })
	}
}

func (d *Directory) pollClaudeLists(knownNames []string) tea.Cmd {
	return tea.Tick(listPollInterval, func(time.Time) tea.Msg {
		newNames := slices.DeleteFunc(d.listSiblingDirs(), func(name string) bool { return slices.Contains(knownNames, name) })
		return d.newMsgIfOpen(func() tea.Cmd {
			if len(newNames) > 0 {
				d.newerListName = newNames[len(newNames)-1]
			}
			return d.pollClaudeLists(append(knownNames, newNames...))
		})
	})
}

func (d *Directory) listSiblingDirs() []string {
	entries, _ := os.ReadDir(filepath.Dir(d.Path()))
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// nestedTaskDir returns the path of the .tasks subdirectory of the initially opened directory. It returns an empty
// string if the open directory cannot be a project root.
func (d *Directory) nestedTaskDir() string {
	if !d.isInitialPlan() || filepath.Base(d.Path()) == format.TaskDirName || d.store.Options().PlanSelector != "" {
		return ""
	}
	return filepath.Join(d.Path(), format.TaskDirName)
}

// watchNestedTaskDir polls a directory that has no tasks, and switches to its .tasks subdirectory when that is created.
func (d *Directory) watchNestedTaskDir() tea.Cmd {
	nestedDir := d.nestedTaskDir()
	if nestedDir == "" || d.session.allCards.TotalCount() > 0 {
		return nil
	}
	return tea.Tick(nestedDirPollInterval, func(time.Time) tea.Msg {
		info, err := os.Stat(nestedDir)
		return d.newMsgIfOpen(func() tea.Cmd {
			if err != nil || !info.IsDir() || d.session.allCards.TotalCount() > 0 {
				return d.watchNestedTaskDir()
			}
			d.SwitchTo(overview.Plan{PlanInfo: locate.PlanInfo{Dir: nestedDir}})
			return nil
		})
	})
}
