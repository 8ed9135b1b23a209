package sessions

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/safefile"
	"taskboard/internal/statedir"
)

const (
	fileExtension = ".json"
	maxFileSize   = 64 << 20
	// lockTimeout is the maximum wait for a session's file lock. It is shorter than every client's hook timeout.
	lockTimeout = 2 * time.Second
	// maxExitedCount and maxExitedAge limit the retention of exited sessions. maxExitedCount does not apply to a
	// session with an open claim.
	maxExitedCount = 10
	maxExitedAge   = 30 * 24 * time.Hour
)

// ErrSkipWrite is returned by the callback of Registry.Update to leave the file unchanged. Update does not return it.
var ErrSkipWrite = errors.New("skip the write of the session file")

// Registry is the directory of session files. All plans share it, so that a hook can look up its session by id without
// locating a plan, and so that one session can use two plans.
type Registry struct{ Dir string }

// OpenRegistry returns the registry under stateRoot. If stateRoot is empty, the registry is empty and read-only.
func OpenRegistry(stateRoot string) Registry {
	if stateRoot == "" {
		return Registry{}
	}
	return Registry{Dir: filepath.Join(stateRoot, "sessions")}
}

// NormalizeDir returns taskDir with symlinks resolved, which is the form that a Session stores.
func NormalizeDir(taskDir string) string { return safefile.ResolveSymlinks(taskDir) }

// GetPath returns the file path of the session id of clientName. id is hashed because it is untrusted input.
func (r Registry) GetPath(clientName, id string) string {
	return filepath.Join(r.Dir, clientName+"-"+statedir.HashString(id)+fileExtension)
}

// readFile returns the session stored at path and its encoding, or nils if the file is missing or invalid.
func readFile(path string) (s *Session, raw []byte) {
	raw, err := safefile.ReadFile(filepath.Dir(path), filepath.Base(path), maxFileSize)
	if err != nil || json.Unmarshal(raw, &s) != nil || s == nil || slices.Contains(s.Claims, nil) || slices.Contains(s.Messages, nil) {
		return nil, nil
	}
	return s, raw
}

// Get returns the session id of clientName, or nil if its file is missing or invalid.
func (r Registry) Get(clientName, id string) *Session {
	if r.Dir == "" {
		return nil
	}
	s, _ := readFile(r.GetPath(clientName, id))
	return s
}

// List returns all sessions, most recently active first.
func (r Registry) List() (allSessions []*Session) {
	if r.Dir == "" {
		return nil
	}
	names, _ := safefile.ReadNames(r.Dir)
	for _, name := range names {
		if !strings.HasSuffix(name, fileExtension) {
			continue
		}
		if s, _ := readFile(filepath.Join(r.Dir, name)); s != nil {
			allSessions = append(allSessions, s)
		}
	}
	slices.SortFunc(allSessions, func(a, b *Session) int { return cmp.Or(b.UpdatedAt.Compare(a.UpdatedAt), cmp.Compare(a.ID, b.ID)) })
	return allSessions
}

// Update locks the file of the session id of clientName, calls modify, and saves the result. If the file does not
// exist, modify receives a Session with only Client and ID set. The file is not synced, because a system crash also
// ends the session.
func (r Registry) Update(ctx context.Context, clientName, id string, modify func(*Session) error) error {
	if err := safefile.MkdirPrivate(r.Dir); err != nil {
		return err
	}
	path := r.GetPath(clientName, id)
	unlock, err := safefile.LockFile(ctx, path+".lock", lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	s, previousRaw := readFile(path)
	s = cmp.Or(s, &Session{Client: clientName, ID: id})
	if err := modify(s); errors.Is(err, ErrSkipWrite) {
		return nil
	} else if err != nil {
		return err
	}
	s.trimHistory()
	raw, err := json.Marshal(s, jsontext.AllowInvalidUTF8(true))
	if err != nil || bytes.Equal(raw, previousRaw) {
		return err
	}
	return safefile.WriteTransient(path, path+".tmp", raw)
}

// UpdateExisting is Update, but does nothing if the session has no file.
func (r Registry) UpdateExisting(ctx context.Context, clientName, id string, modify func(*Session)) error {
	if _, err := os.Stat(r.GetPath(clientName, id)); err != nil {
		return nil //nolint:nilerr // a missing session is not an error
	}
	return r.Update(ctx, clientName, id, func(s *Session) error {
		if s.Name == "" {
			return ErrSkipWrite
		}
		modify(s)
		return nil
	})
}

// Remove deletes the files of s.
func (r Registry) Remove(s *Session) error {
	path := r.GetPath(s.Client, s.ID)
	return cmp.Or(safefile.RemoveIfExists(path), safefile.RemoveIfExists(path+".tmp"), safefile.RemoveIfExists(path+".lock"))
}

// Clear deletes the files of the sessions that use the plan in taskDir.
func (r Registry) Clear(taskDir string) (err error) {
	for _, s := range r.List() {
		if s.UsesPlan(NormalizeDir(taskDir)) {
			err = cmp.Or(err, r.Remove(s))
		}
	}
	return err
}

// Prune deletes the exited sessions that are jobs or that exceed maxExitedCount or maxExitedAge at the time now.
// allSessions must be ordered as List returns them.
func (r Registry) Prune(allSessions []*Session, now time.Time) {
	exitedCount := 0
	for _, s := range allSessions {
		if s.IsAlive() {
			continue
		}
		if !s.hasOpenClaim() {
			exitedCount++
		}
		if s.IsJob || now.Sub(s.UpdatedAt) > maxExitedAge || exitedCount > maxExitedCount && !s.hasOpenClaim() {
			_ = r.Remove(s) // the next call retries
		}
	}
}
