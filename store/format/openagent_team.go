package format

import (
	"taskboard/internal/i18n"
)

// OpenAgentTeam is the format of oh-my-openagent's team mode. Its files resemble List's, but List's lock would block
// that program permanently.
var OpenAgentTeam = registerFormat(&Format{
	Name:            "openagent-team",
	Program:         "oh-my-openagent",
	rank:            30,
	matchesDir:      func(dir string) bool { return matchesPathSuffix(dir, ".omo/runtime/*/tasks") },
	matchesFile:     func(s fileSample) bool { return s.isListFile() && s.HasKeys("version", "createdAt", "updatedAt") },
	findGlobalPlans: func() []Location { return listSubdirectories(configDir{name: ".omo"}.joinPath("runtime"), "tasks") },
	readOnlyReason:  i18n.ErrOpenAgentTeamReadOnly,
})
