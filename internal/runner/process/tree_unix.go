//go:build unix

package process

import (
	"bytes"
	"os"
	"syscall"
	"time"

	"taskboard/internal/proctable"
)

// OutlivesParent is true because commands keep running when their parent process is killed.
const OutlivesParent = true

// NewDetachedAttr returns attributes that start a process in a new session and process group, so that it receives no
// terminal signals.
func NewDetachedAttr() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func (t *Tree) startProcess() error {
	t.cmd.SysProcAttr = NewDetachedAttr()
	if err := t.cmd.Start(); err != nil {
		return err
	}
	t.Ref.LeaderPID = t.cmd.Process.Pid
	t.Ref.StartTime = proctable.Get(t.Ref.LeaderPID).StartTime
	t.tracker = newTreeTracker(t.Ref)
	t.tracker.groupIDs[t.Ref.LeaderPID] = true
	return nil
}

// Terminate sends SIGTERM to the whole tree, and kills any process that remains after GracePeriod.
func (t *Tree) Terminate() {
	t.tracker.signalAll(syscall.SIGTERM)
	t.tracker.signalAll(syscall.SIGCONT) // a stopped process cannot handle SIGTERM
	if !waitUntil(GracePeriod, func() bool { return len(t.tracker.findMemberPIDs()) == 0 }) {
		t.tracker.killAll()
	}
}

// Close kills the processes that remain in the exited command's process group.
func (t *Tree) Close() { _ = syscall.Kill(-t.Ref.LeaderPID, syscall.SIGKILL) }

// KillOrphans kills the process trees in refs, which a dead process started, and reports whether all have exited.
func KillOrphans(refs []Ref) bool {
	if len(refs) == 0 {
		return true
	}
	time.Sleep(2 * exitPollInterval) // the token is not visible in a new process's environment until exec
	return newTreeTracker(refs...).killAll()
}

// treeTracker finds the processes that have a token in their environment, their descendants, and the process groups
// that they lead. One process group is not enough: agents start their shells in separate groups.
type treeTracker struct {
	tokenEntries [][]byte
	// startTimeByPID records each member found so far, because a reparented process may not be identifiable otherwise.
	startTimeByPID map[int]string
	groupIDs       map[int]bool
}

func newTreeTracker(refs ...Ref) treeTracker {
	tracker := treeTracker{startTimeByPID: map[int]string{}, groupIDs: map[int]bool{}}
	for _, ref := range refs {
		tracker.tokenEntries = append(tracker.tokenEntries, []byte(tokenEnvVar+"="+ref.Token+"\x00"))
		if ref.StartTime != "" {
			tracker.startTimeByPID[ref.LeaderPID] = ref.StartTime
		}
	}
	return tracker
}

func (tracker treeTracker) hasToken(pid int) bool {
	environment := proctable.ReadEnvironment(pid)
	for _, tokenEntry := range tracker.tokenEntries {
		if bytes.Contains(environment, tokenEntry) {
			return true
		}
	}
	return false
}

func (tracker treeTracker) findMemberPIDs() map[int]bool {
	processes := proctable.List()
	memberPIDs := map[int]bool{}
	addMember := func(p proctable.Info) {
		memberPIDs[p.PID] = true
		tracker.startTimeByPID[p.PID] = p.StartTime
		if p.GroupID == p.PID {
			tracker.groupIDs[p.PID] = true
		}
	}
	for _, p := range processes {
		if tracker.startTimeByPID[p.PID] == p.StartTime || tracker.hasToken(p.PID) {
			addMember(p)
		}
	}
	for previousCount := -1; previousCount < len(memberPIDs); {
		previousCount = len(memberPIDs)
		for _, p := range processes {
			if memberPIDs[p.ParentPID] || tracker.groupIDs[p.GroupID] {
				addMember(p)
			}
		}
	}
	delete(memberPIDs, os.Getpid())
	return memberPIDs
}

// signalAll sends a signal to every member, and reports whether there was any.
func (tracker treeTracker) signalAll(signal syscall.Signal) bool {
	memberPIDs := tracker.findMemberPIDs()
	for pid := range memberPIDs {
		_ = syscall.Kill(pid, signal)
	}
	return len(memberPIDs) > 0
}

func (tracker treeTracker) killAll() (allExited bool) {
	return waitUntil(killTimeout, func() bool { return !tracker.signalAll(syscall.SIGKILL) })
}
