package process

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// OutlivesParent is false because Windows terminates a job object's processes when its last handle closes.
const OutlivesParent = false

// NewDetachedAttr returns attributes that start a process in a new process group, so that it does not receive the
// console's Ctrl+C.
func NewDetachedAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

// treeTracker wraps a job object, which no descendant can leave.
type treeTracker struct{ job windows.Handle }

// startProcess starts the command suspended until it is assigned to the job object, so that it cannot create a process
// outside it.
func (t *Tree) startProcess() (err error) {
	t.tracker.job, err = newJobObject()
	if err != nil {
		return err
	}
	t.cmd.SysProcAttr = NewDetachedAttr()
	t.cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	if err := t.cmd.Start(); err != nil {
		t.Close()
		return err
	}
	t.Ref.LeaderPID = t.cmd.Process.Pid
	if err := t.tracker.assignAndResume(t.Ref.LeaderPID); err != nil {
		_ = t.cmd.Process.Kill()
		_ = t.cmd.Wait()
		t.Close()
		return err
	}
	return nil
}

func newJobObject() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
	}
	return job, err
}

// assignAndResume assigns the suspended process pid to the job object and resumes it.
func (tracker treeTracker) assignAndResume(pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(tracker.job, process); err != nil {
		return err
	}
	// os/exec has closed the thread's handle, which ResumeThread would need.
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// jobAccountingInfo is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type jobAccountingInfo struct {
	times                                                                [4]int64
	pageFaultCount, totalProcesses, activeProcesses, terminatedProcesses uint32
}

func (tracker treeTracker) isEmpty() bool {
	var info jobAccountingInfo
	err := windows.QueryInformationJobObject(tracker.job, windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
	return err == nil && info.activeProcesses == 0
}

// Terminate sends CTRL_BREAK_EVENT to the process group, and kills any process that remains after GracePeriod.
func (t *Tree) Terminate() {
	select {
	case <-t.exited: // CTRL_BREAK_EVENT for a group whose leader has exited can reach the whole console
	default:
		if windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(t.Ref.LeaderPID)) == nil {
			waitUntil(GracePeriod, t.tracker.isEmpty)
		}
	}
	_ = windows.TerminateJobObject(t.tracker.job, 1)
	waitUntil(killTimeout, t.tracker.isEmpty)
}

// Close kills the remaining descendants of an exited command.
func (t *Tree) Close() { _ = windows.CloseHandle(t.tracker.job) }

// KillOrphans is a no-op on Windows: the processes were terminated when their job objects closed.
func KillOrphans([]Ref) bool { return true }
