package format

import (
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Numbered is learn-claude-code's first format, and that of most tutorials and ports.
var Numbered = registerFormat(&Format{
	Name:      "numbered",
	Example:   i18n.ExampleNumbered,
	menuOrder: 1,
	rank:      100,
	matchesFile: func(s fileSample) bool {
		number, hasPrefix := strings.CutPrefix(s.stem, "task_")
		return s.HasNumericID() && hasPrefix && isAllDigits(number) && s.HasStandardBlockersKey()
	},
	hasMarkers:      func(dir string) bool { return RosterAndInbox.hasTeamDir(dir) && !hasHexLock(dir) },
	teamStyle:       RosterAndInbox,
	rules:           model.Rules{RemovesCompletedBlockers: true},
	newID:           func(allocator *IDAllocator) (model.ID, model.Message) { return allocator.allocateNonCollidingID("") },
	fileNamePattern: "task_*.json",
	conventions: taskfile.Conventions{
		Template:    numberedTemplate,
		EmptyOwner:  `""`,
		InfersStyle: true,
	},
})

const numberedTemplate = `{
  "id": 0,
  "subject": "",
  "description": "",
  "status": "pending",
  "blockedBy": [],
  "blocks": [],
  "owner": ""
}`
