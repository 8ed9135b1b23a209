package format

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// OpenAgent is the format of oh-my-openagent's task lists. That program hides any task with an unknown key.
var OpenAgent = registerFormat(&Format{
	Name:        "openagent",
	Program:     "oh-my-openagent",
	rank:        60,
	matchesDir:  openCodeConfigDir.isListDir,
	matchesFile: func(s fileSample) bool { return strings.HasPrefix(s.stem, "T-") && s.HasKeys("threadID") },
	parseStemID: func(stem string) model.ID {
		if strings.HasPrefix(stem, "T-") && strings.Count(stem, "-") == 5 {
			return model.ID(stem)
		}
		return ""
	},
	findProjectPlans: func(project string) []Location {
		return openCodeConfigDir.resolveList(getTrimmedEnv("ULTRAWORK_TASK_LIST_ID"), getTrimmedEnv(ClaudeListEnvVar), filepath.Base(project))
	},
	findGlobalPlans: openCodeConfigDir.findAllLists,
	lock:            &exclusiveFileLock{staleTimeout: 30 * time.Second, buildContents: buildOpenAgentLockContents},
	newID:           allocateOpenAgentID,
	fileNamePattern: "*.json",
	conventions: taskfile.Conventions{
		Template:       openAgentTemplate,
		HasFixedSchema: true,
		StatusWords:    map[model.Status]string{model.Cancelled: "deleted"},
	},
})

const openAgentTemplate = `{
  "id": "",
  "subject": "",
  "description": "",
  "status": "pending",
  "blocks": [],
  "blockedBy": [],
  "threadID": "taskboard"
}`

var openCodeConfigDir = configDir{envVar: "OPENCODE_CONFIG_DIR", parentEnvVar: "XDG_CONFIG_HOME", parent: ".config", name: "opencode"}

func buildOpenAgentLockContents(now time.Time) []byte {
	return fmt.Appendf(nil, `{"id":%q,"timestamp":%d}`, generateUUID(generateRandomHex(8)), now.UnixMilli())
}

func allocateOpenAgentID(allocator *IDAllocator) (model.ID, model.Message) {
	return allocator.findAvailableID(func() string { return "T-" + generateUUID(allocator.generateHex(8)) }), model.Message{}
}

// generateUUID returns a version 4 UUID whose first group is prefix.
func generateUUID(prefix string) string {
	return prefix + "-" + generateRandomHex(4) + "-4" + generateRandomHex(3) + "-8" + generateRandomHex(3) + "-" + generateRandomHex(12)
}
