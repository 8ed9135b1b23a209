//go:build unix && !linux && !darwin

package proctable

import (
	"os/exec"
	"strconv"
	"strings"
)

// Get returns the process with the given id, or the zero Info.
func Get(pid int) Info {
	for _, p := range List() {
		if p.PID == pid {
			return p
		}
	}
	return Info{}
}

// List returns all live processes.
func List() (processes []Info) {
	table, _ := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "state=", "-o", "ucomm=", "-o", "lstart=").Output()
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); len(fields) > 5 && fields[3][0] != 'Z' {
			pid, _ := strconv.Atoi(fields[0])
			parentPID, _ := strconv.Atoi(fields[1])
			groupID, _ := strconv.Atoi(fields[2])
			processes = append(processes, Info{PID: pid, ParentPID: parentPID, GroupID: groupID, Name: fields[4], StartTime: strings.Join(fields[5:], " ")})
		}
	}
	return processes
}

// ReadEnvironment returns nil: there is no portable way to read another process's environment, so a tree is found only
// by parent id and process group.
func ReadEnvironment(int) []byte { return nil }

// ReadArguments returns nil, as ReadEnvironment does.
func ReadArguments(int) []byte { return nil }
