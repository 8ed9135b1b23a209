package journal

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"taskboard/internal/safefile"
	"taskboard/internal/statedir"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/format"
	"taskboard/store/internal/taskfile"
)

const (
	// maxMatchEvents is the number of most recent events that are compared with a directory's files.
	maxMatchEvents = 64
	// timestampTolerance allows for coarse file timestamps and for the delay between a write and its event.
	timestampTolerance = 2 * time.Second
)

// Dir returns the directory of this history's files. It changes if another project replaces the one at the task
// directory's path.
func (h *History) Dir() string {
	identity := statedir.GetIdentity(h.taskDir)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.dir == "" || identity != h.identity {
		h.identity = identity
		h.dir = h.resolveDir(identity)
	}
	return h.dir
}

// resolveDir returns the history directory for identity. If it has no events, the project's previous history under
// another key is moved there.
func (h *History) resolveDir(identity statedir.Identity) string {
	dir := filepath.Join(h.stateDir, identity.Key())
	if getLastWriteTime(dir).IsZero() {
		if previousDir := h.findPreviousHistory(identity); previousDir != "" && !moveHistory(previousDir, dir) {
			dir = previousDir
		}
	}
	saveIdentity(identity, dir)
	return dir
}

func moveHistory(from, to string) bool {
	if getLastWriteTime(to).IsZero() {
		for _, name := range []string{identityFileName, lockFileName, intentFileName, "."} {
			_ = os.Remove(filepath.Join(to, name))
		}
	}
	if os.Rename(from, to) == nil || !safefile.IsDir(from) { // another process may have moved it first
		return true
	}
	// The destination directory contains the state of a running process, so move the entries individually. Move the
	// event log last, because its presence marks the move as complete.
	names, _ := safefile.ReadNames(from)
	for _, name := range names {
		if name != eventsFileName && name != identityFileName {
			_ = os.Rename(filepath.Join(from, name), filepath.Join(to, name))
		}
	}
	if getLastWriteTime(to).IsZero() && os.Rename(filepath.Join(from, eventsFileName), filepath.Join(to, eventsFileName)) == nil {
		_ = os.RemoveAll(from)
	}
	return !getLastWriteTime(to).IsZero()
}

// getLastWriteTime returns the mtime of the event log, or zero if it has no events.
func getLastWriteTime(historyDir string) time.Time {
	if info, err := os.Stat(filepath.Join(historyDir, eventsFileName)); err == nil && info.Size() > 0 {
		return info.ModTime()
	}
	return time.Time{}
}

// orphanedHistory is a history that no project is known to be using.
type orphanedHistory struct {
	dir           string
	lastWriteTime time.Time
	// identity is nil for format version 1.
	identity *statedir.Identity
}

// listOrphans returns the orphaned histories, most recently written first.
func (h *History) listOrphans(identity statedir.Identity) (orphans []orphanedHistory) {
	names, _ := safefile.ReadNames(h.stateDir)
	for _, name := range names {
		orphan := orphanedHistory{dir: filepath.Join(h.stateDir, name)}
		orphan.lastWriteTime = getLastWriteTime(orphan.dir)
		if name == identity.Key() || orphan.lastWriteTime.IsZero() {
			continue
		}
		orphan.identity = readProjectIdentity(orphan.dir)
		if orphan.identity == nil || orphan.identity.Key() != name || orphan.identity.IsStale() {
			orphans = append(orphans, orphan)
		}
	}
	slices.SortFunc(orphans, func(a, b orphanedHistory) int { return b.lastWriteTime.Compare(a.lastWriteTime) })
	return orphans
}

// getVersion1Dir returns the directory in which format version 1 stored the history of h.taskDir.
func (h *History) getVersion1Dir() string {
	return filepath.Join(h.stateDir, statedir.HashString(safefile.ResolveSymlinks(h.taskDir)))
}

func (h *History) findPreviousHistory(identity statedir.Identity) string {
	orphans := h.listOrphans(identity)
	version1Dir := h.getVersion1Dir()
	for _, orphan := range orphans {
		if orphan.dir == version1Dir && (identity.Project.BirthTime <= orphan.lastWriteTime.UnixNano() || orphan.computeMatchLevel(identity) >= matchTask) || orphan.identity != nil && orphan.identity.IsSameProject(identity) {
			return orphan.dir
		}
	}
	oldestModTime := findOldestModTime(identity.Path)
	for _, orphan := range orphans {
		if !oldestModTime.After(orphan.lastWriteTime) && orphan.computeMatchLevel(identity) >= orphan.getRequiredMatchLevel(identity) {
			return orphan.dir
		}
	}
	return ""
}

