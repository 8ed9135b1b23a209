package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/agent/runs"
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store"
)

func newTeamCommand(app *command.App) command.Command {
	var asJSON bool
	return command.Command{
		Use:        "team",
		SuggestFor: []string{"who", "agents", "teammates"},
		Help:       i18n.TeamCommandHelp,
		Example: `  taskboard team
  taskboard team --json`,
		Flags: []command.Flag{command.NewJSONFlag(&asJSON, i18n.JSONArrayFlag)},
		Run: func(context.Context, []string) error {
			s, err := app.OpenStore()
			if err != nil {
				return err
			}
			snapshot, projection, err := s.LoadWithProjection()
			if err != nil {
				return err
			}
			app.WarnLoadErrors(s, snapshot)
			now := time.Now()
			presence := snapshot.ComputePresence(snapshot.Graph, projection, now)
			if asJSON {
				return command.PrintJSON(app, toAgentsJSON(snapshot.Graph, presence))
			}
			printAgents(app, snapshot.Graph, listAgentsAndJobs(snapshot, presence), now)
			dueDeliveries := snapshot.Transports.PlanDueDeliveries(agent.View{Graph: snapshot.Graph, Projection: projection, Now: now})
			printMessages(app, snapshot.Graph, slices.Concat(presence.Messages, dueDeliveries.Messages), now)
			return nil
		},
	}
}

// listAgentsAndJobs returns the agents with each live run replaced by its active jobs or, if it has none, listed as idle.
func listAgentsAndJobs(snapshot store.Snapshot, presence *agent.Presence) []agent.Agent {
	transport := runs.Find(snapshot.Transports)
	agents := transport.ExpandJobs(presence.ListAgents(), snapshot.Graph, (*model.Task).StartTime)
	for _, run := range transport.Live {
		if !slices.ContainsFunc(agents, func(a agent.Agent) bool { return a.Role == run.Name }) {
			agents = append(agents, agent.Agent{Name: run.Name, State: agent.Idle})
		}
	}
	return agents
}

// agentJSON is the documented JSON form of an agent.
type agentJSON struct {
	Name  string      `json:"name"`
	Role  string      `json:"role"`
	State agent.State `json:"state"`
	Task  model.ID    `json:"task"`
	// The remaining keys are omitted when empty.
	agent.Call `json:",inline"`
	Files      []string      `json:"files,omitempty"`
	Steps      []agent.Step  `json:"steps,omitempty"`
	Messages   []messageJSON `json:"messages,omitempty"`
}

// messageJSON is the documented JSON form of a message to an agent.
type messageJSON struct {
	At      time.Time    `json:"at"`
	Task    model.ID     `json:"task,omitzero"`
	Summary i18n.Message `json:"summary"`
	Status  i18n.Message `json:"status"`
}

func toAgentsJSON(g *model.Graph, presence *agent.Presence) (agents []agentJSON) {
	for _, a := range presence.ListAgents() {
		encodedAgent := agentJSON{Name: a.Name, Role: a.Role, State: a.State, Task: a.Task, Call: a.Call, Files: presence.Activity(a.Task).Files, Steps: a.Steps}
		for _, m := range presence.Messages {
			if m.To == a.Name && a.HasHooks {
				encodedAgent.Messages = append(encodedAgent.Messages, messageJSON{At: m.At, Task: m.Task, Summary: m.Describe(g), Status: m.Status.Name()})
			}
		}
		agents = append(agents, encodedAgent)
	}
	return agents
}

func printAgents(app *command.App, g *model.Graph, agents []agent.Agent, now time.Time) {
	if len(agents) == 0 {
		app.PrintStderr(i18n.TeamNoAgents)
	}
	var rows [][]i18n.Message
	for _, a := range agents {
		row := []i18n.Message{i18n.Verbatim(a.Name), i18n.Verbatim(a.Role), a.State.Name()}
		switch {
		case a.Task != "":
			row = append(row, i18n.TeamCurrentTask(string(a.Task), g.Task(a.Task).Subject, now.Sub(a.Since)))
		case a.State != agent.Working && !a.Since.IsZero():
			row = append(row, i18n.TeamLastActive(now.Sub(a.Since)))
		default:
			row = append(row, i18n.Message{})
		}
		rows = append(rows, append(row, i18n.Verbatim(a.Call.String())))
	}
	printColumns(app, rows)
}

func printMessages(app *command.App, g *model.Graph, messages []agent.Message, now time.Time) {
	if len(messages) == 0 {
		return
	}
	fmt.Fprintln(app.Out)
	app.Print(i18n.TeamMessagesHeading)
	var rows [][]i18n.Message
	for _, m := range messages {
		rows = append(rows, []i18n.Message{i18n.Verbatim(m.To), m.Status.Name(), i18n.FormatTimeAgo(now.Sub(m.At)), m.Describe(g)})
	}
	printColumns(app, rows)
}

// printColumns prints rows in columns aligned by display width, and omits empty columns.
func printColumns(app *command.App, rows [][]i18n.Message) {
	const columnGap = 2
	formatCell := func(cell i18n.Message) string { return text.SanitizeForAlignment(cell.Localize(app.OutLanguage)) }
	widthByColumn := map[int]int{}
	for _, row := range rows {
		for column, cell := range row {
			widthByColumn[column] = max(widthByColumn[column], text.Width(formatCell(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for column, cell := range row {
			if widthByColumn[column] > 0 {
				line.WriteString(formatCell(cell))
				line.WriteString(strings.Repeat(" ", widthByColumn[column]-text.Width(formatCell(cell))+columnGap))
			}
		}
		fmt.Fprintln(app.Out, strings.TrimRight(line.String(), " "))
	}
}
