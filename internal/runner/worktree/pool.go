package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/internal/statedir"
)

// staleLockTimeout is the age at which a git lock file left by a killed run is removed.
const staleLockTimeout = 2 * time.Second

// Options configures a Pool.
type Options struct {
	// Dir is a private directory outside the checkout, for the worktrees and their state.
	Dir string
	// CopiedPaths lists the paths whose untracked files are copied from the checkout, in addition to the ignored files
	// that match .worktreeinclude.
	CopiedPaths []string
	// VolatilePaths lists the files that the client rewrites automatically. Their changes are committed only after
	// Worktree.MarkEdited.
	VolatilePaths []string
}

// Pool holds the worktrees of one plan, each in a numbered slot directory. It is safe for concurrent use, also by
// several processes.
type Pool struct {
	Options
	repository *Repository
	// copiedFiles lists the files that are copied from the checkout into each worktree.
	copiedFiles []string
	// slotMutex serializes slot selection, and guards cleanStateBySlot.
	slotMutex sync.Mutex
	// cleanStateBySlot holds, by slot name, the state of each worktree when this process released it.
	cleanStateBySlot map[string]cleanState
}

// cleanState caches a Worktree.cleanTree. It is valid only while key equals the slot's slotState.Key.
type cleanState struct{ key, tree string }

func (p *Pool) cacheCleanTree(w *Worktree) {
	p.slotMutex.Lock()
	defer p.slotMutex.Unlock()
	p.cleanStateBySlot[filepath.Base(w.slotDir)] = cleanState{key: w.slot.Key, tree: w.cleanTree}
}

// slotState is the state file of a slot.
type slotState struct {
	// Key identifies the task that most recently used the slot.
	Key string `json:"key"`
	// DirName is the worktree's base name, copied from the checkout's when the worktree was created.
	DirName string `json:"dirName"`
	// PrepareCommand is the last prepare command that succeeded.
	PrepareCommand string `json:"prepared,omitzero"`
	// VolatilePaths is a copy of Options.VolatilePaths, for Preview.
	VolatilePaths []string `json:"volatile,omitempty"`
	// PlanPaths are never committed.
	PlanPaths pathSet `json:"plan,omitempty"`
	// ExcludedPaths are neither committed nor removed, unless the branch tracks them.
	ExcludedPaths pathSet `json:"excluded,omitempty"`
	// PreparedBlobs holds the blob id of each file that the prepare command wrote and git does not ignore. Such a file
	// is committed only if it changes again.
	PreparedBlobs map[string]string `json:"preparedBlobs,omitempty"`
	// IgnoredPaths lists the ignored paths that existed before the current task's changes.
	IgnoredPaths pathSet `json:"ignored,omitempty"`
}

// NewPool returns the pool in options.Dir. It creates no worktree.
func (r *Repository) NewPool(ctx context.Context, options Options) (*Pool, error) {
	copiedFiles, err := r.listCopiedFiles(ctx, options.CopiedPaths)
	return &Pool{Options: options, repository: r, copiedFiles: copiedFiles, cleanStateBySlot: map[string]cleanState{}}, err
}

func getTaskStatePath(poolDir, key string) string {
	return filepath.Join(poolDir, "tasks", key+".json")
}

func getSlotStatePath(slotDir string) string { return filepath.Join(slotDir, "slot.json") }

