package format

import (
	"math"
	"strings"

	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Unknown is the fallback for files that match no other format. A new task uses the newest file as its template.
var Unknown = registerFormat(&Format{
	Name:            "unknown",
	rank:            math.MaxInt32,
	matchesFile:     func(fileSample) bool { return true },
	newID:           allocateIDWithNewestPrefix,
	fileNamePattern: "task_*.json",
	conventions: taskfile.Conventions{
		Template:        numberedTemplate,
		EmptyOwner:      `""`,
		InfersStyle:     true,
		IsUnknownFormat: true,
	},
})

func allocateIDWithNewestPrefix(allocator *IDAllocator) (model.ID, model.Message) {
	if newest := allocator.GetNewestTask(); newest != nil {
		if prefix, number := splitNumericSuffix(newest.ID); number > 0 && !strings.ContainsAny(prefix, `/\.:`) {
			return allocator.allocateNonCollidingID(prefix)
		}
	}
	return allocator.allocateNonCollidingID("")
}
