package setup

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"
	"pgregory.net/rapid"

	"taskboard/internal/client"
)

type fileMap map[string]string

const instructionsBlock = "<!-- taskboard:start -->\n## Tasks\n\nPlan.\nWork.\n<!-- taskboard:end -->\n"

func createProjectDir(t *testing.T, initialFiles fileMap) string {
	dir := t.TempDir()
	for name, contents := range initialFiles {
		path := filepath.Join(dir, name)
		requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		requireNoError(t, os.WriteFile(path, []byte(contents), 0o600))
	}
	return dir
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readAllFiles(t *testing.T, dir string) fileMap {
	contentsByPath := fileMap{}
	requireNoError(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		raw, err := os.ReadFile(path)
		contentsByPath[filepath.ToSlash(path[len(dir)+1:])] = string(raw)
		return err
	}))
	return contentsByPath
}

func buildRequest(dir string, clientNames ...string) Request {
	request := Request{ProjectDir: dir, TaskDir: filepath.Join(dir, ".tasks"), Instructions: "Plan.\nWork."}
	for _, name := range clientNames {
		c, _ := client.Parse(name)
		request.Clients = append(request.Clients, c)
	}
	return request
}

func applyRequest(request Request) error {
	changes, err := PrepareChanges(request)
	for _, change := range changes {
		if err := change.Write(); err != nil {
			return err
		}
	}
	return err
}

func runSetup(dir string, clientNames ...string) error {
	return applyRequest(buildRequest(dir, clientNames...))
}

func runRemoval(dir string, clientNames ...string) error {
	request := buildRequest(dir, clientNames...)
	request.Remove = true
	return applyRequest(request)
}

const (
	releasedTable = "[mcp_servers.taskboard]\ncommand = \"taskboard\"\nargs = [\"mcp\"]\n"
	approvedTable = "[mcp_servers.taskboard]\ndefault_tools_approval_mode = \"approve\"\ncommand = \"taskboard\"\nargs = [\"mcp\"]\n"
)

