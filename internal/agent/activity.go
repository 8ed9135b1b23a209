package agent

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"

	"taskboard/internal/client"
	"taskboard/internal/i18n"
	"taskboard/model"
)

// Call summarizes a tool call. The zero value means none.
type Call struct {
	Tool string `json:"tool,omitzero"`
	// Target is the file or the program that the tool acts on, if any.
	Target string `json:"target,omitzero"`
}

// String returns the tool and its target, such as "Edit src/cart.go".
func (c Call) String() string { return strings.TrimSpace(c.Tool + " " + c.Target) }

// Step is an item of the to-do list that an agent maintains in its client.
type Step = client.Step

// Activity holds the tool call, steps and files that hooks have reported for one task.
type Activity struct {
	// Agent is the name of the agent that runs the task. It is empty, as are Call and Steps, once the task has stopped.
	Agent string
	Call  Call
	Steps []Step
	// Files lists the files that were written for the task, relative to the project, oldest first.
	Files []string
}

// SetActivity records the activity of task id.
func (p *Presence) SetActivity(id model.ID, activity Activity) {
	if p.activityByID == nil {
		p.activityByID = map[model.ID]Activity{}
	}
	p.activityByID[id] = activity
}

// Activity returns the activity of task id, or the zero Activity.
func (p *Presence) Activity(id model.ID) Activity { return p.activityByID[id] }

// ListTasksSharingFile returns the other running tasks that have written file, if task id is running.
func (p *Presence) ListTasksSharingFile(id model.ID, file string) (ids []model.ID) {
	for otherID, otherActivity := range p.activityByID {
		if otherID != id && otherActivity.Agent != "" && p.activityByID[id].Agent != "" && slices.Contains(otherActivity.Files, file) {
			ids = append(ids, otherID)
		}
	}
	slices.SortFunc(ids, model.ID.Compare)
	return ids
}

// Pane is the tmux pane in which an agent runs. The zero value means none is known.
type Pane struct {
	Socket string `json:"socket"`
	ID     string `json:"id"`
}

// GetCurrentPane returns the pane of the calling process.
func GetCurrentPane() Pane { return GetPane(os.Getenv) }

// GetPane returns the pane named by the TMUX and TMUX_PANE variables, which it reads with getEnv.
func GetPane(getEnv func(string) string) Pane {
	socket, _, _ := strings.Cut(getEnv("TMUX"), ",")
	if id := getEnv("TMUX_PANE"); socket != "" && strings.HasPrefix(id, "%") {
		return Pane{Socket: socket, ID: id}
	}
	return Pane{}
}

// Focus switches the caller's tmux client to the pane.
func (p Pane) Focus(ctx context.Context) error {
	if p.Socket != GetCurrentPane().Socket {
		return i18n.ErrPaneOnOtherServer(p.Socket, p.ID).Err()
	}
	command := exec.CommandContext(ctx, "tmux", "select-window", "-t", p.ID, ";", "select-pane", "-t", p.ID, ";", "switch-client", "-t", p.ID)
	if output, err := command.CombinedOutput(); err != nil {
		return i18n.ErrPaneSwitchFailed(strings.TrimSpace(string(output)), err).Err()
	}
	return nil
}
