package proctable

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// zombieState is SZOMB in sys/proc.h.
const zombieState = 5

func newInfo(info *unix.KinfoProc) Info {
	if info.Proc.P_stat == zombieState {
		return Info{}
	}
	return Info{
		PID:        int(info.Proc.P_pid),
		ParentPID:  int(info.Eproc.Ppid),
		GroupID:    int(info.Eproc.Pgid),
		StartTime:  strconv.FormatInt(info.Proc.P_starttime.Nano(), 10),
		StartTicks: info.Proc.P_starttime.Nano(),
		Name:       unix.ByteSliceToString(info.Proc.P_comm[:]),
		IsDetached: info.Eproc.Tdev == -1,
	}
}

// Get returns the process with the given id, or the zero Info.
func Get(pid int) Info {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Info{}
	}
	return newInfo(info)
}

// List returns all live processes.
func List() (processes []Info) {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range infos {
		if p := newInfo(&infos[i]); p.PID != 0 {
			processes = append(processes, p)
		}
	}
	return processes
}

// ReadEnvironment returns the raw arguments of process pid, followed by its environment.
func ReadEnvironment(pid int) []byte {
	environment, _ := unix.SysctlRaw("kern.procargs2", pid)
	return environment
}

// ReadArguments returns the same data as ReadEnvironment, because the system call does not separate the two.
func ReadArguments(pid int) []byte { return ReadEnvironment(pid) }
