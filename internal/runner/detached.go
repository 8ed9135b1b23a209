package runner

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/internal/runner/joblog"
	"taskboard/internal/runner/process"
	"taskboard/store"
)

// detachedLogName is the file in the state directory that receives the output of the latest detached run.
const detachedLogName = "run.log"

// StartDetached starts "run --wait" for s with settings and language in a detached process. wait blocks until that process exits,
// and returns its last output line as an error if the exit code is 1.
func StartDetached(s *store.Store, settings Settings, language i18n.Language) (wait func() error, err error) {
	if s.Options().ReadOnly {
		return nil, store.ErrReadOnly
	}
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	logFile, err := os.OpenFile(s.StateDir().Join(detachedLogName), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer logFile.Close()
	languageCode := "en"
	if language == i18n.Chinese {
		languageCode = "zh"
	}
	args := []string{"run", "--wait", "--dir", s.Dir(), "--lang", languageCode}
	if s.History() == nil {
		// With history disabled, task text must not persist in the log file.
		args = append(args, "--no-history")
		defer os.Remove(logFile.Name())
	}
	cmd := exec.Command(executable, slices.Concat(args, settings.FormatArgs())...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = settings.Dir, logFile, logFile, process.NewDetachedAttr()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() error {
		err := cmd.Wait()
		if cmd.ProcessState.ExitCode() != 1 {
			return nil
		}
		output, _ := os.ReadFile(logFile.Name())
		return i18n.Verbatim(cmp.Or(strings.TrimPrefix(joblog.FindLastLine(output), "taskboard: "), err.Error())).Err()
	}, nil
}

// Stop sends SIGTERM to status.PID, which makes that run save its changes, release its tasks and exit.
func Stop(status runs.Status) error {
	if status.PID <= 0 {
		return os.ErrProcessDone
	}
	runProcess, err := os.FindProcess(status.PID)
	if err != nil {
		return err
	}
	if runProcess.Signal(syscall.SIGTERM) == nil {
		return nil
	}
	return runProcess.Kill() // Windows does not support SIGTERM; the next run recovers the changes
}
