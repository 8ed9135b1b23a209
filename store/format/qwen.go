package format

import (
	"cmp"
	"strings"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Qwen is the format of Qwen Code's team lists: Claude Code's files with different rules.
var Qwen = registerFormat(&Format{
	Name:             "qwen",
	Example:          i18n.ExampleQwen,
	menuOrder:        5,
	rank:             130,
	Program:          "Qwen Code",
	matchesDir:       qwenConfigDir.isListDir,
	baseFormat:       List,
	findProjectPlans: qwenConfigDir.findTeamLists,
	findGlobalPlans:  qwenConfigDir.findAllLists,
	normalizeOwner:   normalizeQwenName,
	teamStyle:        QwenRoster,
	rules:            model.Rules{RemovesCompletedBlockers: true},
	lock:             mkdirLock{locksDirectory: true, staleTimeout: 5 * time.Second},
	newID:            allocateListID,
	beforeDelete:     raiseHighWaterMark,
	fileNamePattern:  "*.json",
	conventions: taskfile.Conventions{
		Template:       listTemplate,
		HasFixedSchema: true,
	},
})

var qwenConfigDir = configDir{envVar: "QWEN_HOME", name: ".qwen"}

// normalizeQwenName converts input to a Qwen teammate name. An input with no ASCII letter or digit, such as a Chinese
// name, cannot be a teammate's and is returned unchanged.
func normalizeQwenName(input string) string {
	name, _, _ := strings.Cut(strings.ToLower(input), "@")
	parts := strings.FieldsFunc(name, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	return cmp.Or(strings.Join(parts, "-"), input)
}
