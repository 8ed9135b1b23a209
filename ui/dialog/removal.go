package dialog

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/session"
)

// taskRemoval is a pending deletion or cancellation of tasks.
type taskRemoval struct {
	session     *session.Session
	tasks       []*model.Task
	actionLabel i18n.Message
	newEdit     func(model.ID, model.DependentPolicy) model.Edit
}

// ConfirmDelete asks for confirmation before deleting tasks, with options for handling their dependents.
func ConfirmDelete(ctx Context, tasks []*model.Task) {
	d := taskRemoval{session: ctx.Session, tasks: tasks, actionLabel: i18n.DialogHintDeleteTask}
	d.newEdit = func(id model.ID, policy model.DependentPolicy) model.Edit {
		return model.Delete{ID: id, Dependents: policy}
	}
	OpenConfirmation(ctx, Confirmation{Text: i18n.ConfirmDelete(ctx.Session.FormatTaskNames(tasks)), Options: d.buildOptions()})
}

// CancelTasks cancels tasks. Cancellation loses no data, so it asks for confirmation only if they have unfinished
// dependents.
func CancelTasks(ctx Context, tasks []*model.Task) tea.Cmd {
	d := taskRemoval{session: ctx.Session, tasks: tasks, actionLabel: i18n.DialogHintCancelTask}
	d.newEdit = func(id model.ID, policy model.DependentPolicy) model.Edit {
		return model.Cancel{ID: id, Dependents: policy}
	}
	options := d.buildOptions()
	if len(options) == 1 {
		return options[0].OnSelect()
	}
	OpenConfirmation(ctx, Confirmation{Text: i18n.ConfirmCancelTasks(ctx.Session.FormatTaskNames(tasks)), Options: options})
	return nil
}

func (d taskRemoval) buildOptions() []Option {
	s := d.session
	incompleteTasks := slices.DeleteFunc(slices.Clone(d.tasks), func(task *model.Task) bool { return task.Status == model.Completed })
	dependentIDs := s.FindDependents(incompleteTasks, (*model.Node).IsUnfinished)
	if len(dependentIDs) == 0 {
		return []Option{{Key: "y", ActionLabel: d.actionLabel, OnSelect: d.newSubmitCallback(model.KeepDependents)}}
	}
	transitiveIDs := d.collectTransitiveDependents(dependentIDs)
	return []Option{
		{Key: "y", ActionLabel: d.actionLabel, Effect: d.describeEffect(model.KeepDependents, dependentIDs), OnSelect: d.newSubmitCallback(model.KeepDependents)},
		{Key: "r", ActionLabel: i18n.OptionReconnect, Effect: d.describeEffect(model.Reconnect, dependentIDs), OnSelect: d.newSubmitCallback(model.Reconnect)},
		{Key: "b", ActionLabel: i18n.OptionWithDependents, Effect: i18n.EffectCascadesToDependents(s.Graph.FormatIDs(transitiveIDs)), OnSelect: d.newSubmitCallback(model.Cascade)},
	}
}

// collectTransitiveDependents returns dependentIDs and their unfinished transitive dependents, sorted by ID.
func (d taskRemoval) collectTransitiveDependents(dependentIDs []model.ID) []model.ID {
	visited := map[model.ID]bool{}
	for _, id := range slices.Concat(session.CollectIDs(d.tasks), dependentIDs) {
		visited[id] = true
	}
	transitiveIDs := slices.Clone(dependentIDs)
	for queueIndex := 0; queueIndex < len(transitiveIDs); queueIndex++ {
		for _, n := range d.session.Graph.Node(transitiveIDs[queueIndex]).Dependents {
			if !visited[n.ID] && n.IsUnfinished() {
				visited[n.ID] = true
				transitiveIDs = append(transitiveIDs, n.ID)
			}
		}
	}
	slices.SortFunc(transitiveIDs, model.ID.Compare)
	return transitiveIDs
}

func (d taskRemoval) buildEdit(policy model.DependentPolicy) model.Edit {
	return session.GuardEdits(d.tasks, func(task *model.Task) model.Edit { return d.newEdit(task.ID, policy) })
}

func (d taskRemoval) newSubmitCallback(policy model.DependentPolicy) func() tea.Cmd {
	return func() tea.Cmd { return d.session.ApplyEdit(d.buildEdit(policy)) }
}

// describeEffect describes how the removal would affect dependentIDs under policy.
func (d taskRemoval) describeEffect(policy model.DependentPolicy, dependentIDs []model.ID) i18n.Message {
	const maxPreviewTasks = 100 // planning model.Reconnect for many tasks takes seconds
	formatNames := d.session.Graph.FormatIDs
	if len(d.tasks) > maxPreviewTasks {
		return i18n.EffectAffectedTasks(formatNames(dependentIDs))
	}
	outcome, err := d.session.PreviewEdit(d.buildEdit(policy))
	if err != nil {
		return i18n.FromError(err)
	}
	var effects []i18n.Message
	if len(outcome.UnblockedIDs) > 0 {
		effects = append(effects, i18n.EffectUnblocksTasks(formatNames(outcome.UnblockedIDs)))
	}
	if len(outcome.BlockedByCancelledIDs) > 0 {
		effects = append(effects, i18n.EffectPermanentlyBlocksTasks(formatNames(outcome.BlockedByCancelledIDs)))
	}
	reportedIDs := map[model.ID]bool{}
	for _, id := range slices.Concat(outcome.UnblockedIDs, outcome.BlockedByCancelledIDs) {
		reportedIDs[id] = true
	}
	stillBlockedIDs := slices.DeleteFunc(slices.Clone(dependentIDs), func(id model.ID) bool { return reportedIDs[id] })
	if len(stillBlockedIDs) > 0 {
		effects = append(effects, i18n.EffectTasksStayBlocked(formatNames(stillBlockedIDs)))
	}
	return i18n.JoinStatements(effects...)
}