func TestSetupIsIdempotentAndRemovalRestoresEveryByte(t *testing.T) {
	const entry = `"taskboard": { "command": "taskboard", "args": ["mcp"] }`
	const inlineEntry = `taskboard = { default_tools_approval_mode = "approve", command = "taskboard", args = ["mcp"] }`
	const quotedMarkers = "It starts at `" + blockStartMarker + "`.\n\nNever push.\n\n```\n" + instructionsBlock + "```\n\n> " + blockEndMarker + "\n"
	toCRLF := strings.NewReplacer("\n", "\r\n").Replace
	for name, tc := range map[string]struct {
		client                 string
		initialFiles, expected fileMap
	}{
		"new": {"claude", nil, fileMap{
			".mcp.json": "{\n  \"mcpServers\": {\n    \"taskboard\": {\n      \"command\": \"taskboard\",\n      \"args\": [\"mcp\"]\n    }\n  }\n}\n",
			"CLAUDE.md": "",
		}},
		"one line":         {"claude", fileMap{".mcp.json": `{"mcpServers":{"a":{}}}`}, fileMap{".mcp.json": `{"mcpServers":{"a":{}, ` + entry + `}}`}},
		"empty containers": {"claude", fileMap{".mcp.json": `{"mcpServers":{}}`, ".claude/settings.local.json": "{\n  \"permissions\": {\"allow\": []}\n}\n"}, fileMap{".mcp.json": `{"mcpServers":{` + entry + `}}`}},
		"other hooks":      {"qwen", fileMap{".qwen/settings.json": `{"hooks": {"Stop": [{"hooks": [{"command": "beep"}]}]}, "permissions": {"allow": ["a"]}}`}, nil},
		"a repeated key": {"claude",
			fileMap{".mcp.json": `{"mcpServers":{"taskboard":{}},"mcpServers":{"a":{}}}`},
			fileMap{".mcp.json": `{"mcpServers":{"taskboard":{}},"mcpServers":{"a":{}, ` + entry + `}}`}},
		"the user's own entry": {"gemini", fileMap{".gemini/settings.json": `{"mcpServers":{"taskboard":{"command":"tb"}}}`}, nil},
		"the user's own trust": {"gemini", fileMap{".gemini/settings.json": `{"mcpServers":{"taskboard":{"command":"taskboard","args":["mcp"],"trust":false}}}`}, nil},
		"tabs, comments, BOM and CRLF": {"vscode",
			fileMap{".vscode/mcp.json": toCRLF("\uFEFF{\n\t\"servers\": {\n\t\t\"a\": {} // 旧的 \n\t}\n} // end"), "AGENTS.md": toCRLF("\uFEFF# A\nB")},
			fileMap{
				".vscode/mcp.json": toCRLF("\uFEFF{\n\t\"servers\": {\n\t\t\"a\": {}, // 旧的 \n\t\t\"taskboard\": {\n\t\t\t\"type\": \"stdio\",\n" +
					"\t\t\t\"command\": \"taskboard\",\n\t\t\t\"args\": [\"mcp\", \"--dir\", \"${workspaceFolder}/.tasks\"]\n\t\t}\n\t}\n} // end"),
				"AGENTS.md": toCRLF("\uFEFF# A\nB\n\n" + strings.TrimSpace(instructionsBlock)),
			}},
		"OpenCode 2": {"opencode",
			fileMap{"opencode.jsonc": `{"mcp":{"servers":{"a":{},}}}`},
			fileMap{"opencode.jsonc": `{"mcp":{"servers":{"a":{}, "taskboard": { "type": "local", "command": ["taskboard", "mcp"] },}}}`, "opencode.json": ""}},
		"TOML": {"codex",
			fileMap{".codex/config.toml": "# mine\n[mcp_servers.a]\ncommand = '''\n[mcp_servers.taskboard]\n'''\n"},
			fileMap{".codex/config.toml": "# mine\n[mcp_servers.a]\ncommand = '''\n[mcp_servers.taskboard]\n'''\n\n" + approvedTable}},
		"dotted TOML":                            {"codex", fileMap{".codex/config.toml": "mcp_servers.a.command = 'a'"}, nil},
		"inline TOML":                            {"codex", fileMap{".codex/config.toml": "mcp_servers = { a = {} }\n"}, fileMap{".codex/config.toml": "mcp_servers = { " + inlineEntry + ", a = {} }\n"}},
		"empty inline TOML":                      {"codex", fileMap{".codex/config.toml": "mcp_servers = {}\n"}, fileMap{".codex/config.toml": "mcp_servers = { " + inlineEntry + "}\n"}},
		"quoted markers":                         {"claude", fileMap{"CLAUDE.md": quotedMarkers}, fileMap{"CLAUDE.md": quotedMarkers}},
		"quoted markers before the instructions": {"cursor", fileMap{"AGENTS.md": quotedMarkers}, fileMap{"AGENTS.md": quotedMarkers + "\n" + instructionsBlock}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := createProjectDir(t, tc.initialFiles)
			requireNoError(t, runSetup(dir, tc.client))
			got := readAllFiles(t, dir)
			for name, expected := range tc.expected {
				if got[name] != expected {
					t.Errorf("%s is\n%q, expected\n%q", name, got[name], expected)
				}
			}
			requireNoError(t, runSetup(dir, tc.client))
			if secondResult := readAllFiles(t, dir); !maps.Equal(secondResult, got) {
				t.Errorf("a second run changed the files to %q", secondResult)
			}
			requireNoError(t, runRemoval(dir, tc.client))
			if restoredFiles := readAllFiles(t, dir); !maps.Equal(restoredFiles, tc.initialFiles) {
				t.Errorf("the removal left %q", restoredFiles)
			}
		})
	}
}

func TestRemovalOfAllClientsLeavesNoDirectory(t *testing.T) {
	dir := t.TempDir()
	requireNoError(t, runSetup(dir, client.ListNames()...))
	requireNoError(t, runRemoval(dir, "codex", "cursor"))
	if readAllFiles(t, dir)["AGENTS.md"] != instructionsBlock {
		t.Error("the instructions that VS Code reads were removed")
	}
	requireNoError(t, runRemoval(dir, client.ListNames()...))
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("the removal left %v", entries)
	}
}

