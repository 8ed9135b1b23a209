package format

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// OhMyClaudeCode and OhMyCodex are the team formats of two programs that use the same file schema.
var (
	OhMyClaudeCode = registerFormat(newOhMyTeamFormat("oh-my-claudecode", 10, ".omc", ""))
	OhMyCodex      = registerFormat(newOhMyTeamFormat("oh-my-codex", 20, ".omx", "OMX_TEAM_STATE_ROOT"))
)

func newOhMyTeamFormat(program string, rank int, dirName, rootEnvVar string) *Format {
	return &Format{
		Name:    program,
		Program: program,
		rank:    rank,
		matchesDir: func(dir string) bool {
			root := getTrimmedEnv(rootEnvVar)
			return matchesPathSuffix(dir, dirName+"/state/team/*/tasks") ||
				root != "" && matchesPathSuffix(dir, "team/*/tasks") && isSamePath(filepath.Join(dir, "..", "..", ".."), root)
		},
		matchesFile: func(s fileSample) bool {
			number, hasPrefix := strings.CutPrefix(s.stem, "task-")
			return hasPrefix && isAllDigits(number) && !s.HasNumericID() && s.HasKeys("subject", "created_at", "version")
		},
		findProjectPlans: func(project string) []Location {
			root := cmp.Or(getTrimmedEnv(rootEnvVar), filepath.Join(dirName, "state"))
			if !filepath.IsAbs(root) {
				root = filepath.Join(project, root)
			}
			return listSubdirectories(filepath.Join(root, "team"), "tasks")
		},
		afterRead:      adjustOhMyTeamTask,
		readOnlyReason: i18n.ErrLeasedPlanReadOnly(program),
	}
}

func adjustOhMyTeamTask(doc *taskfile.Document, t *model.Task) {
	dependsOn := doc.Get("depends_on")
	if legacyBlockedBy := doc.Get("blocked_by"); dependsOn.Kind() == '[' && legacyBlockedBy != nil && !bytes.Equal(legacyBlockedBy, dependsOn) && !doc.HasKeys("blockedBy") {
		t.BlockedBy = taskfile.ParseIDs(dependsOn) // depends_on overrides blocked_by
	}
	switch {
	case t.Status == model.Completed && taskfile.HasTrueFlag(doc.Get("metadata"), "permanentlyFailed"):
		t.Status = model.Failed
	case t.Status == model.Blocked:
		t.Status = model.Pending // workers determine readiness from the blockers alone
	}
	if t.Status == model.Pending && !taskfile.IsEmpty(doc.Get("claim")) {
		t.ExternalBlocker = model.ExternalBlocker{Key: "claim"}
	}
}
