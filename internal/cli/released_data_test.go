package cli_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"taskboard/internal/statedir"

	"github.com/rogpeppe/go-internal/testscript"
)

// The fixture was written by the first release. Its history is copied to the path that release used.
func TestVersion1DataLoadsCompletely(t *testing.T) {
	t.Parallel()
	fixtureDir := filepath.Join("..", "..", "testdata", "v1-session")
	testscript.Run(t, testscript.Params{
		Dir: fixtureDir,
		Setup: func(env *testscript.Env) error {
			homeDir := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, buildIsolatedEnv(homeDir)...)
			tasksDir := filepath.Join(env.WorkDir, "shop", ".tasks")
			sum := sha256.Sum256([]byte(tasksDir))
			historyDir := filepath.Join(homeDir, "state", "taskboard", fmt.Sprintf("%x", sum[:10]))
			env.Setenv("FORMER", historyDir)
			savedLog, err := os.ReadFile(filepath.Join(fixtureDir, "saved.jsonl"))
			return errors.Join(err,
				os.WriteFile(filepath.Join(env.WorkDir, "saved.jsonl"), savedLog, 0o666),
				os.CopyFS(tasksDir, os.DirFS(filepath.Join(fixtureDir, "tasks"))),
				os.CopyFS(historyDir, os.DirFS(filepath.Join(fixtureDir, "history"))))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": assertExitStatus},
	})
}

// The fixture was written by the second release. It has appended lines, a queued message and notes of every kind.
func TestVersion2DataLoadsCompletely(t *testing.T) {
	t.Parallel()
	fixtureDir := filepath.Join("..", "..", "testdata", "v2-session")
	testscript.Run(t, testscript.Params{
		Dir: fixtureDir,
		Setup: func(env *testscript.Env) error {
			homeDir := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, buildIsolatedEnv(homeDir)...)
			tasksDir := filepath.Join(env.WorkDir, "shop", ".tasks")
			savedList, err := os.ReadFile(filepath.Join(fixtureDir, "list.json"))
			err = errors.Join(err,
				os.WriteFile(filepath.Join(env.WorkDir, "list.json"), savedList, 0o666),
				os.CopyFS(tasksDir, os.DirFS(filepath.Join(fixtureDir, "tasks"))))
			historyDir := statedir.Open(filepath.Join(homeDir, "state", "taskboard"), tasksDir, "").Join()
			return errors.Join(err, os.CopyFS(historyDir, os.DirFS(filepath.Join(fixtureDir, "history"))))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": assertExitStatus},
	})
}