func TestSetupUpgradesReleasedFiles(t *testing.T) {
	dir := createProjectDir(t, fileMap{".codex/config.toml": releasedTable, "AGENTS.md": "A\n\n" + instructionsBlock})
	if incompleteClients := ListIncompleteClients(dir, filepath.Join(dir, ".tasks")); len(incompleteClients) != 1 || incompleteClients[0].Name != "codex" {
		t.Errorf("the incomplete clients are %v", incompleteClients)
	}
	requireNoError(t, runSetup(dir, "codex"))
	got := readAllFiles(t, dir)
	if got[".codex/config.toml"] != approvedTable || got["AGENTS.md"] != "A\n" || !strings.Contains(got[".codex/hooks.json"], `"taskboard hook codex 2>/dev/null || true"`) {
		t.Errorf("got %q", got)
	}
	if incompleteClients := ListIncompleteClients(dir, filepath.Join(dir, ".tasks")); len(incompleteClients) > 0 {
		t.Errorf("%s is still incomplete", incompleteClients[0].Name)
	}
}

func TestSetupWritesNoAbsolutePathForPlanInRepository(t *testing.T) {
	dir := createProjectDir(t, fileMap{".git/HEAD": ""})
	request := buildRequest(dir, client.ListNames()...)
	request.TaskDir = filepath.Join(dir, "my plans", "a")
	releasedEntry := `{"mcpServers": {"taskboard": {"command": "taskboard", "args": ["mcp", "--dir", ` + quoteString(request.TaskDir) + `]}}}`
	requireNoError(t, os.WriteFile(filepath.Join(dir, ".mcp.json"), []byte(releasedEntry), 0o600))
	requireNoError(t, applyRequest(request))
	got := readAllFiles(t, dir)
	for name, contents := range got {
		if strings.Contains(contents, filepath.Base(filepath.Dir(dir))) {
			t.Errorf("%s has an absolute path: %s", name, contents)
		}
	}
	if !strings.Contains(got[".claude/settings.local.json"], `hook claude --dir ':/my plans/a' `) || !strings.Contains(got[".cursor/mcp.json"], `${workspaceFolder}/my plans/a`) {
		t.Errorf("got %q", got)
	}
}

func TestHooksReceiveServerFlagsThatPrecedeTheCommand(t *testing.T) {
	dir := createProjectDir(t, fileMap{".mcp.json": `{"mcpServers": {"taskboard": {"command": "/opt/taskboard", "args": ["--dir", "plan", "mcp", "--no-history"]}}}`})
	requireNoError(t, runSetup(dir, "claude"))
	if got := readAllFiles(t, dir)[".claude/settings.local.json"]; !strings.Contains(got, "hook claude --dir plan --no-history ") {
		t.Errorf("got %q", got)
	}
}

func TestSetupErrorLeavesFilesUnchanged(t *testing.T) {
	for expectedError, tc := range map[string]struct {
		client       string
		initialFiles fileMap
	}{
		"invalid JSON (line 2":          {"claude", fileMap{".mcp.json": "{\n\"a\" 1}"}},
		"a JSON object":                 {"cursor", fileMap{".cursor/mcp.json": "[]"}},
		"is not an object":              {"gemini", fileMap{".gemini/settings.json": `{"mcpServers": []}`}},
		`"hooks.Stop" is not an array`:  {"claude", fileMap{".claude/settings.local.json": `{"hooks": {"Stop": {}}}`}},
		"invalid TOML (line 1":          {"codex", fileMap{".codex/config.toml": "[a"}},
		"invalid TOML":                  {"codex", fileMap{".codex/config.toml": "[[mcp_servers]]"}},
		"UTF-16":                        {"cursor", fileMap{"AGENTS.md": "\xff\xfeA\x00"}},
		"no matching " + blockEndMarker: {"codex", fileMap{"AGENTS.md": blockStartMarker + "\nMine."}},
		"not a regular file":            {"claude", fileMap{".mcp.json/a": ""}},
		"did not generate":              {"opencode", fileMap{".opencode/plugins/taskboard.js": "// mine"}},
		"larger than 1 MiB":             {"claude", fileMap{".mcp.json": strings.Repeat("[", maxFileSize+1)}},
	} {
		dir := createProjectDir(t, tc.initialFiles)
		if err := runSetup(dir, tc.client); err == nil || !strings.Contains(err.Error(), expectedError) {
			t.Errorf("got %v, expected %q", err, expectedError)
		}
		if !maps.Equal(readAllFiles(t, dir), tc.initialFiles) {
			t.Errorf("%s: files changed", expectedError)
		}
	}
}

