package format

import (
	"path/filepath"
	"strconv"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// List is the format of Claude Code's task lists.
var List = registerFormat(&Format{
	Name:        "list",
	Example:     i18n.ExampleClaudeList,
	menuOrder:   4,
	rank:        140,
	Program:     "Claude Code",
	matchesDir:  claudeConfigDir.isListDir,
	matchesFile: func(s fileSample) bool { return s.isListFile() && s.HasStandardKeys() },
	markerFiles: []string{highWaterMarkFileName},
	hasMarkers: func(dir string) bool {
		return pathExists(dir, highWaterMarkFileName) && !pathExists(dir, tombstonesFileName)
	},
	findProjectPlans: func(project string) []Location {
		return append(claudeConfigDir.resolveList(getTrimmedEnv(ClaudeListEnvVar)), claudeConfigDir.findTeamLists(project)...)
	},
	rules:           model.Rules{IgnoresHolds: true},
	findGlobalPlans: claudeConfigDir.findAllLists,
	lock:            mkdirLock{locksDirectory: true, staleTimeout: staleLockTimeout},
	teamStyle:       ClaudeRoster,
	newID:           allocateListID,
	beforeDelete:    raiseHighWaterMark,
	fileNamePattern: "*.json",
	conventions: taskfile.Conventions{
		Template:       listTemplate,
		HasFixedSchema: true,
	},
})

const listTemplate = `{
  "id": "",
  "subject": "",
  "description": "",
  "status": "pending",
  "blocks": [],
  "blockedBy": []
}`

// highWaterMarkFileName is the file that stores the highest deleted id.
const highWaterMarkFileName = ".highwatermark"

// ClaudeListEnvVar is the environment variable that names the list shared by Claude Code sessions.
const ClaudeListEnvVar = "CLAUDE_CODE_TASK_LIST_ID"

var claudeConfigDir = configDir{envVar: "CLAUDE_CONFIG_DIR", name: ".claude"}

// ClaudeTasksDir returns the directory that contains Claude Code's lists.
func ClaudeTasksDir() string { return claudeConfigDir.joinPath("tasks") }

// isListFile reports whether the file has a numeric name, a string id and a blocks key, as in a Claude Code list.
func (s fileSample) isListFile() bool {
	return s.task.HasBlocks && !s.HasNumericID() && isAllDigits(s.stem)
}

func readHighWaterMark(dir string) uint64 {
	raw, _ := safefile.ReadFile(dir, highWaterMarkFileName, taskfile.MaxSize)
	highWaterMark, _ := strconv.ParseUint(strings.TrimSpace(string(raw)), 10, 63)
	return highWaterMark
}

func raiseHighWaterMark(dir string, ids []model.ID) error {
	var maxNumber uint64
	for _, id := range ids {
		if number, err := strconv.ParseUint(string(id), 10, 63); err == nil {
			maxNumber = max(maxNumber, number)
		}
	}
	if maxNumber <= readHighWaterMark(dir) {
		return nil
	}
	if err := safefile.Overwrite(filepath.Join(dir, highWaterMarkFileName), strconv.AppendUint(nil, maxNumber, 10)); err != nil {
		return i18n.ErrWriteFailed(highWaterMarkFileName, safefile.UnwrapPathError(err)).Err()
	}
	return nil
}

// allocateListID returns the next sequential id. It cannot collide, because these agents scan the directory before
// creating each task.
func allocateListID(allocator *IDAllocator) (model.ID, model.Message) {
	return allocator.allocateAscendingID("", max(allocator.computeIDStats().maxNumber, readHighWaterMark(allocator.Dir))), model.Message{}
}
