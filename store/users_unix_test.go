//go:build unix

package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
)

func walkTree(t *testing.T, root string, visit func(path string, info fs.FileInfo)) {
	t.Helper()
	requireNoError(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			visit(path, info)
		}
		return err
	}))
}

// populateProject creates one of each kind of file that taskboard writes, with umask 077.
func populateProject(t *testing.T, project, stateDir string) {
	t.Helper()
	defer syscall.Umask(syscall.Umask(0o077))
	st := Open(filepath.Join(project, "app", format.TaskDirName), Options{Format: format.Hex, StateDir: stateDir})
	mustApply(t, st, model.Create{Subject: "Schema", Priority: model.High})
	requireNoError(t, safefile.AppendLine(st.Dir(), "inbox.jsonl", []byte("{}\n")))
}

func TestFilesCreatedByRootInheritProjectOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	const ownerUID = 65534
	project := t.TempDir()
	if err := os.Chown(project, ownerUID, ownerUID); err != nil {
		t.Skip(err)
	}
	requireNoError(t, os.Chmod(project, 0o755))
	populateProject(t, project, filepath.Join(project, "state"))
	walkTree(t, project, func(path string, info fs.FileInfo) {
		assertEqual(t, "the owner of "+path, info.Sys().(*syscall.Stat_t).Uid, ownerUID)
	})
}

func TestNewFilesInheritSharedPermissions(t *testing.T) {
	for mode, expectedBits := range map[fs.FileMode]fs.FileMode{0o755: 0, 0o775: 0o060, 0o777: 0o066, 0o777 | fs.ModeSticky: 0} {
		project := t.TempDir()
		requireNoError(t, os.Chmod(project, mode))
		populateProject(t, project, "")
		walkTree(t, filepath.Join(project, "app"), func(path string, info fs.FileInfo) {
			assertEqual(t, fmt.Sprint(path, " in ", mode), info.Mode()&0o066, expectedBits)
		})
	}
}

func TestAppendRejectsNonRegularFiles(t *testing.T) {
	dir := fileSet{"target": ""}.writeTempDir(t)
	requireNoError(t, os.Symlink("target", filepath.Join(dir, "link")))
	requireNoError(t, syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o666))
	for _, name := range []string{"link", "fifo"} {
		assertErrorContains(t, safefile.AppendLine(dir, name, []byte("\n")), "not a regular file")
	}
	assertFiles(t, dir, fileSet{"target": ""})
}

func TestClaimIsExclusiveAcrossMounts(t *testing.T) {
	t.Parallel()
	const taskCount = 60
	dir, mountPoint := fileSet{}.writeTempDir(t), t.TempDir()
	if err := exec.CommandContext(t.Context(), "bindfs", "--no-allow-other", dir, mountPoint).Run(); err != nil {
		t.Skip("needs bindfs and FUSE:", err)
	}
	defer func() {
		if exec.CommandContext(t.Context(), "umount", mountPoint).Run() != nil {
			requireNoError(t, exec.CommandContext(t.Context(), "fusermount", "-u", mountPoint).Run())
		}
	}()
	for id := range taskCount {
		writeTask(t, dir, id+1, model.Pending)
	}
	claimsByWorker := make([][]model.ID, 4)
	var workers sync.WaitGroup
	for worker := range claimsByWorker {
		workers.Go(func() {
			for {
				request := Request{Edit: model.Claim{}, Actor: model.Actor{Name: fmt.Sprint("w", worker, "-", len(claimsByWorker[worker])), Agent: true}}
				receipt, err := Open([]string{dir, mountPoint}[worker%2], Options{}).Apply(t.Context(), request)
				if err != nil && !errors.Is(err, model.ErrNothingToClaim) {
					t.Error(err)
				}
				if err != nil {
					return
				}
				claimsByWorker[worker] = append(claimsByWorker[worker], receipt.Task)
			}
		})
	}
	workers.Wait()
	claimedIDs := slices.Sorted(slices.Values(slices.Concat(claimsByWorker...)))
	assertEqual(t, "claims", len(claimedIDs), taskCount)
	assertEqual(t, "tasks claimed", len(slices.Compact(claimedIDs)), taskCount)
}
