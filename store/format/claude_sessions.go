package format

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/safefile"
)

// ClaudeSession is a Claude Code session. Its task list is named by its ID.
type ClaudeSession struct {
	ID         string `json:"sessionId"`
	WorkingDir string `json:"cwd"`
	// PID is the process ID, which is unchanged when /clear replaces the session.
	PID int `json:"pid"`
}

// LocateClaudeList returns the location of the list called name, which need not exist.
func LocateClaudeList(name string) Location {
	return Location{Format: List, Name: name, Dir: filepath.Join(ClaudeTasksDir(), name)}
}

// FindNamedClaudeLists returns the lists that project's settings or team rosters reference by name.
func FindNamedClaudeLists(project string) []Location {
	var name string
	for _, fileName := range []string{"settings.local.json", "settings.json"} {
		var settings struct {
			Env struct {
				ListName string `json:"CLAUDE_CODE_TASK_LIST_ID"`
			} `json:"env"`
		}
		readOptionalJSON(filepath.Join(project, ".claude", fileName), &settings)
		name = cmp.Or(name, strings.TrimSpace(settings.Env.ListName))
	}
	return List.assignFormat(append(claudeConfigDir.resolveList(name), claudeConfigDir.findTeamLists(project)...))
}

// ListRunningClaudeSessions returns the current session of each Claude Code process.
func ListRunningClaudeSessions() (sessions []ClaudeSession) {
	dir := claudeConfigDir.joinPath("sessions")
	names, _ := safefile.ReadNames(dir)
	for _, name := range names {
		var session ClaudeSession
		if stem := GetJSONStem(name); stem != "" && isAllDigits(stem) {
			readOptionalJSON(filepath.Join(dir, name), &session)
		}
		if session.ID != "" && session.ID == SanitizeListName(session.ID) && isProcessRunning(session.PID) {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

// isProcessRunning reports whether the process pid exists. The session file of a killed Claude Code process is not
// deleted.
func isProcessRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return pid > 0 && !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// ClaudeTranscript is the transcript of a session that has a task list.
type ClaudeTranscript struct{ SessionID, path string }

// computeProjectSlug returns the name, or for a long path the start of the name, of dir's transcript directory. Paths
// can share a slug: each character other than an ASCII letter or digit becomes a dash.
func computeProjectSlug(dir string) string {
	const maxSlugLength = 200
	slug := strings.ReplaceAll(SanitizeListName(dir), "_", "-")
	return slug[:min(len(slug), maxSlugLength)]
}

// ListClaudeTranscripts returns the transcripts, with a task list, of the sessions that may have run in or below dir.
// It reads only file names, so the caller must confirm each with ReadWorkingDir.
func ListClaudeTranscripts(dir string) (transcripts []ClaudeTranscript) {
	listNames, _ := safefile.ReadNames(ClaudeTasksDir())
	if len(listNames) == 0 {
		return nil
	}
	slices.Sort(listNames)
	root, slug := claudeConfigDir.joinPath("projects"), computeProjectSlug(dir)
	projectNames, _ := safefile.ReadNames(root)
	for _, projectName := range projectNames {
		if projectName != slug && !strings.HasPrefix(projectName, slug+"-") {
			continue
		}
		names, _ := safefile.ReadNames(filepath.Join(root, projectName))
		for _, name := range names {
			id, isTranscript := strings.CutSuffix(name, ".jsonl")
			if _, hasList := slices.BinarySearch(listNames, id); isTranscript && hasList {
				transcripts = append(transcripts, ClaudeTranscript{SessionID: id, path: filepath.Join(root, projectName, name)})
			}
		}
	}
	return transcripts
}

// ReadWorkingDir returns the directory in which the session started. If the transcript does not record one, it returns
// the ASCII path among candidates that has the transcript's slug, or "".
func (t ClaudeTranscript) ReadWorkingDir(candidates []string) string {
	const maxReadSize = 8 << 20
	if file, err := safefile.Open(t.path); err == nil {
		defer file.Close()
		decoder := jsontext.NewDecoder(io.LimitReader(file, maxReadSize), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		var record struct {
			WorkingDir string `json:"cwd"`
		}
		for json.UnmarshalDecode(decoder, &record) == nil {
			if record.WorkingDir != "" {
				return record.WorkingDir
			}
		}
	}
	for _, dir := range candidates {
		isASCII := !strings.ContainsFunc(dir, func(r rune) bool { return r > '~' })
		if isASCII && computeProjectSlug(dir) == filepath.Base(filepath.Dir(t.path)) {
			return dir
		}
	}
	return ""
}