// listSlotDirs returns the existing slot directories in numeric order.
func (p *Pool) listSlotDirs() (dirs []string) {
	entries, _ := os.ReadDir(p.Dir)
	for _, entry := range entries {
		if _, err := strconv.Atoi(entry.Name()); err == nil {
			dirs = append(dirs, filepath.Join(p.Dir, entry.Name()))
		}
	}
	slices.SortStableFunc(dirs, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	return dirs
}

// lockSlot returns the worktree in slotDir with the state of its last task, or nil if the slot is in use.
func (p *Pool) lockSlot(slotDir string) (*Worktree, error) {
	if err := os.MkdirAll(slotDir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(slotDir + ".lock")
	if isLocked, err := lock.TryLock(); !isLocked {
		return nil, err
	}
	w := &Worktree{pool: p, lock: lock, slotDir: slotDir, objects: newObjectCache()}
	w.slot, _ = statedir.ReadJSON[slotState](getSlotStatePath(slotDir))
	w.slot.DirName = cmp.Or(w.slot.DirName, filepath.Base(p.repository.Root))
	w.Root = filepath.Join(slotDir, "tree", w.slot.DirName)
	w.client = newWorktreeClient(w.Root)
	w.task, _ = statedir.ReadJSON[taskState](getTaskStatePath(p.Dir, w.slot.Key))
	return w, nil
}

// newWorktreeClient returns a client for the worktree at root. If a command deletes root's .git file, the client fails
// instead of using an enclosing repository.
func newWorktreeClient(root string) git.Client {
	client := newClient(root)
	client.Env = []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(root)}
	return client
}

// Acquire locks and returns a worktree for the task with the given key, which must be valid in a branch name and a file
// name. The worktree starts from the task's unmerged changes, if any, and otherwise from the branch tip.
func (p *Pool) Acquire(ctx context.Context, key string) (*Worktree, error) {
	w, err := p.allocateSlot(key)
	if err != nil {
		return nil, err
	}
	if err := w.open(ctx); err != nil {
		_ = w.lock.Close()
		return nil, err
	}
	return w, nil
}

// allocateSlot locks the slot that key used most recently, or else the first free slot, or else a new one.
func (p *Pool) allocateSlot(key string) (*Worktree, error) {
	p.slotMutex.Lock()
	defer p.slotMutex.Unlock()
	task, _ := statedir.ReadJSON[taskState](getTaskStatePath(p.Dir, key))
	for number := 0; ; number++ {
		slotName := strconv.Itoa(number)
		if number == 0 {
			slotName = task.SlotName
		}
		if slotName == "" {
			continue
		}
		w, err := p.lockSlot(filepath.Join(p.Dir, slotName))
		switch {
		case err != nil:
			return nil, err
		case w == nil && number == 0 && task.IsEditing:
			return nil, i18n.ErrWorktreeInUse(filepath.Join(p.Dir, slotName)).Err()
		case w == nil:
		case w.slot.Key != key && w.hasUnsavedFiles():
			_ = w.lock.Close()
		default:
			if state := p.cleanStateBySlot[slotName]; state.key == w.slot.Key {
				w.cleanTree = state.tree
			}
			delete(p.cleanStateBySlot, slotName)
			w.task = task
			w.task.IsEditing = w.slot.Key == key && w.hasUnsavedFiles()
			w.task.SlotName = slotName
			w.slot.Key = key
			return w, nil
		}
	}
}

// SaveAbandoned saves the changes that killed runs left in worktrees to their tasks' branches.
func (p *Pool) SaveAbandoned(ctx context.Context) {
	for _, slotDir := range p.listSlotDirs() {
		w, _ := p.lockSlot(slotDir)
		switch {
		case w == nil:
		case w.task.SlotName == filepath.Base(slotDir) && (w.task.IsEditing || w.task.Tree != w.task.SavedTree) && w.open(ctx) == nil:
			_ = w.Release(ctx) // on error, the changes remain in the worktree
		default:
			_ = w.lock.Close()
		}
	}
}

// Trim removes the free worktrees beyond the first maxCount.
func (p *Pool) Trim(ctx context.Context, maxCount int) {
	slotDirs := p.listSlotDirs()
	for _, slotDir := range slotDirs[min(maxCount, len(slotDirs)):] {
		w, _ := p.lockSlot(slotDir)
		if w == nil {
			continue
		}
		if !w.hasUnsavedFiles() {
			p.repository.worktreeListMutex.Lock()
			_, _ = newClient(p.repository.Root).Run(ctx, "worktree", "remove", "--force", w.Root)
			p.repository.worktreeListMutex.Unlock()
			_ = os.RemoveAll(slotDir)
		}
		_ = w.lock.Close()
	}
}

// attach finds the worktree's git directory, and creates the worktree if it is missing or corrupt.
func (w *Worktree) attach(ctx context.Context) error {
	r := w.pool.repository
	if w.findGitDir(ctx) {
		w.removeStaleLocks()
		return nil
	}
	r.worktreeListMutex.Lock()
	defer r.worktreeListMutex.Unlock()
	if hasAnyFile(w.Root, ".git") {
		_, _ = newClient(r.Root).Run(ctx, "worktree", "repair", w.Root) // the checkout may have moved
		if w.findGitDir(ctx) {
			return nil
		}
	}
	if entries, _ := os.ReadDir(w.Root); w.task.IsEditing && len(entries) > 0 {
		return i18n.ErrWorktreeCorrupt(w.Root).Err()
	}
	w.slot = slotState{Key: w.slot.Key, DirName: w.slot.DirName}
	w.task.IsEditing = false
	w.markModified()
	if err := os.RemoveAll(w.Root); err != nil {
		return err
	}
	if _, err := newClient(r.Root).Run(ctx, "worktree", "add", "--force", "--force", "--detach", "--no-checkout", w.Root, "refs/heads/"+r.Branch); err != nil {
		return err
	}
	if !w.findGitDir(ctx) {
		return i18n.ErrWorktreeCorrupt(w.Root).Err()
	}
	return nil
}

func (w *Worktree) findGitDir(ctx context.Context) bool {
	if !hasAnyFile(w.Root, ".git") {
		return false
	}
	gitDir, err := w.client.Run(ctx, "rev-parse", "--absolute-git-dir")
	w.gitDir = gitDir
	return err == nil && filepath.Dir(filepath.Dir(gitDir)) == filepath.Clean(w.pool.repository.commonDir)
}

// removeStaleLocks removes the lock files that a killed git command left in the worktree's own git directory.
func (w *Worktree) removeStaleLocks() {
	for _, name := range []string{"index.lock", "HEAD.lock"} {
		for path := filepath.Join(w.gitDir, name); ; time.Sleep(20 * time.Millisecond) {
			info, err := os.Stat(path)
			if err != nil || time.Since(info.ModTime()).Abs() > staleLockTimeout {
				_ = os.Remove(path)
				break
			}
		}
	}
}
