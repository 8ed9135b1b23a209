package inbox

import "taskboard/model"

// HasPendingDelivery reports whether a task with metadata may need a delivery later.
func HasPendingDelivery(metadata model.Metadata) bool {
	source := metadata.OwnerSource
	isAssigned := source == model.ViaAssignment || source == model.ViaMessage || source == model.ViaOffer
	return isAssigned || metadata.NeedsDescriptionSent || metadata.Predecessor != ""
}

// TrimMetadata returns the metadata of t without the delivery state that no later edit needs. tracksOwnerSource is
// agent.Edit.TracksOwnerSource.
func TrimMetadata(t *model.Task, tracksOwnerSource bool) model.Metadata {
	metadata := t.Metadata
	if tracksOwnerSource {
		return metadata
	}
	if t.Status != model.InProgress || t.OwnerSource != model.ViaAssignment {
		metadata.OwnerSource = ""
	}
	if t.Status == model.Completed {
		metadata.NeedsDescriptionSent = false
	}
	return metadata
}

// ReconcileOwner updates t, which combines a task file with metadata recorded for recordedOwner. It restores an owner
// that the file omits, and advances or clears the delivery state if an agent has changed the file since.
func ReconcileOwner(t *model.Task, recordedOwner string) {
	isOffered := t.OwnerSource == model.ViaOffer
	switch {
	case t.HasSentinelOwner, isOffered && t.Owner == "" && t.Status == model.Pending:
		t.Owner = recordedOwner
	case t.Owner != recordedOwner:
		t.OwnerSource = ""
		t.ReadNoteCount = 0
		if isOffered && t.Status == model.InProgress {
			t.IntendedOwner = recordedOwner
		}
	case isOffered && t.Status == model.Pending:
		t.OwnerSource = model.ViaAssignment // the edit was interrupted before it cleared the owner
	case isOffered:
		t.OwnerSource = model.ViaMessage
	case t.OwnerSource == model.ViaMessage && t.Status == model.Pending:
		t.OwnerSource = model.ViaAssignment
	}
}
