package client

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
)

func newGemini() Client {
	return Client{
		Name:     "gemini",
		Title:    "Gemini CLI",
		Program:  "gemini",
		Headless: newGeminiHeadless(),
		Settings: Settings{
			ServerFiles:               []string{".gemini/settings.json"},
			ServersKey:                "mcpServers",
			ApprovalKey:               "trust",
			ApprovalValue:             "true",
			InstructionFiles:          []string{"GEMINI.md"},
			HasInstructionFileSetting: true,
			ShowsServerInstructions:   true,
			NextStep:                  i18n.NextStepTrustProject("Gemini CLI"),
		},
		Hooks: &Hooks{
			File:    ".gemini/settings.json",
			Timeout: 5000,
			Events: []Subscription{
				{Name: "SessionStart", Kind: SessionStarted},
				{Name: "BeforeAgent", Kind: PromptSubmitted},
				{Name: "BeforeTool", Kind: ToolStarted},
				{Name: "AfterTool", Kind: ToolFinished},
				{Name: "Notification"},
				// With the trigger "auto", the event precedes every model request, even if no compaction occurs.
				{Name: "PreCompress", Kind: Compacted, Matcher: "manual"},
				{Name: "AfterAgent", Kind: TurnEnding},
				{Name: "SessionEnd", Kind: SessionEnded},
			},
			SessionIDVariable: "GEMINI_CLI_IN_SHELL",
			FindOwnTaskDir:    findGeminiTrackerDir,
			StartOwnTaskHint:  "tracker_update_task",
			mcpToolPrefix:     "mcp_taskboard_",
			tools: []toolClass{
				{WriteTool, []string{"write_file", "replace"}},
				{CommandTool, []string{"run_shell_command"}},
				{OwnTaskTool, []string{"tracker_update_task"}},
				{TodoTool, []string{"write_todos"}},
				{QuestionTool, []string{"ask_user"}},
				{UnmarkedSubagentTool, []string{"invoke_agent"}},
			},
			deniesWithDecision: true,
			adjustEvent:        adjustGeminiEvent,
		},
	}
}

func adjustGeminiEvent(event *Event, wire *wireEvent) {
	switch {
	case wire.NotificationType == "ToolPermission":
		event.Kind = PermissionRequested
	case event.Kind == SessionCleared, event.Kind == SessionResumed:
		event.AcceptsContext = false // the client discards the context of these events
	case event.Kind == ToolFinished:
		// The client discards the context of a call that failed.
		response, _ := unmarshalLeniently[struct {
			Error jsontext.Value `json:"error"`
		}](wire.ToolResponse)
		event.AcceptsContext = response.Error.Kind() != '{'
	}
}

// findGeminiTrackerDir returns the tracker directory, which is a sibling of the session's plans directory.
func findGeminiTrackerDir(sessionID string) string {
	sessionDir := filepath.Dir(os.Getenv("GEMINI_PLANS_DIR"))
	if !filepath.IsAbs(sessionDir) {
		return ""
	}
	return filepath.Join(filepath.Dir(sessionDir), filepath.Base(sessionID), "tracker")
}

func newGeminiHeadless() *Headless {
	return &Headless{
		BuildArgs: func(args []string, invocation Invocation) []string {
			return slices.Concat(
				buildDefaultFlag(args, "--approval-mode auto_edit", "--yolo", "-y"),
				buildDefaultFlag(args, "--output-format stream-json", "-o"),
				buildOptionalFlag("--resume", invocation.SessionID),
				args)
		},
		ProjectPaths: []string{
			".gemini/settings.json", ".gemini/.env", ".gemini/policies", ".gemini/agents", ".gemini/commands", ".gemini/skills",
			".geminiignore", "GEMINI.md", sharedInstructionFile,
		},
		GetWorktreeEnv: func(checkoutDir string) ([]string, error) {
			if !isTrustedByGemini(checkoutDir) {
				return nil, i18n.ErrGeminiDirectoryUntrusted(checkoutDir).Err()
			}
			return []string{geminiTrustEnvVar + "=true"}, nil
		},
		decodeEvent: decodeGeminiStream,
	}
}

// geminiTrustEnvVar makes Gemini CLI trust its working directory. Unlike --skip-trust, it loads the project's settings.
const geminiTrustEnvVar = "GEMINI_CLI_TRUST_WORKSPACE"

// isTrustedByGemini reports whether dir is trusted in Gemini CLI's settings. The rule with the longest matching path
// takes precedence.
func isTrustedByGemini(dir string) bool {
	if value := os.Getenv(geminiTrustEnvVar); value != "" {
		return value == "true"
	}
	home, _ := os.UserHomeDir()
	settingsDir := filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini")
	raw, _ := os.ReadFile(filepath.Join(settingsDir, "settings.json"))
	settings, _ := unmarshalLeniently[map[string]map[string]map[string]*bool](raw)
	if isEnabled := settings["security"]["folderTrust"]["enabled"]; isEnabled != nil && !*isEnabled {
		return true
	}
	raw, _ = os.ReadFile(cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(settingsDir, "trustedFolders.json")))
	levelByPath, _ := unmarshalLeniently[map[string]string](raw)
	isTrusted, longestLength := false, -1
	for path, level := range levelByPath {
		trustedDir := path
		if level == "TRUST_PARENT" {
			trustedDir = filepath.Dir(path)
		}
		relativePath, err := filepath.Rel(safefile.ResolveSymlinks(trustedDir), safefile.ResolveSymlinks(dir))
		if err == nil && filepath.IsLocal(relativePath) && len(path) > longestLength {
			isTrusted, longestLength = level == "TRUST_FOLDER" || level == "TRUST_PARENT", len(path)
		}
	}
	return isTrusted
}

// geminiStreamEvent is a line of Gemini CLI's stream-json output.
type geminiStreamEvent struct {
	Type       string        `json:"type"`
	SessionID  string        `json:"session_id"`
	Role       string        `json:"role"`
	Content    string        `json:"content"`
	ToolID     string        `json:"tool_id"`
	ToolName   string        `json:"tool_name"`
	Parameters toolArguments `json:"parameters"`
	Status     string        `json:"status"`
	Stats      tokenCount    `json:"stats"`
	Error      struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"error"`
}

func decodeGeminiStream(s *Stream, line []byte) {
	event, _ := unmarshalLeniently[geminiStreamEvent](line)
	s.SessionID = cmp.Or(event.SessionID, s.SessionID)
	switch {
	case event.Type == "message" && event.Role == "assistant":
		s.pendingText.WriteString(event.Content)
	case event.Type == "tool_use":
		s.addToolCall(event.ToolID, event.ToolName, event.Parameters)
	case event.Error.Type == "tool_not_registered", event.Error.Type == "policy_violation":
		s.recordDenial(event.ToolID)
	case event.Type == "tool_result":
		s.recordCallError(event.ToolID, event.Error.Message)
	case event.Type == "result":
		s.Usage = Usage{InputTokens: event.Stats.Input, OutputTokens: event.Stats.Output}
		if event.Status == "error" {
			s.recordError(event.Error.Message, 0)
		}
	}
}
