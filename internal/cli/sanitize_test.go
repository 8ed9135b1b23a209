package cli_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
)

const unsafeText = "x\x1b]0;title\a\x1b[2J\u009b31m\x7f\u202e\u2066\u2028\r\nFORGED\ty"

func isTerminalControl(r rune) bool {
	return r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028')
}

func TestCommandsSanitizeControlCharacters(t *testing.T) {
	p := newTestProject(t)
	quoted, err := json.Marshal(unsafeText)
	p.requireNoError(err)
	writeTask := func(name, fields string) {
		p.writeTaskFile(name, strings.ReplaceAll("{"+fields+"}", "H", string(quoted)))
	}
	writeTask("task_1.json", `"id": 1, "subject": H, "description": H, "status": "in_progress", "owner": H, "blockedBy": [], "activeForm": H, H: H`)
	writeTask("task_2.json", `"id": 2, "subject": H, "description": "", "status": H, "owner": "", "blockedBy": [1, H], "blocks": [H]`)
	writeTask("task_3.json", `"id": H, "subject": H, "description": "", "status": "pending", "owner": "", "blockedBy": []`)
	writeTask("task_4.json", `"id": 4, "subject": H, "description": "", "status": "pending", "owner": "", "blockedBy": []`)
	if runtime.GOOS != "windows" {
		p.writeTaskFile("task_9"+unsafeText+".json", "]")
		p.requireNoError(os.WriteFile(filepath.Join(p.rootDir, unsafeText), []byte(unsafeText), 0o666))
	}
	if got := p.listTasks()[0]; got.Subject != unsafeText || got.Owner != unsafeText {
		t.Errorf("the text does not round-trip through JSON: %+v", got)
	}

	const success, failure, usageError, noResult = 0, 1, 2, 3
	for _, tc := range []struct {
		status int
		args   string
	}{
		{success, ""}, {success, "list"}, {success, "list --json"}, {success, "list --status H"}, {success, "list --dir ./H/../.tasks"},
		{success, "show 1"}, {success, "show 2"}, {success, "show H"}, {success, "show 1 --json"}, {failure, "show HH"},
		{success, "graph"}, {success, "graph --format dot"}, {success, "graph --format mermaid"}, {failure, "doctor"}, {failure, "doctor --json"},
		{noResult, "wait H --timeout 1ms"}, {failure, "done 1 --as bo"}, {failure, "start 2"}, {noResult, "claim 1 --as bo"},
		{success, "claim H --as H"}, {success, "claim 4 --as H --json"}, {success, "release --owner H"}, {success, "assign 1 H"},
		{success, "add H --description H --owner H"}, {success, "edit 1 --subject HH"}, {success, "note 1 H --as H"},
		{success, "block 4 H"}, {failure, "block H 4"}, {success, "unblock 4 H"}, {success, "done H"}, {success, "reopen H"}, {success, "start H"},
		{success, "rm 4"}, {success, "undo"}, {success, "rm 4"}, {success, "restore 4"}, {failure, "restore 4"}, {failure, "doctor --fix"},
		{success, "ask 4 H --as H"}, {success, "answer 4 H"}, {success, "ask 1 H --as H"}, {success, "list --json"}, {success, "team"}, {success, "team --json"}, {failure, "say H H"},
		{success, "hold 4"}, {success, "resume 4"}, {success, "fail 4 --reason H"}, {success, "show 4"}, {success, "done 4 --result H"}, {success, "show 4 --json"},
		{success, "log"}, {success, "log H"}, {success, "log --json"}, {failure, "replay H"},
		{usageError, "HH"}, {usageError, "list --H"}, {usageError, "list H"}, {usageError, "edit 1 --priority H"}, {usageError, "help H"},
		{success, "__complete show E"}, {success, "__complete assign 1 E"},
	} {
		args := strings.Fields(tc.args)
		for i, arg := range args {
			args[i] = strings.NewReplacer("H", unsafeText, "E", "").Replace(arg)
		}
		r := p.runCommand(args...)
		output := r.stdout + "\n" + r.stderr
		if strings.HasPrefix(tc.args, "__complete") {
			output = strings.ReplaceAll(output, "\t", " ") // a tab starts each description
		}
		if r.exitStatus != tc.status || !utf8.ValidString(output) || strings.ContainsFunc(output, isTerminalControl) || strings.Contains(output, "\nFORGED") {
			t.Errorf("%s: exit status %d, expected %d, with %q", tc.args, r.exitStatus, tc.status, output)
		}
	}
}
