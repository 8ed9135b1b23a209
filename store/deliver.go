package store

import (
	"context"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/recorder"
)

func (tx *transaction) buildView() agent.View {
	return agent.View{Graph: tx.cache.Graph(), Now: tx.startTime}
}

// commitDueDeliveries runs after every edit, and notifies the transports of it. It commits the steps that the
// transports report as due, as a separate edit that cannot be undone, and then flushes the outbox. A failure does not
// roll back the original edit; it is reported in notes.
func (tx transaction) commitDueDeliveries(ctx context.Context, recorders []*recorder.Recorder) (notes []model.Message) {
	outcome := tx.receipt.Outcome
	ctx = context.WithoutCancel(ctx)
	notes = tx.readTransports(tx.format).NotifyCommitted(ctx, tx.buildView(), outcome, tx.Actor)
	if metadata, _ := tx.cache.Sidecar(); !metadata.Summary().HasPendingDeliveries && !outcome.HoldsAll {
		return notes
	}
	tx.Request = Request{Actor: model.Actor{Agent: true}, SkipRescan: tx.SkipRescan}
	for dueEdit := (&agent.Edit{IsPartial: true}); dueEdit.IsPartial; {
		tx.receipt = Receipt{}
		err := tx.run(ctx, func(context.Context, *format.IDAllocator) (*agent.Edit, error) {
			dueEdit = tx.readTransports(tx.format).PlanDueDeliveries(tx.buildView())
			return dueEdit, nil
		})
		tx.recordEdit(recorders, err)
		if err != nil {
			notes = append(notes, i18n.ErrDeliveryFailed(err))
			break
		}
		notes = append(notes, tx.receipt.Notes...)
		dueEdit.IsPartial = dueEdit.IsPartial && len(tx.receipt.Steps) > 0
	}
	notes = append(notes, tx.flushOutbox(ctx)...)
	return append(notes, tx.readTransports(tx.format).DescribePendingDeliveries(tx.buildView(), outcome, len(recorders) > 0)...)
}

// flushOutbox passes the outbox to the transports, and saves the result.
func (tx *transaction) flushOutbox(ctx context.Context) (failures []model.Message) {
	metadata, _ := tx.cache.Sidecar()
	if !metadata.Messages.HasQueued() {
		return nil
	}
	updatedMetadata := metadata.Clone()
	updatedMetadata.Messages, failures = tx.readTransports(tx.format).Send(ctx, tx.buildView(), metadata.Messages)
	if !updatedMetadata.Messages.Equal(metadata.Messages) {
		_ = tx.saveSidecar(updatedMetadata) // if this fails, the next attempt finds the message in the inbox and does not resend it
	}
	return failures
}
