package sessions

import (
	"slices"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/check"
)

func (t transport) FindProblems(g *model.Graph, _ model.Rules, _ check.Input) (problems []check.Problem) {
	for _, s := range t.sessions {
		tasks := t.listRunningTasks(s, g)
		switch state := t.getStatus(s).state; {
		case state == agent.Waiting:
			problem := check.Problem{Kind: check.AgentWaiting, Tasks: []model.ID{}, Message: i18n.ProblemAgentWaiting(s.Name, s.Prompt.String()), Discriminator: s.Name}
			if len(tasks) > 0 {
				problem.Tasks = []model.ID{tasks[len(tasks)-1].ID}
			}
			problems = append(problems, problem)
		case s.IsJob: // the run reports its own jobs
		case state == agent.Exited:
			for _, task := range tasks {
				problems = append(problems, buildReleaseProblem(check.OwnerExited, s, task.ID, i18n.ProblemAgentExited(s.Name, g.ShortenID(task.ID))))
			}
		case state == agent.Idle && !g.IsPaused() && !t.isWaking(s, g):
			for _, task := range tasks {
				if !task.HasOpenQuestion() && !g.Node(task.ID).HasUnmetBlockers() {
					problems = append(problems, buildReleaseProblem(check.AgentIdle, s, task.ID, i18n.ProblemAgentIdle(s.Name, g.ShortenID(task.ID))))
				}
			}
		}
	}
	return problems
}

// isWaking reports whether the idle session s has a message that will start a turn, or that was delivered to start one
// that the client has not reported yet.
func (t transport) isWaking(s *Session, g *model.Graph) bool {
	return slices.ContainsFunc(s.Messages, func(m *Message) bool {
		isDue := t.getDeliveryStatus(s, g, m) == agent.Queued && (m.Type != agent.Start || IsStartable(g.Node(m.Task)))
		return isDue || m.StartsTurn && m.DeliveredAt.After(s.TurnEndedAt)
	})
}

func buildReleaseProblem(kind check.Kind, s *Session, id model.ID, message i18n.Message) check.Problem {
	return check.Problem{Kind: kind, Tasks: []model.ID{id}, Message: message, Repair: model.Release{ID: id}, RepairLabel: i18n.RepairRelease, Discriminator: s.Name}
}
