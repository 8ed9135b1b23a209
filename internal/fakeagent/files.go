package fakeagent

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPollInterval = 2 * time.Millisecond
	lockTimeout      = 10 * time.Second
)

func (a *Agent) getFileName(id string) string {
	if a.format == Numbered {
		return "task_" + id + ".json"
	}
	return id + ".json"
}

// listTaskFiles returns the file names that the agent treats as tasks. They are sorted by length first, so that 2
// precedes 10.
func (a *Agent) listTaskFiles() ([]string, error) {
	entries, err := os.ReadDir(a.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, e := range entries {
		if name := e.Name(); strings.HasSuffix(name, ".json") && (a.format == List || strings.HasPrefix(name, "task_")) {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(x, y string) int { return cmp.Compare(len(x), len(y)) })
	return names, nil
}

func (a *Agent) readTask(name string) (Task, error) {
	data, err := os.ReadFile(filepath.Join(a.dir, name))
	if err != nil {
		return Task{}, err
	}
	t, err := a.format.decodeTask(data)
	if err != nil {
		return Task{}, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

// saveTask truncates the task's file and writes it in place.
func (a *Agent) saveTask(t Task) error { return a.writeTaskFile(t, os.O_TRUNC) }

func (a *Agent) createTaskFile(t Task) error {
	if a.format == Numbered && !a.SafeMode {
		return a.saveTask(t)
	}
	return a.writeTaskFile(t, os.O_EXCL)
}

func (a *Agent) writeTaskFile(t Task, flag int) error {
	file, err := os.OpenFile(filepath.Join(a.dir, a.getFileName(t.ID)), os.O_WRONLY|os.O_CREATE|flag, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(a.encodeToFile(file, t), file.Close())
}

func (a *Agent) encodeToFile(file *os.File, t Task) error {
	data, err := a.format.encodeTask(t)
	if err == nil {
		_, err = file.WriteAt(data, 0)
	}
	return err
}

// UpdateTask reads the task id, calls mutate on it, and saves it in place if mutate returns true.
func (a *Agent) UpdateTask(id string, mutate func(*Task) bool) (isSaved bool, err error) {
	name := a.getFileName(id)
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return false, fmt.Errorf("task %q: %w", id, fs.ErrNotExist)
	}
	err = a.runWithLock(name, func() (err error) {
		if a.SafeMode {
			for isReplaced := true; isReplaced && err == nil; {
				isSaved, isReplaced, err = a.updateOpenFile(filepath.Join(a.dir, name), mutate)
			}
			return err
		}
		t, err := a.readTask(name)
		isSaved = err == nil && mutate(&t)
		if !isSaved {
			return err
		}
		return a.saveTask(t)
	})
	return isSaved && err == nil, err
}

// updateOpenFile reads and writes through one file handle, so it does not overwrite a file that was concurrently
// renamed to path. In that case isReplaced is true and the caller retries on the new file.
func (a *Agent) updateOpenFile(path string, mutate func(*Task) bool) (isSaved, isReplaced bool, err error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return false, false, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	data, err := io.ReadAll(file)
	if err != nil {
		return false, false, err
	}
	t, decodeErr := a.format.decodeTask(data)
	if decodeErr != nil || !mutate(&t) {
		return false, false, nil
	}
	if err := file.Truncate(0); err != nil {
		return false, false, err
	}
	if err := a.encodeToFile(file, t); err != nil {
		return false, false, err
	}
	writtenInfo, err := file.Stat()
	if err != nil {
		return false, false, err
	}
	currentInfo, err := os.Stat(path)
	return true, err == nil && !os.SameFile(writtenInfo, currentInfo), err
}

// runWithLock runs operation while holding the format's lock for the file name. Numbered and Timestamp use no lock.
func (a *Agent) runWithLock(name string, operation func() error) error {
	switch a.format {
	case Hex:
		lock := flock.New(filepath.Join(a.dir, ".lock"))
		if err := lock.Lock(); err != nil {
			return err
		}
		return errors.Join(operation(), lock.Unlock())
	case List:
		lock := filepath.Join(a.dir, name+".lock")
		for start := time.Now(); ; time.Sleep(lockPollInterval) {
			err := os.Mkdir(lock, 0o750)
			if err == nil {
				return errors.Join(operation(), os.Remove(lock))
			}
			if !errors.Is(err, fs.ErrExist) || time.Since(start) > lockTimeout {
				return err
			}
		}
	case Numbered, Timestamp:
	}
	return operation()
}
