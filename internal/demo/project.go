package demo

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/worktree"
	"taskboard/model"
	"taskboard/store/format"
)

// The ids of the plan's tasks, in the order of i18n.ListDemoTasks.
const (
	schemaTaskID   model.ID = "1"
	contractTaskID model.ID = "2"
	totalsTaskID   model.ID = "3"
	catalogTaskID  model.ID = "4"
	paymentsTaskID model.ID = "5"
	cartPageTaskID model.ID = "6"
	checkoutTaskID model.ID = "7"
)

func buildPlan(language i18n.Language) (plan model.Import) {
	blockersByID := map[model.ID][]model.ID{
		totalsTaskID:   {schemaTaskID},
		catalogTaskID:  {contractTaskID},
		paymentsTaskID: {totalsTaskID},
		cartPageTaskID: {totalsTaskID, catalogTaskID},
		checkoutTaskID: {paymentsTaskID, cartPageTaskID},
	}
	for index, task := range i18n.ListDemoTasks() {
		key := strconv.Itoa(index + 1)
		plan = append(plan, model.ImportItem{Key: key, Create: model.Create{
			Subject: task.Subject.Localize(language), Description: task.Description.Localize(language), BlockedBy: blockersByID[model.ID(key)],
		}})
	}
	return plan
}

// getResult returns the result of the task id, or "" for a task that the user has added.
func getResult(id model.ID, language i18n.Language) string {
	for index, task := range i18n.ListDemoTasks() {
		if id == model.ID(strconv.Itoa(index+1)) {
			return task.Result.Localize(language)
		}
	}
	return ""
}

const (
	verifyScriptName = "check-secrets.sh"
	// verifyScriptFormat has two format arguments: a delay in seconds, which keeps the verification stage visible, and
	// the error message for a match.
	verifyScriptFormat = `#!/bin/sh
sleep %.3f
match=$(git grep -n 'secret[-]key' | cut -d: -f1,2)
[ -z "$match" ] || { echo "$match: %s"; exit 1; }
`
	verifyDuration = time.Second
)

// getVerifyCommand returns the shell command that runs the verify script. On Windows it uses a git alias, because sh is
// not on PATH.
func getVerifyCommand() string {
	if runtime.GOOS == "windows" {
		return "git check-secrets"
	}
	return "sh " + verifyScriptName
}

// createRepository creates the project's git repository with one commit.
func (d *Demo) createRepository(ctx context.Context) error {
	errGitRequired := i18n.ErrDemoRequiresGit(worktree.MinGitVersion).Err()
	if _, err := exec.LookPath("git"); err != nil {
		return errGitRequired
	}
	for path, contents := range map[string]string{
		".gitignore":     format.TaskDirName + "/\n",
		verifyScriptName: fmt.Sprintf(verifyScriptFormat, d.scaleDelay(verifyDuration).Seconds(), i18n.DemoSecretFound.Localize(d.Language)),
		paymentsPath:     initialPaymentsSource,
	} {
		if err := writeFile(filepath.Join(d.projectDir, path), contents); err != nil {
			return err
		}
	}
	client := git.Client{Dir: d.projectDir}
	for _, args := range [][]string{
		{"init", "--template="},
		{"symbolic-ref", "HEAD", "refs/heads/main"},
		{"config", "user.name", "taskboard demo"},
		{"config", "user.email", "demo@example.invalid"},
		// These two settings default to files in the user's home directory, regardless of GIT_CONFIG_GLOBAL.
		{"config", "core.excludesFile", ""},
		{"config", "core.attributesFile", ""},
		{"config", "maintenance.auto", "false"}, // maintenance starts a background process that could outlive the temporary directory
		{"config", "alias.check-secrets", "!sh " + verifyScriptName},
		{"add", "."},
		{"commit", "--message", "Start the shop"},
	} {
		if _, err := client.Run(ctx, args...); err != nil {
			return err
		}
	}
	if !worktree.IsGitSupported(ctx, d.projectDir) {
		return cmp.Or(ctx.Err(), errGitRequired)
	}
	return nil
}

func writeFile(path, contents string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(contents), 0o600)
}
