package store

import (
	"cmp"
	"context"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// AwaitAnswer blocks until the latest question on askedTask is answered, and returns the answer. askedTask is the task
// as the caller last read it. It returns an error if the question is deleted first, or the task is deleted,
// finished or taken from its owner.
func (s *Store) AwaitAnswer(ctx context.Context, askedTask *model.Task) (model.TaskNote, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	feed := s.Watch(ctx)
	question, _ := askedTask.FindOpenQuestion()
	question = cmp.Or(question, askedTask.FindLatestNote(model.QuestionNote))
	g := model.NewGraph()
	// graceDeadline is non-zero while the file is missing, because some writers delete a file and then recreate it.
	var graceDeadline time.Time
	for {
		update, err := feed.NextWithDeadline(ctx, graceDeadline)
		switch {
		case ctx.Err() != nil:
			return model.TaskNote{}, ctx.Err()
		case err != nil:
			return model.TaskNote{}, i18n.ErrTaskDeleted(string(askedTask.ID)).Err()
		case !update.IsLoaded:
			continue
		}
		g.Apply(update.Changes...)
		currentTask := g.Task(g.ResolveSuccessor(askedTask.ID))
		if currentTask == nil && update.FileErrors.FindByID(askedTask.ID) == nil {
			graceDeadline = cmp.Or(graceDeadline, time.Now().Add(stabilizationDelay))
		} else {
			graceDeadline = time.Time{}
		}
		if currentTask == nil {
			continue
		}
		if answer, isAnswered := currentTask.FindAnswerTo(question); isAnswered {
			return answer, nil
		}
		if openQuestion, isOpen := currentTask.FindOpenQuestion(); !isOpen || openQuestion != question || askedTask.Status == model.InProgress && !currentTask.IsInProgressBy(askedTask.Owner) {
			explanation := g.ExplainState(g.Node(currentTask.ID), update.Format.Rules(), update.FileErrors)
			return model.TaskNote{}, i18n.ErrTaskChangedBeforeAnswer(g.ShortenID(currentTask.ID), explanation).Err()
		}
	}
}
