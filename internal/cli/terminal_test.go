//go:build unix

package cli_test

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

func (p *testProject) startInPTY(cmd *exec.Cmd) *os.File {
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 100, Rows: 30})
	p.requireNoError(err)
	p.Cleanup(func() { terminal.Close() })
	return terminal
}

func TestListColourRespectsNoColorAndTerm(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "in_progress"))
	for env, expected := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		cmd := p.newCmd("list")
		cmd.Env = append(cmd.Env, env)
		out, _ := io.ReadAll(p.startInPTY(cmd)) // reading a closed PTY returns an error, not EOF
		p.requireNoError(cmd.Wait())
		if !strings.Contains(string(out), "[>] 1 Step 1") || strings.Contains(string(out), "\x1b[") != expected {
			t.Errorf("with %s: %q", env, out)
		}
	}
}

func TestClosedStdoutPipePrintsNoError(t *testing.T) {
	p := newTestProject(t)
	p.mustRun("add", "Schema")
	for _, args := range [][]string{{"list"}, {"list", "--json"}, {"graph"}, {"log", "--follow"}, {"--help"}} {
		reader, writer, err := os.Pipe()
		p.requireNoError(err)
		p.requireNoError(reader.Close())
		var stderr strings.Builder
		cmd := p.newCmd(args...)
		cmd.Stdout, cmd.Stderr = writer, &stderr
		_ = cmd.Run() // SIGPIPE terminates it, like other Unix filters
		p.requireNoError(writer.Close())
		if stderr.Len() > 0 || cmd.ProcessState == nil {
			t.Errorf("%q: %s", args, &stderr)
		}
	}
}

func TestDemoRemovesTempDirOnQuitAndSignals(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"q": 0, "interrupt": syscall.SIGINT, "terminate": syscall.SIGTERM, "hang-up": syscall.SIGHUP} {
		t.Run(name, func(t *testing.T) {
			p := newTestProject(t)
			tempDir := t.TempDir()
			cmd := p.newCmd("demo", "--speed", "20")
			cmd.Env = append(cmd.Env, "TMPDIR="+tempDir)
			terminal := p.startInPTY(cmd)
			go func() { _, _ = io.Copy(io.Discard, terminal) }()
			p.waitUntil("the demo's history", func() bool {
				matches, _ := filepath.Glob(filepath.Join(tempDir, "*", "state", "*", "events.jsonl"))
				return len(matches) > 0
			})
			if signal != 0 {
				p.requireNoError(cmd.Process.Signal(signal))
			} else {
				_, err := terminal.WriteString(name)
				p.requireNoError(err)
			}
			if err := cmd.Wait(); signal == 0 && err != nil {
				t.Error(err)
			}
			for _, dir := range []string{tempDir, p.homeDir, p.tasksDir} {
				if entries, _ := os.ReadDir(dir); len(entries) > 0 {
					t.Errorf("unexpected entries in %s: %v", dir, entries)
				}
			}
		})
	}
}

func TestTerminalOutputIsLocalizedExceptJSON(t *testing.T) {
	p := newTestProject(t)
	p.writeTaskFile("task_1.json", formatNumberedTask(1, "pending"))
	p.writeTaskFile("task_2.json", formatNumberedTask(2, "pending", "1"))
	p.mustRun("assign", "1", "dana")
	for args, expected := range map[string]string{
		"list":       "2 Step 2（等待 1）",
		"show 2":     "文件：task_2.json",
		"graph":      "[关键路径]",
		"log --json": "assigned to dana",
	} {
		cmd := p.newCmd(strings.Fields(args)...)
		cmd.Env = append(cmd.Env, "LC_ALL=zh_CN.UTF-8")
		out, _ := io.ReadAll(p.startInPTY(cmd))
		p.requireNoError(cmd.Wait())
		if !strings.Contains(string(out), expected) {
			t.Errorf("%s printed %q", args, out)
		}
	}
}

func TestFirstAddPromptsForFormatOnTerminal(t *testing.T) {
	for name, tc := range map[string]struct{ markerDir, input, filePattern string }{
		"default choice":            {input: "\n", filePattern: "task_[0-9]*.json"},
		"retry after invalid input": {input: "9\ntimestamp\n", filePattern: "task_*_????.json"},
		"detected formats first":    {markerDir: ".mailboxes", input: "2\n", filePattern: "task_*_????.json"},
		"EOF":                       {input: "\x04"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newTestProject(t)
			p.requireNoError(os.MkdirAll(filepath.Join(p.rootDir, tc.markerDir), 0o777))
			cmd := p.newCmd("add", "Schema")
			terminal := p.startInPTY(cmd)
			_, err := terminal.WriteString(tc.input)
			p.requireNoError(err)
			out, _ := io.ReadAll(terminal)
			status := getExitStatus(cmd.Wait())
			createdFiles, _ := filepath.Glob(filepath.Join(p.tasksDir, cmp.Or(tc.filePattern, "*")))
			if !strings.Contains(string(out), "name task files?") || (tc.filePattern == "") != (status == 1) || len(createdFiles) != 1-status {
				t.Fatalf("status %d, created %q, and printed %s", status, createdFiles, out)
			}
			if status != 0 {
				return
			}
			cmd = p.newCmd("add", "API")
			out, _ = io.ReadAll(p.startInPTY(cmd))
			p.requireNoError(cmd.Wait())
			if strings.Contains(string(out), "?") {
				t.Errorf("prompted again: %s", out)
			}
		})
	}
}
