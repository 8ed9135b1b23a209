package client

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// decodeRecording decodes, in small chunks, the stream of scenario that was recorded from the client c with a scripted
// model.
func decodeRecording(t *testing.T, c Client, scenario string) (stream *Stream, calls []ToolCall) {
	raw, err := os.ReadFile(filepath.Join("testdata", "streams", c.Name+"_"+scenario+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	stream = c.Headless.NewStream()
	stream.OnToolCall = func(call ToolCall) { calls = append(calls, call) }
	stream.OnText = func(text string) {
		if strings.Contains(text, "{") {
			t.Errorf("raw JSON as text: %s", text)
		}
	}
	for chunk := range slices.Chunk(raw, 100) {
		_, _ = stream.Write(chunk)
	}
	stream.Close()
	return stream, calls
}

func TestRecordedStreamsAreDecoded(t *testing.T) {
	for _, c := range List() {
		if c.Headless == nil {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			successStream, calls := decodeRecording(t, c, "success")
			if successStream.FinalText != "Wrote one.txt.\nSTATUS: done" || successStream.Error != "" || successStream.DeniedWrites != nil || successStream.WriteCount == 0 {
				t.Errorf("success: %+v", successStream)
			}
			if len(calls) != 2 || !strings.HasSuffix(calls[0].Target, "one.txt") || calls[1].Target != "sh check.sh" {
				t.Errorf("tool calls: %+v", calls)
			}
			resumedStream, _ := decodeRecording(t, c, "resume")
			if !c.Headless.HasCumulativeUsage {
				resumedStream.Usage.InputTokens += successStream.Usage.InputTokens
			}
			if resumedStream.SessionID == "" || resumedStream.SessionID != successStream.SessionID || successStream.Usage.OutputTokens != 150 || resumedStream.Usage.InputTokens != 4000 {
				t.Errorf("resume: %+v after %+v", resumedStream, successStream)
			}
			if deniedStream, _ := decodeRecording(t, c, "denied"); len(deniedStream.DeniedWrites) != 1 || deniedStream.WriteCount != 1 || deniedStream.IsLimited {
				t.Errorf("denied: %+v", deniedStream)
			}
			if limitedStream, _ := decodeRecording(t, c, "limit"); !limitedStream.IsLimited || limitedStream.Error == "" {
				t.Errorf("limit: %+v", limitedStream)
			}
		})
	}
}

func TestUsageLimitIsDetectedOnlyInClientError(t *testing.T) {
	const rateLimitEvent = `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1800000000}}`
	for _, isError := range []bool{false, true} {
		stream := newClaude().Headless.NewStream()
		stream.OnText = func(string) {}
		_, _ = fmt.Fprintf(stream, "%s\n"+`{"type":"result","is_error":%v,"result":"usage limit"}`, rateLimitEvent, isError)
		stream.Close()
		if stream.IsLimited != isError || stream.ResetTime.Unix() != 1800000000 {
			t.Errorf("is_error %v: %+v", isError, stream)
		}
	}
}

func TestParseResetTime(t *testing.T) {
	now := time.Date(2027, time.January, 7, 20, 0, 0, 0, time.UTC)
	for message, expected := range map[string]time.Time{
		"try again at 9:50 PM.":               now.Add(111 * time.Minute),
		"try again at Jan 8th, 2027 8:00 AM.": now.Add(12*time.Hour + time.Minute),
		"Your quota will reset after 1h2m3s.": now.Add(time.Hour + 2*time.Minute + 3*time.Second),
		"Quota exceeded":                      {},
	} {
		if got := parseResetTime(message, now); !got.Equal(expected) {
			t.Errorf("%q: %v", message, got)
		}
	}
}

func TestBuildArgsAddsOnlyMissingFlags(t *testing.T) {
	for command, expected := range map[string]string{
		"/bin/claude":                      "-p --permission-mode acceptEdits --output-format stream-json --verbose --resume S --allowedTools Bash(make)",
		"claude -p --permission-mode=plan": "-p --permission-mode=plan --output-format stream-json --verbose --resume S --allowedTools Bash(make)",
		"codex -m big":                     "exec -m big --sandbox workspace-write --json resume S -",
		"codex exec -s read-only":          "exec -s read-only --json resume S -",
		"gemini -y":                        "--output-format stream-json --resume S -y",
		"qwen":                             "--approval-mode auto-edit --output-format stream-json --resume S",
		"opencode run":                     "run --format json --session S",
	} {
		args := strings.Fields(command)
		c, _ := FindHeadless(args[0])
		if got := strings.Join(c.Headless.BuildArgs(args[1:], Invocation{SessionID: "S", AllowedCommand: "make"}), " "); got != expected {
			t.Errorf("%s: %s", command, got)
		}
	}
}

func TestGeminiWorktreeInheritsTrustFromCheckout(t *testing.T) {
	home := t.TempDir()
	path := filepath.Join(home, "trusted.json")
	t.Setenv("GEMINI_CLI_HOME", home)
	t.Setenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH", path)
	t.Setenv(geminiTrustEnvVar, "")
	rules := fmt.Appendf(nil, `{%q: "TRUST_FOLDER", %q: "DO_NOT_TRUST"}`, filepath.Join(home, "src"), filepath.Join(home, "src", "clone"))
	if err := os.WriteFile(path, rules, 0o600); err != nil {
		t.Fatal(err)
	}
	for dir, isTrusted := range map[string]bool{"src": true, "src/shop": true, "src/clone/lib": false, "src2": false} {
		if _, err := newGemini().Headless.GetWorktreeEnv(filepath.Join(home, dir)); (err == nil) != isTrusted {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
