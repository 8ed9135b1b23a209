package proctable

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
)

// Field indexes in /proc/PID/stat, counted from the field after the command name.
const (
	stateFieldIndex     = 0
	parentPIDFieldIndex = 1
	groupIDFieldIndex   = 2
	terminalFieldIndex  = 4
	startTimeFieldIndex = 19
)

var getBootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(bytes.TrimSpace(id))
})

// Get returns the live process pid, or the zero Info.
func Get(pid int) Info {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	nameEnd := bytes.LastIndexByte(stat, ')')
	fields := strings.Fields(string(stat[nameEnd+1:]))
	if len(fields) <= startTimeFieldIndex || fields[stateFieldIndex] == "Z" || fields[stateFieldIndex] == "X" {
		return Info{}
	}
	parentPID, _ := strconv.Atoi(fields[parentPIDFieldIndex])
	groupID, _ := strconv.Atoi(fields[groupIDFieldIndex])
	startTicks, _ := strconv.ParseInt(fields[startTimeFieldIndex], 10, 64)
	return Info{
		PID:        pid,
		ParentPID:  parentPID,
		GroupID:    groupID,
		Name:       string(stat[bytes.IndexByte(stat, '(')+1 : nameEnd]),
		StartTime:  getBootID() + " " + fields[startTimeFieldIndex],
		StartTicks: startTicks,
		IsDetached: fields[terminalFieldIndex] == "0",
	}
}

// List returns all live processes.
func List() (processes []Info) {
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if pid, err := strconv.Atoi(e.Name()); err == nil {
			if p := Get(pid); p.PID != 0 {
				processes = append(processes, p)
			}
		}
	}
	return processes
}

// ReadEnvironment returns the NUL-separated environment of process pid.
func ReadEnvironment(pid int) []byte {
	environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return environment
}

var getNamespace = sync.OnceValue(func() string {
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return namespace
})

// isInOtherNamespace reports whether r was recorded since the last boot, in a PID namespace other than the caller's.
func (r Ref) isInOtherNamespace() bool {
	return r.Namespace != getNamespace() && strings.HasPrefix(r.StartTime, getBootID())
}

// ReadArguments returns the NUL-separated arguments of process pid.
func ReadArguments(pid int) []byte {
	arguments, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return arguments
}
