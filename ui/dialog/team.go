package dialog

import (
	"cmp"
	"slices"

	"taskboard/internal/agent"
	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/session"
)

// OpenAssignPicker opens a picker that sets the owner of tasks. An empty owner releases an in-progress task, which
// otherwise no agent would claim.
func OpenAssignPicker(ctx Context, tasks []*model.Task) {
	p := newOwnerPicker(ctx.Session, func(owner string) model.Edit {
		return session.GuardEdits(tasks, func(task *model.Task) model.Edit {
			if task.Status == model.InProgress && model.NormalizeOwner(owner) == "" {
				return model.Release{ID: task.ID}
			}
			return model.Assign{ID: task.ID, Owner: owner}
		})
	})
	p.Title = i18n.TitleAssign(ctx.Session.FormatTaskNames(tasks))
	p.ActionLabel = i18n.KeyAssign
	p.Placeholder = i18n.PlaceholderOptionalOwner
	OpenPicker(ctx, p)
}

// OpenReleaseOwnerPicker opens a picker that releases all tasks of the selected owner.
func OpenReleaseOwnerPicker(ctx Context) {
	p := newOwnerPicker(ctx.Session, func(owner string) model.Edit { return model.ReleaseOwner{Owner: owner} })
	p.Title = i18n.TitleReleaseByOwner
	p.ActionLabel = i18n.DialogHintSelect
	p.Placeholder = i18n.PlaceholderName
	OpenPicker(ctx, p)
}

// listKnownOwners returns the idle teammates, then the other live teammates, then all other task owners.
func listKnownOwners(s *session.Session) []string {
	presence := s.Presence()
	var idleNames, busyNames []string
	for _, name := range presence.ListLiveTeammates() {
		if presence.Agent(name).State == agent.Idle {
			idleNames = append(idleNames, name)
		} else {
			busyNames = append(busyNames, name)
		}
	}
	liveNames := slices.Concat(idleNames, busyNames)
	otherNames := slices.DeleteFunc(s.Graph.ListOwners(), func(name string) bool { return slices.Contains(liveNames, name) })
	return append(liveNames, otherNames...)
}

// newOwnerPicker returns a Picker that lists the known owners and also accepts any name as free text.
func newOwnerPicker(s *session.Session, buildEdit func(owner string) model.Edit) Picker {
	owners := listKnownOwners(s)
	cards := s.AllCards()
	taskCountByOwner := map[string]int{}
	for _, n := range slices.Concat(cards[session.PendingColumn], cards[session.RunningColumn]) {
		taskCountByOwner[n.Task.Owner]++
	}
	return Picker{
		Prompt: "@",
		Choices: newNameChoices(owners, func(c *canvas.Canvas, i int) (left, right canvas.Line) {
			return renderAgent(s, c, owners[i]), canvas.Line{c.RenderMessage(c.Muted, i18n.LabelUnfinishedCount(taskCountByOwner[owners[i]]))}
		}),
		OnSelect: func(choiceIndex int) model.Edit { return buildEdit(owners[choiceIndex]) },
		OnText:   func(inputText string) (model.Edit, error) { return buildEdit(inputText), nil },
	}
}

// renderAgent renders name, followed by the agent's state if it is a teammate.
func renderAgent(s *session.Session, c *canvas.Canvas, name string) canvas.Line {
	const nameWidth = 10
	line := canvas.Line{card.RenderOwner(c, name), canvas.SpaceSpan(max(2, nameWidth-canvas.Width(name)))}
	if agent := s.Presence().Agent(name); agent.IsTeammate {
		line = append(line, c.RenderMessage(c.Muted, agent.State.Name()))
	}
	return line
}

// OpenRecipientPicker prompts for a recipient, defaulting to the selected task's owner, and then for the message.
func OpenRecipientPicker(ctx Context) {
	s := ctx.Session
	const broadcastName = "all"
	names := slices.Clone(s.Presence().Recipients)
	broadcastIndex := len(names)
	names = append(names, broadcastName)
	p := Picker{
		Title:         i18n.TitleSelectRecipient,
		Prompt:        "@",
		Placeholder:   i18n.PlaceholderName,
		ActionLabel:   i18n.DialogHintSelect,
		PreferChoices: true,
		Choices: newNameChoices(names, func(c *canvas.Canvas, i int) (left, right canvas.Line) {
			if i == broadcastIndex {
				return canvas.Line{c.RenderMessage(canvas.Plain, i18n.LabelAllTeammates)}, nil
			}
			return renderAgent(s, c, names[i]), nil
		}),
		OnSelect: func(choiceIndex int) model.Edit {
			if choiceIndex == broadcastIndex {
				OpenBroadcastPrompt(ctx)
			} else {
				OpenMessagePrompt(ctx, names[choiceIndex])
			}
			return nil
		},
		OnText: func(inputText string) (model.Edit, error) {
			if model.NormalizeOwner(inputText) == "" {
				return nil, i18n.ErrNameRequired.Err()
			}
			OpenMessagePrompt(ctx, model.NormalizeOwner(inputText))
			return nil, nil
		},
	}
	if n := s.SelectedNode(); n != nil {
		p.InitialIndex = slices.Index(names, n.Task.Owner)
	}
	OpenPicker(ctx, p)
}

// OpenMessagePrompt prompts for a message and sends it to the agent name. It shows an error instead if that agent has
// no transport.
func OpenMessagePrompt(ctx Context, name string) {
	if isUnreachable(ctx.Session.Presence(), name) {
		ctx.Session.ShowError(i18n.ErrUnreachableAgent(name))
		return
	}
	p := Picker{Title: i18n.TitleSendMessage(name), ActionLabel: i18n.DialogHintSend, Placeholder: i18n.PlaceholderMessage}
	openTextPrompt(ctx, p, func(text string) model.Edit { return model.SendMessage{To: name, Text: text} })
}

// OpenBroadcastPrompt prompts for a message and sends it to every teammate.
func OpenBroadcastPrompt(ctx Context) {
	p := Picker{Title: i18n.TitleBroadcast, ActionLabel: i18n.DialogHintSend, Placeholder: i18n.PlaceholderMessage}
	openTextPrompt(ctx, p, func(text string) model.Edit { return model.SendMessage{All: true, Text: text} })
}

// isUnreachable reports whether no transport in presence can deliver a message to the agent name. An unknown name may
// be a teammate of a connected team, so it counts as reachable.
func isUnreachable(presence *agent.Presence, name string) bool {
	a := presence.Agent(name)
	return !slices.Contains(presence.Recipients, name) && (a.HasHooks || a.IsWorker || !presence.IsConnected)
}

// buildUnreachableWarning returns a warning that lists the unreachable owners of the in-progress tasks among tasks, or
// the zero Message. A run reads notes from the task files, so it is always reachable.
func buildUnreachableWarning(s *session.Session, tasks []*model.Task) i18n.Message {
	var names []string
	for _, task := range tasks {
		if task.Status != model.InProgress || runs.IsRunning(task) {
			continue
		}
		name := cmp.Or(s.FindActivity(task.ID).Agent, model.NormalizeOwner(task.Owner))
		if name != "" && name != model.UserName && !slices.Contains(names, name) && isUnreachable(s.Presence(), name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return i18n.Message{}
	}
	return i18n.WarnNoteNotDeliverable(i18n.List{Names: names})
}
