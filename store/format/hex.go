package format

import (
	"os"
	"path/filepath"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Hex is learn-claude-code's format since August 2026.
var Hex = registerFormat(&Format{
	Name:      "hex",
	Example:   i18n.ExampleHex,
	menuOrder: 3,
	rank:      110,
	matchesFile: func(s fileSample) bool {
		hexID, hasPrefix := strings.CutPrefix(string(s.task.ID), "task_")
		return hasPrefix && isHex(hexID, 8) && s.HasStandardKeys()
	},
	markerFiles: []string{LockFileName},
	// The lock file is created by the first claim, so a mailbox directory alone also counts as a marker.
	hasMarkers:      func(dir string) bool { return hasHexLock(dir) || MailboxesCachedClaim.hasTeamDir(dir) },
	teamStyle:       MailboxesCachedClaim,
	lock:            fileLock(LockFileName),
	newID:           allocateHexID,
	fileNamePattern: "*.json",
	conventions: taskfile.Conventions{
		Template:   sixKeyTemplate,
		EmptyOwner: "null",
	},
})

// hasHexLock reports whether dir has the hex format's empty .lock file, as opposed to a list format's lock or a
// non-empty one.
func hasHexLock(dir string) bool {
	info, err := os.Lstat(filepath.Join(dir, LockFileName))
	return err == nil && info.Mode().IsRegular() && info.Size() == 0 && filepath.Base(dir) == TaskDirName && !pathExists(dir, highWaterMarkFileName)
}

func allocateHexID(allocator *IDAllocator) (model.ID, model.Message) {
	return allocator.findAvailableID(func() string { return "task_" + allocator.generateHex(8) }), model.Message{}
}
