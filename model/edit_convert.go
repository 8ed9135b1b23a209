package model

import (
	"cmp"

	"taskboard/internal/i18n"
	"taskboard/model/internal/lists"
)

// Convert recreates in the agents' format the tasks that taskboard created in another format, and remaps their edges to
// the new IDs.
type Convert struct{}

func (Convert) planSteps(d *draft) error {
	newIDByOldID := map[ID]ID{}
	for _, oldID := range d.ConvertIDs {
		newIDByOldID[oldID], _ = d.AllocateID()
	}
	remapIDs := func(ids []ID) (remapped []ID) {
		for _, id := range ids {
			remapped = append(remapped, cmp.Or(newIDByOldID[id], id))
		}
		return lists.Deduplicate(remapped)
	}
	for _, oldID := range d.ConvertIDs {
		converted := *d.getTask(oldID)
		converted.ID = newIDByOldID[oldID]
		converted.File = ""
		converted.Extra = ""
		converted.HasBlocks = false
		converted.Blocks = remapIDs(converted.Blocks)
		if !d.Rules.RemovesCompletedBlockers {
			converted.appendBlockers(converted.RemovedBlockers...)
		}
		converted.BlockedBy = remapIDs(converted.BlockedBy)
		converted.RemovedBlockers = remapIDs(converted.RemovedBlockers)
		d.putTask(converted.ID, &converted)
		d.appendReport(i18n.TaskConverted(string(oldID), string(converted.ID)))
	}
	isOldID := func(id ID) bool { return newIDByOldID[id] != "" }
	for _, id := range d.filterIDs(func(t *Task) bool { return !isOldID(t.ID) && t.hasReference(isOldID) }) {
		d.updateTask(id, func(t *Task) {
			t.BlockedBy = remapIDs(t.BlockedBy)
			t.Blocks = remapIDs(t.Blocks)
			t.RemovedBlockers = remapIDs(t.RemovedBlockers)
		})
	}
	for _, oldID := range d.ConvertIDs {
		d.putTask(oldID, nil)
	}
	return nil
}
