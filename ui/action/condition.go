package action

import (
	"taskboard/internal/i18n"
	"taskboard/model"
)

// Condition returns why an action is unavailable, or a zero message if it is available.
type Condition func(Context) i18n.Message

// Require returns a zero message if ok is true, and reason otherwise.
func Require(ok bool, reason i18n.Message) i18n.Message {
	if ok {
		return i18n.Message{}
	}
	return reason
}

func requireEditable(ctx Context) i18n.Message { return ctx.Session.ReadOnlyReason() }

// RequireSelectedTask is satisfied when a task is selected.
func RequireSelectedTask(ctx Context) i18n.Message {
	return Require(ctx.Session.SelectedNode() != nil, i18n.ErrNoTaskSelected)
}

// requireTaskFile must be evaluated after RequireSelectedTask.
func requireTaskFile(ctx Context) i18n.Message {
	return Require(!ctx.Session.IsRemoved(ctx.Session.SelectedNode()), i18n.ErrTaskFileRemoved)
}

// RequireLiveSession is satisfied when the session is not a replay.
func RequireLiveSession(ctx Context) i18n.Message {
	return Require(!ctx.Session.IsReplay(), i18n.ErrUnavailableInReplay)
}

func requireReplay(ctx Context) i18n.Message {
	return Require(ctx.Session.IsReplay(), i18n.ErrReplayOnly)
}

// skipIfMarked wraps a condition on the selected task, so that it is skipped when the action targets marked tasks.
func skipIfMarked(condition Condition) Condition {
	return func(ctx Context) i18n.Message {
		if ctx.targetsMarkedTasks() {
			return i18n.Message{}
		}
		return condition(ctx)
	}
}

// requireFieldSupport returns a condition that fails if the file format cannot store one of fields.
func requireFieldSupport(fields []model.Field) Condition {
	return func(ctx Context) (reason i18n.Message) {
		for _, field := range fields {
			if reason.IsZero() {
				reason = ctx.Session.State.Format.UnsupportedReason(field)
			}
		}
		return reason
	}
}

// requireOpenQuestion must be evaluated after RequireSelectedTask.
func requireOpenQuestion(ctx Context) i18n.Message {
	return Require(ctx.Session.SelectedNode().Task.HasOpenQuestion(), i18n.ErrSelectionHasNoQuestion)
}

func requireMarkable(ctx Context) i18n.Message {
	if ctx.Session.IsReplay() {
		return ctx.Session.ReadOnlyReason()
	}
	return Require(ctx.Views.ShowsMarks(), i18n.ErrMarkingUnavailable)
}

func requireReplayOrZoom(ctx Context) i18n.Message {
	return Require(ctx.Session.IsReplay() || ctx.Views.CanZoom(), i18n.ErrUnavailableInView)
}

// requireNotes must be evaluated after RequireSelectedTask.
func requireNotes(ctx Context) i18n.Message {
	return Require(len(ctx.Session.SelectedNode().Task.ParseNotes()) > 0, i18n.ErrTaskHasNoNotes)
}
