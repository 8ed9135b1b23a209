package mcp

import (
	"context"
	"time"

	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store"
)

// maxWaitTimeout is below the shortest known client request timeout, which is one minute.
const maxWaitTimeout = 50 * time.Second

// startWait lets later calls run, and returns a context that is done after seconds (at most maxWaitTimeout) or when the
// client's input ends.
func (t toolHandler) startWait(ctx context.Context, seconds int) (waitCtx context.Context, stop func()) {
	waitCtx, cancel := context.WithTimeout(ctx, min(time.Duration(seconds)*time.Second, maxWaitTimeout))
	stopAfterFunc := context.AfterFunc(t.yieldCall(), cancel)
	return waitCtx, func() {
		stopAfterFunc()
		cancel()
	}
}

func (t toolHandler) handleAsk(ctx context.Context, a askArgs) (string, error) {
	var task *model.Task
	var isRepeated bool
	reply, err := t.applyEdit(ctx, a.Owner, model.Ask{ID: a.TaskID, Text: a.Text}, func(g *model.Graph, receipt store.Receipt) []string {
		task = g.Task(receipt.Task)
		isRepeated = len(receipt.Steps) == 0
		return nil
	})
	if err != nil || task == nil {
		return reply, err
	}
	if answer, isAnswered := task.FindAnswer(); isAnswered {
		return formatAnswer(task, answer), nil
	}
	if isRepeated {
		reply = "your question on " + text.SanitizeLine(string(task.ID)) + " is still open"
	}
	if a.Wait == 0 {
		return reply + "\nNo answer yet. To wait for it, call task_ask again with the same text and a wait.", nil
	}
	waitCtx, stop := t.startWait(ctx, a.Wait)
	defer stop()
	answer, err := t.store.AwaitAnswer(waitCtx, task)
	switch {
	case err == nil:
		return formatAnswer(task, answer), nil
	case waitCtx.Err() != nil:
		return reply + "\nNo answer yet. Repeat this call, now or after other work.", nil
	}
	return "", err
}

func formatAnswer(task *model.Task, answer model.TaskNote) string {
	reply := "Answer from " + text.SanitizeLine(answer.Author) + ": " + text.SanitizeMultiline(answer.Text)
	if task.Status == model.Failed {
		reply += "\nNext: the task had failed. " + retryHint
	}
	return reply
}
