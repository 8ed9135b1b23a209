package runner

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"taskboard/internal/agent/runs"
	"taskboard/internal/runner/process"
	"taskboard/internal/statedir"
)

// slotLineBytes is the fixed length of each line in a run's lock file. Each job overwrites the line of its slot.
const slotLineBytes = 128

// runLock is a run's lock file, named after the run. It is locked while the run is alive and lists the run's commands,
// so that a later run can detect a crash and clean up.
type runLock struct {
	name string
	// fileLock is nil if the lock file could not be created.
	fileLock *flock.Flock
	slotFile *os.File
	watchdog *exec.Cmd
	// watchdogPipe is the watchdog's stdin, which the OS closes when the run's process exits.
	watchdogPipe io.Closer
}

// acquireRunLock creates and locks a file with a new run name in dir. It returns a runLock with a name even on error.
func acquireRunLock(dir string) (*runLock, error) {
	for {
		l := &runLock{name: runs.FormatName(rand.Uint32())}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return l, err
		}
		path := filepath.Join(dir, l.name)
		slotFile, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if os.IsExist(err) || os.IsNotExist(err) {
			continue
		} else if err != nil {
			return l, err
		}
		// Until the file is locked, another run may treat it as stale and remove it.
		fileLock, err := tryLockFile(path)
		if fileLock != nil {
			l.fileLock = fileLock
			l.slotFile = slotFile
			return l, nil
		}
		_ = slotFile.Close()
		if err != nil && !os.IsNotExist(err) {
			return l, err
		}
	}
}

// tryLockFile locks path without blocking. It returns nil if a live run holds the lock or the file does not exist.
func tryLockFile(path string) (*flock.Flock, error) {
	fileLock := flock.New(path, flock.SetFlag(os.O_RDWR))
	isLocked, err := fileLock.TryLock()
	if isLocked {
		_, err = os.Stat(path)
	}
	if !isLocked || err != nil {
		_ = fileLock.Close()
		return nil, err
	}
	return fileLock, nil
}

// recordProcess writes ref to the line for slot. The zero ref clears the slot.
func (l *runLock) recordProcess(slot int, ref process.Ref) {
	if l.fileLock == nil || !process.OutlivesParent {
		return
	}
	line, _ := json.Marshal(ref) // strings and numbers always encode
	_, _ = l.slotFile.WriteAt(fmt.Appendf(nil, "%-*s\n", slotLineBytes-1, line), int64(slot*slotLineBytes))
}

// writeStatus writes status to the JSON file next to the lock file.
func (l *runLock) writeStatus(status runs.Status) {
	if l.fileLock != nil {
		_ = statedir.WriteJSON(runs.GetStatusPath(l.fileLock.Path()), status)
	}
}

// killRecordedProcesses kills the commands listed in a dead run's lock file at path, and reports whether all have
// exited.
func killRecordedProcesses(path string) bool {
	raw, _ := os.ReadFile(path)
	var refs []process.Ref
	for line := range bytes.Lines(raw) {
		var ref process.Ref
		if json.Unmarshal(bytes.TrimLeft(line, "\x00"), &ref) == nil && ref.Token != "" {
			refs = append(refs, ref)
		}
	}
	return process.KillOrphans(refs)
}

// startWatchdog starts the process that kills the run's commands if the run is killed. Without it, they keep running
// until the next run kills them.
func (l *runLock) startWatchdog(newCommand func(lockPath string) *exec.Cmd) {
	if l.fileLock == nil || newCommand == nil || !process.OutlivesParent {
		return
	}
	watchdog := newCommand(l.fileLock.Path())
	watchdog.SysProcAttr = process.NewDetachedAttr()
	watchdogPipe, err := watchdog.StdinPipe()
	if err == nil && watchdog.Start() == nil {
		l.watchdog = watchdog
		l.watchdogPipe = watchdogPipe
	}
}

// RunWatchdog is the main function of the watchdog process. It waits for EOF on stdin, then kills the commands listed
// in lockPath.
func RunWatchdog(lockPath string) {
	_, _ = io.Copy(io.Discard, os.Stdin)
	killRecordedProcesses(lockPath)
}

// release stops the watchdog and unlocks the file. It keeps the file if ownsTasks is true, so that the next run
// releases those tasks.
func (l *runLock) release(ownsTasks bool) {
	if l.watchdog != nil {
		_ = cmp.Or(l.watchdog.Process.Kill(), l.watchdogPipe.Close(), l.watchdog.Wait())
	}
	if l.fileLock == nil {
		return
	}
	_ = l.slotFile.Close()
	if ownsTasks {
		_ = l.fileLock.Close()
		return
	}
	removeLockFile(l.fileLock)
	// os.Remove deletes each directory only if it is empty, as both are when history is disabled.
	lockDir := filepath.Dir(l.fileLock.Path())
	_ = os.Remove(lockDir)
	_ = os.Remove(filepath.Dir(lockDir))
}

func removeLockFile(fileLock *flock.Flock) {
	_ = os.Remove(runs.GetStatusPath(fileLock.Path()))
	err := os.Remove(fileLock.Path())
	_ = fileLock.Close()
	if err != nil {
		_ = os.Remove(fileLock.Path()) // Windows cannot remove an open file
	}
}
