package format

import (
	"strings"
	"time"

	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// ClawTeam is the format of ClawTeam's team tasks. Its agents determine readiness from the status alone.
var ClawTeam = registerFormat(&Format{
	Name:       "clawteam",
	Program:    "ClawTeam",
	rank:       70,
	matchesDir: clawTeamConfigDir.isListDir,
	matchesFile: func(s fileSample) bool {
		return strings.HasPrefix(s.stem, "task-") && s.HasKeys("lockedBy", "lockedAt")
	},
	parseStemID: func(stem string) model.ID {
		if hexID, hasPrefix := strings.CutPrefix(stem, "task-"); hasPrefix && isHex(hexID, 8) {
			return model.ID(hexID)
		}
		return ""
	},
	markerFiles:     []string{clawTeamLockName},
	hasMarkers:      func(dir string) bool { return pathExists(dir, clawTeamLockName) },
	findGlobalPlans: clawTeamConfigDir.findAllLists,
	rules:           model.Rules{RemovesCompletedBlockers: true, UsesBlockedStatus: true},
	lock:            fileLock(clawTeamLockName),
	newID: func(allocator *IDAllocator) (model.ID, model.Message) {
		return allocator.findAvailableID(func() string { return allocator.generateHex(8) }), model.Message{}
	},
	fileNamePattern: "task-*.json",
	conventions: taskfile.Conventions{
		AfterPatch:     syncClawTeamLockedBy,
		Template:       clawTeamTemplate,
		HasFixedSchema: true,
		EmptyOwner:     `""`,
		PriorityWords:  map[model.Priority]string{model.Low: `"low"`, model.Normal: `"medium"`, model.High: `"high"`, model.Urgent: `"urgent"`},
	},
})

const clawTeamLockName = ".tasks.lock"

const clawTeamTemplate = `{
  "id": "",
  "subject": "",
  "description": "",
  "status": "pending",
  "priority": "medium",
  "owner": "",
  "lockedBy": "",
  "lockedAt": "",
  "blocks": [],
  "blockedBy": [],
  "startedAt": "",
  "createdAt": "2026-01-01T00:00:00Z",
  "updatedAt": "2026-01-01T00:00:00Z",
  "metadata": {}
}`

var clawTeamConfigDir = configDir{envVar: "CLAWTEAM_DATA_DIR", name: ".clawteam"}

// syncClawTeamLockedBy sets lockedBy, which prevents other agents from starting a task, to the owner of an in-progress
// task, and clears it otherwise.
func syncClawTeamLockedBy(p taskfile.Patch) error {
	const lockedByKey, lockedAtKey = "lockedBy", "lockedAt"
	switch {
	case !p.HasField(model.StatusField) && !p.HasField(model.OwnerField):
	case p.IsReverted(model.StatusField, model.OwnerField):
		p.RestoreValue(lockedByKey)
		p.RestoreValue(lockedAtKey)
	case p.Task.Status == model.InProgress && p.Task.Owner != "":
		p.SetText(lockedByKey, p.Task.Owner)
		p.SetText(lockedAtKey, p.Now.UTC().Format(time.RFC3339))
	default:
		p.SetText(lockedByKey, "")
		p.SetText(lockedAtKey, "")
	}
	return nil
}
