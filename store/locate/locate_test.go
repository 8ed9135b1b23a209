package locate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"taskboard/store/format"
)

func writeFile(t *testing.T, path, contents string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(contents), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func assertErrorContains(t *testing.T, err error, substring string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), substring) {
		t.Errorf("got error %v, expected one with %q", err, substring)
	}
}

func TestFindWritableAcceptsProjectOrTaskDir(t *testing.T) {
	project := filepath.Join(setUpTempHome(t, nil), "shop")
	taskDir := filepath.Join(project, format.TaskDirName)
	writeFile(t, filepath.Join(taskDir, "task_1.json"), `{"id": 1, "subject": "A", "status": "pending"}`)
	writeFile(t, filepath.Join(project, "src", "main.go"), "")
	t.Chdir(filepath.Join(project, "src"))
	for pathArg, expected := range map[string]string{"": taskDir, project: taskDir, taskDir: taskDir, ".": filepath.Join(project, "src", format.TaskDirName)} {
		if got, err := FindWritable(pathArg); got.Dir != expected {
			t.Errorf("%q gives %q, %v", pathArg, got.Dir, err)
		}
	}
	_, err := FindWritable("main.go")
	assertErrorContains(t, err, "is a file")
}

func backdateFile(t *testing.T, path string) {
	t.Helper()
	past := time.Now().Add(-time.Hour)
	if err := os.Chtimes(path, past, past); err != nil {
		t.Fatal(err)
	}
}