// findOldestModTime returns the oldest mtime among the first batch of task files in path, or the current time if there
// are none. It lets a new project skip reading every orphaned history.
func findOldestModTime(path string) time.Time {
	oldestModTime := time.Now()
	dir, err := safefile.OpenDir(path)
	if err != nil {
		return oldestModTime
	}
	defer dir.Close()
	names, _ := dir.ListNames(func(name string) bool { return format.GetJSONStem(name) != "" }, 0)
	for _, name := range names {
		if stat, err := dir.Stat(name); err == nil && stat.ModTime < oldestModTime.UnixNano() {
			oldestModTime = time.Unix(0, stat.ModTime)
		}
	}
	return oldestModTime
}

// matchLevel is the strength of the evidence that a directory's files belong to a history.
type matchLevel int

const (
	noMatch matchLevel = iota
	// matchTask means that a file has the name and subject of a recorded task.
	matchTask
	// matchModTime means that its mtime also matches the event, as after a move between file systems.
	matchModTime
	// matchChangeTime means that its ctime also matches, so the file has not been copied.
	matchChangeTime
)

// getRequiredMatchLevel returns the minimum level at which identity takes over the history. It prevents a copied
// project from taking the history of a renamed original.
func (orphan orphanedHistory) getRequiredMatchLevel(identity statedir.Identity) matchLevel {
	if orphan.identity != nil && (orphan.identity.Path == identity.Path || orphan.identity.Project.Device != identity.Project.Device) {
		return matchModTime
	}
	return matchChangeTime
}

func (orphan orphanedHistory) computeMatchLevel(identity statedir.Identity) (best matchLevel) {
	dir, err := safefile.OpenDir(identity.Path)
	if err != nil {
		return noMatch
	}
	defer dir.Close()
	seenIDs := map[model.ID]bool{}
	remainingCount := maxMatchEvents
	scanLinesBackward(filepath.Join(orphan.dir, eventsFileName), func(line []byte) bool {
		if e, err := parseEvent(line); err == nil && !seenIDs[e.ID] {
			seenIDs[e.ID] = true
			best = max(best, orphan.matchEventToFile(dir, e))
		}
		remainingCount--
		return remainingCount > 0 && best < matchChangeTime
	})
	return best
}

// matchEventToFile compares e, a task's last event, with the task's file in dir.
func (orphan orphanedHistory) matchEventToFile(dir *safefile.Dir, e history.Event) matchLevel {
	if e.Task == nil || filepath.Base(e.Task.File) != e.Task.File {
		return noMatch
	}
	raw, stat, err := dir.Read(e.Task.File, nil, taskfile.MaxSize)
	if err != nil {
		return noMatch
	}
	// A file in a non-default encoding cannot be parsed here, so only its timestamps are compared.
	if parsed, _ := format.NewReader(format.Encoding{}, nil).Read(e.Task.File, raw); parsed.Task != nil && parsed.Task.Subject != e.Task.Subject {
		return noMatch
	}
	modTime := time.Unix(0, stat.ModTime)
	changeTime := time.Unix(0, stat.ChangeTime)
	switch {
	case e.Source == history.SourceScan && !e.IsEstimated, modTime.After(orphan.lastWriteTime), modTime.Sub(e.At).Abs() > timestampTolerance:
		return matchTask
	case changeTime.After(orphan.lastWriteTime), changeTime.Sub(modTime) > timestampTolerance:
		return matchModTime
	}
	return matchChangeTime
}

// findRelatedHistories returns the orphaned history directories that may contain this project's task text.
func (h *History) findRelatedHistories(identity statedir.Identity) (dirs []string) {
	for _, orphan := range h.listOrphans(identity) {
		requiredLevel := matchModTime
		switch {
		case orphan.dir == h.getVersion1Dir(), orphan.identity != nil && orphan.identity.Path == identity.Path && identity.Project == safefile.Identity{}:
			requiredLevel = noMatch
		case orphan.identity == nil:
			requiredLevel = matchChangeTime
		case orphan.identity.Path == identity.Path:
			requiredLevel = matchTask
		}
		if orphan.computeMatchLevel(identity) >= requiredLevel {
			dirs = append(dirs, orphan.dir)
		}
	}
	return dirs
}
