package store

import (
	"context"

	"taskboard/internal/agent/runs"
	"taskboard/model"
)

// Caller identifies the runner job that started the current process.
type Caller = runs.Caller

// applyFromJob passes request.Edit to caller.InterceptEdit, and applies the edit that it returns, if any.
func (s *Store) applyFromJob(ctx context.Context, caller *Caller, request Request) (receipt Receipt, err error) {
	var message model.Message
	err = s.Read(func(snapshot Snapshot) (err error) {
		request.Edit, message, err = caller.InterceptEdit(snapshot.Graph, request.Edit)
		if err != nil || request.Edit != nil {
			return err
		}
		receipt.Task, receipt.Report, receipt.Summary = caller.TaskID, message, message.String()
		if request.AfterCommit != nil {
			request.AfterCommit(snapshot, receipt)
		}
		return nil
	})
	if err != nil || request.Edit == nil {
		return receipt, err
	}
	receipt, err = s.applyRequest(ctx, request)
	if !message.IsZero() {
		receipt.Notes = append(receipt.Notes, message)
	}
	return receipt, err
}
