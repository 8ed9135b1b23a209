//go:build unix

package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"taskboard/store"
	"taskboard/store/locate"
)

func TestBoardFollowsClaudeSessionAcrossClear(t *testing.T) {
	configDir := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", configDir)
	project, err := filepath.EvalSymlinks(t.TempDir())
	panicOnError(err)
	t.Chdir(project)
	writeConfigFile := func(name, contents string) {
		path := filepath.Join(configDir, name)
		panicOnError(os.MkdirAll(filepath.Dir(path), 0o755))
		panicOnError(os.WriteFile(path, []byte(contents), 0o644))
	}
	startSession := func(id, subject string) {
		writeConfigFile("tasks/"+id+"/1.json", fmt.Sprintf(`{"id":"1","subject":%q,"description":"","status":"pending","blocks":[],"blockedBy":[]}`, subject))
		writeConfigFile(fmt.Sprint("sessions/", os.Getpid(), ".json"), fmt.Sprintf(`{"pid":%d,"sessionId":%q,"cwd":%q}`, os.Getpid(), id, project))
	}
	location, err := locate.Find("")
	panicOnError(err)
	term := openTerminal(t, 120, 40, Options{Store: location.Open(store.Options{}), Follower: location.NewFollower()})
	startSession("first", "Write the schema")
	term.waitForText("Write the schema")
	startSession("second", "Deploy the shop")
	term.waitForText("Deploy the shop", "Switched to Claude Code")
}
