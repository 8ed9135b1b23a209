package process

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

const roleEnvVar = "PROCESS_TEST_ROLE"

// TestMain runs the test binary as a helper process if roleEnvVar is set. A descendant holds a file lock while it is
// alive.
func TestMain(m *testing.M) {
	switch role := os.Getenv(roleEnvVar); role {
	case "":
		os.Exit(m.Run())
	case "echo":
		_, _ = io.Copy(os.Stdout, os.Stdin)
		fmt.Fprint(os.Stderr, os.Args[1])
		os.Exit(7)
	case "holder", "ignore SIGTERM":
		if role == "ignore SIGTERM" {
			signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)
		}
		lock := flock.New(os.Args[1])
		_ = lock.Lock()
		fmt.Println("holding")
		time.Sleep(time.Minute)
		runtime.KeepAlive(lock)
	default:
		runParentProcess(role)
	}
}

func runParentProcess(role string) {
	child := exec.Command(os.Args[0], os.Args[1])
	child.Stdout = os.Stdout
	child.SysProcAttr = NewDetachedAttr()
	child.Env = append(os.Environ(), roleEnvVar+"=holder")
	if role == "child has no token and ignores SIGTERM" {
		child.Env = []string{roleEnvVar + "=ignore SIGTERM"}
	}
	_ = child.Start()
	if role != "parent exits" {
		time.Sleep(time.Minute)
	}
}

func startHelperProcess(t *testing.T, role, argument string, input []byte) (*Tree, *bufio.Reader) {
	executable, _ := os.Executable()
	reader, writer := io.Pipe()
	tree, err := Start(Command{
		Path:   executable,
		Args:   []string{executable, argument},
		Env:    []string{roleEnvVar + "=" + role},
		Input:  input,
		Output: writer,
		Token:  t.TempDir(),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tree.Close)
	go func() {
		<-tree.Exited()
		_ = writer.Close()
	}()
	return tree, bufio.NewReader(reader)
}

func TestStartPassesInputOutputAndExitCode(t *testing.T) {
	tree, out := startHelperProcess(t, "echo", `a "b" $(c) %D%`, []byte("任务\n"))
	got, _ := io.ReadAll(out)
	if string(got) != "任务\n"+`a "b" $(c) %D%` || tree.WaitForExit().ExitCode() != 7 {
		t.Errorf("got %q and %v", got, tree.WaitForExit())
	}
}

func TestTerminateKillsOnlyDescendants(t *testing.T) {
	for _, role := range []string{"parent keeps running", "parent exits", "child has no token and ignores SIGTERM"} {
		t.Run(role, func(t *testing.T) {
			t.Parallel()
			descendantLock, unrelatedLock := filepath.Join(t.TempDir(), "descendant"), filepath.Join(t.TempDir(), "unrelated")
			tree, out := startHelperProcess(t, role, descendantLock, nil)
			unrelatedTree, unrelatedOut := startHelperProcess(t, "holder", unrelatedLock, nil)
			defer unrelatedTree.Terminate()
			_, _ = unrelatedOut.ReadString('\n')
			_, _ = out.ReadString('\n')
			waitUntil(time.Minute, func() bool { return isLocked(descendantLock) })
			tree.Terminate()
			if !waitUntil(killTimeout, func() bool { return !isLocked(descendantLock) }) || !isLocked(unrelatedLock) {
				t.Errorf("descendant alive: %v; unrelated process alive: %v", isLocked(descendantLock), isLocked(unrelatedLock))
			}
		})
	}
}

func TestKillOrphansSkipsReusedPID(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	tree, out := startHelperProcess(t, "holder", path, nil)
	defer tree.Terminate()
	_, _ = out.ReadString('\n')
	if !KillOrphans([]Ref{{Token: "another", LeaderPID: tree.Ref.LeaderPID, StartTime: "earlier"}}) || !isLocked(path) {
		t.Fatal("a process that reused the PID was killed")
	}
	KillOrphans([]Ref{{Token: "another", LeaderPID: tree.Ref.LeaderPID, StartTime: tree.Ref.StartTime}})
	if OutlivesParent && !waitUntil(killTimeout, func() bool { return !isLocked(path) }) {
		t.Error("an orphan without the token is still alive")
	}
}

func isLocked(path string) bool {
	lock := flock.New(path)
	defer lock.Close()
	isAcquired, _ := lock.TryLock()
	return !isAcquired
}