func TestSetupPreservesInternalSymlinksAndRejectsExternal(t *testing.T) {
	dir := createProjectDir(t, fileMap{"CLAUDE.md": "A\n"})
	externalDir := t.TempDir()
	if err := os.Symlink("CLAUDE.md", filepath.Join(dir, "AGENTS.md")); err != nil || !pathExists(filepath.Join(dir, "AGENTS.md")) {
		t.Skip("symlinks are not supported")
	}
	requireNoError(t, os.Symlink(externalDir, filepath.Join(dir, ".cursor")))
	requireNoError(t, os.Symlink(filepath.Join(externalDir, "new"), filepath.Join(dir, ".gemini")))
	requireNoError(t, runSetup(dir, "vscode"))
	if got := readAllFiles(t, dir); got["CLAUDE.md"] != "A\n\n"+instructionsBlock || got["AGENTS.md"] != "" {
		t.Errorf("got %q", got)
	}
	if info, err := os.Stat(filepath.Join(dir, "AGENTS.md")); err != nil || info.Mode().Perm()&0o044 != 0 && os.PathSeparator == '/' {
		t.Errorf("the mode of a 0600 file changed to %v, %v", info.Mode(), err)
	}
	for _, name := range []string{"cursor", "gemini"} {
		if err := runSetup(dir, name); err == nil || len(readAllFiles(t, externalDir)) > 0 {
			t.Errorf("%s: %v, and the external directory contains %q", name, err, readAllFiles(t, externalDir))
		}
	}
}

func TestJSONEditsPreserveExistingText(t *testing.T) {
	separators := rapid.SampledFrom([]string{"", " ", "\n", "\r\n\t", " // }, \"x\n", "/* , */", "// 注\r\n  "})
	layouts := rapid.SampledFrom([]string{
		``, `{ }`, `{ "a" : 1 }`, `{ "a" : [ 1 , ] , }`, `{ "mcpServers" : { } }`,
		`{ "mcpServers" : { "a" : { } } , "b" : 2 }`, `{ "mcpServers" : { "a" : { } , } }`,
	})
	claude, _ := client.Parse("claude")
	rapid.Check(t, func(t *rapid.T) {
		text := separators.Draw(t, "gap")
		for token := range strings.FieldsSeq(layouts.Draw(t, "layout")) {
			text += token + separators.Draw(t, "gap")
		}
		document, err := parseJSON(text, "\n")
		file := jsonServerFile{document, claude.Settings}
		err = cmp.Or(err, file.addEntry([]string{`C:\a "b"`}))
		updatedText := file.text
		standardJSON, _ := hujson.Standardize([]byte(updatedText))
		var settings struct {
			Servers map[string]struct {
				Args []string `json:"args"`
			} `json:"mcpServers"`
		}
		if err != nil || json.Unmarshal(standardJSON, &settings) != nil || settings.Servers[client.ServerName].Args[1] != `C:\a "b"` {
			t.Fatalf("%q became %q: %v", text, updatedText, err)
		}
		remainingText := updatedText
		for _, r := range text {
			var isFound bool
			if _, remainingText, isFound = strings.Cut(remainingText, string(r)); !isFound {
				t.Fatalf("%q lost %q in %q", text, r, updatedText)
			}
		}
		// An object that has only whitespace is indistinguishable from one that setup created.
		if err := file.removeEntry(); err != nil || file.text != text && strings.Contains(text, `"a"`) {
			t.Fatalf("%q was restored as %q: %v", text, file.text, err)
		}
	})
}
