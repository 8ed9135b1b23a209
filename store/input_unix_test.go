//go:build unix

package store

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
)

func TestNonRegularFilesAreRejected(t *testing.T) {
	externalFiles := fileSet{"target.json": formatNumberedTask(1, model.Completed)}
	externalDir := externalFiles.writeTempDir(t)
	for _, testCase := range []struct {
		cause      string
		createFile func(path string) error
	}{
		{"is not a regular file", func(path string) error { return syscall.Mkfifo(path, 0o666) }},
		{"is a directory", func(path string) error { return os.Mkdir(path, 0o777) }},
		{"is a symbolic link", func(path string) error { return os.Symlink(filepath.Join(externalDir, "target.json"), path) }},
		{"is a symbolic link", func(path string) error { return os.Symlink(filepath.Join(externalDir, "nothing"), path) }},
	} {
		files := buildChain(3)
		delete(files, formatNumberedName(1))
		dir := files.writeTempDir(t)
		requireNoError(t, testCase.createFile(filepath.Join(dir, formatNumberedName(1))))
		assertBlockingFileError(t, dir, testCase.cause)
		for _, name := range []string{sidecar.FileName, format.LockFileName} {
			dir = formatFixtures[2].loadFiles(t).writeTempDir(t)
			requireNoError(t, testCase.createFile(filepath.Join(dir, name)))
			_, err := tryApply(Open(dir, Options{}), model.Create{Subject: "New"})
			assertErrorContains(t, err, name)
		}
		assertFiles(t, externalDir, externalFiles)
	}
}

func TestEditRespectsFileWritePermission(t *testing.T) {
	dir := buildChain(1).writeTempDir(t)
	path := filepath.Join(dir, formatNumberedName(1))
	requireNoError(t, os.Chmod(path, 0o444))
	_, err := tryApply(Open(dir, Options{}), newCompleteEdit("1"))
	if os.WriteFile(path, []byte(formatNumberedTask(1, model.Completed)), 0) != nil {
		assertErrorContains(t, err, "cannot write task_1.json: permission denied")
		assertFiles(t, dir, buildChain(1))
		return
	}
	requireNoError(t, err)
	info, err := os.Stat(path)
	requireNoError(t, err)
	assertEqual(t, "mode", info.Mode(), 0o444)
}
