package store

import (
	"cmp"
	"context"
	"slices"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
)

// lockAndRead acquires the agents' directory lock and the cache lock, then reads the directory, so that planning sees
// the previous lock holder's writes. It retries if the read detects a format that uses a different lock.
func (tx *transaction) lockAndRead(ctx context.Context) (safefile.Unlock, error) {
	var lock format.Lock
	tx.cache.WithLock(func() {
		if knownFormat := cmp.Or(tx.cache.Format(), tx.Format); knownFormat != nil {
			lock = knownFormat.Lock()
		} else {
			lock = format.PredictLock(tx.dir)
		}
	})
	for {
		unlock, err := lock.LockDirectory(ctx, tx.dir)
		if err != nil {
			return nil, err
		}
		tx.cache.Lock()
		if tx.SkipRescan {
			err = tx.cache.RefreshIfChanged([]string{})
		} else {
			err = tx.cache.RefreshWithRetry()
		}
		tx.format = cmp.Or(tx.cache.Format(), tx.Format, format.Numbered)
		if err == nil && tx.format.Lock() == lock {
			return unlock, nil
		}
		tx.cache.Unlock()
		unlock()
		if err != nil {
			return nil, err
		}
		lock = tx.format.Lock()
	}
}

// lockFiles acquires the agents' per-file locks on the files in changes and on newly added blockers. It returns a
// conflict error if a blocker's file has changed since the edit was planned.
func (tx *transaction) lockFiles(ctx context.Context, changes []fileChange) (safefile.Unlock, error) {
	var blockerFiles, targetFiles []string
	for _, c := range changes {
		targetFiles = append(targetFiles, c.name)
		wasBlocker := toIDSet(c.step.Before.Blockers())
		for _, id := range c.step.After.Blockers() {
			if blocker := tx.cache.Graph().Task(id); blocker != nil && !wasBlocker[id] {
				blockerFiles = append(blockerFiles, blocker.File)
			}
		}
	}
	slices.Sort(blockerFiles)
	blockerFiles = slices.Compact(blockerFiles)
	seen := map[string]bool{}
	names := slices.DeleteFunc(slices.Concat(blockerFiles, targetFiles), func(name string) bool {
		isDuplicate := seen[name]
		seen[name] = true
		return isDuplicate
	})
	unlock, err := tx.format.Lock().LockFiles(ctx, tx.dir, names)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(blockerFiles, tx.listUnverifiedBlockerFiles(changes)) {
		if _, err := tx.readIfUnchanged(name); err != nil {
			unlock()
			return nil, err
		}
	}
	return unlock, nil
}

// listUnverifiedBlockerFiles returns the files of the completed blockers of each task that a SkipRescan edit starts or
// offers. Such an edit has not scanned the directory, and the watcher may not yet have reported that a blocker was
// reopened.
func (tx *transaction) listUnverifiedBlockerFiles(changes []fileChange) (names []string) {
	if !tx.SkipRescan {
		return nil
	}
	for _, c := range changes {
		if c.step.After == nil || c.step.After.Status != model.InProgress && !c.step.After.IsOffered() {
			continue
		}
		for _, id := range slices.Concat(c.step.Before.Blockers(), c.step.After.BlockedBy) {
			if blocker := tx.cache.Task(id); blocker != nil && blocker.Status == model.Completed {
				names = append(names, blocker.File)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
