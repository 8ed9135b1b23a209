package format

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Timestamp is learn-claude-code's format of May to August 2026.
var Timestamp = registerFormat(&Format{
	Name:      "timestamp",
	Example:   i18n.ExampleTimestamp,
	menuOrder: 2,
	rank:      120,
	matchesFile: func(s fileSample) bool {
		idSuffix, hasPrefix := strings.CutPrefix(string(s.task.ID), "task_")
		timestamp, randomDigits, _ := strings.Cut(idSuffix, "_")
		return hasPrefix && isAllDigits(timestamp) && len(randomDigits) == 4 && isAllDigits(randomDigits) && s.HasStandardKeys()
	},
	hasMarkers:      func(dir string) bool { return Mailboxes.hasTeamDir(dir) && !hasHexLock(dir) },
	teamStyle:       Mailboxes,
	newID:           allocateTimestampID,
	fileNamePattern: "*.json",
	conventions: taskfile.Conventions{
		Template:   sixKeyTemplate,
		EmptyOwner: "null",
	},
})

const sixKeyTemplate = `{
  "id": "",
  "subject": "",
  "description": "",
  "status": "pending",
  "owner": null,
  "blockedBy": []
}`

func allocateTimestampID(allocator *IDAllocator) (model.ID, model.Message) {
	const idsPerSecond = 10_000
	if allocator.serial == 0 {
		allocator.serial = rand.IntN(max(1, idsPerSecond-allocator.ExpectedCount))
	}
	return allocator.findAvailableID(func() string {
		allocator.serial++
		return fmt.Sprintf("task_%d_%04d", allocator.Now.Unix()+int64(allocator.serial/idsPerSecond), allocator.serial%idsPerSecond)
	}), model.Message{}
}
