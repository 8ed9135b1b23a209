// Package proctable reads the operating system's process table.
package proctable

import (
	"iter"
	"os"
	"strings"
)

// Info describes a live process. The zero value means that the process does not exist.
type Info struct {
	PID, ParentPID, GroupID int
	// Name is the executable's name, which the system may truncate.
	Name string
	// StartTime distinguishes the process from a later one that reuses its id.
	StartTime string
	// StartTicks is a start time that is comparable between the processes of one boot. It is zero if unknown.
	StartTicks int64
	// IsDetached is true if the process is known to have no controlling terminal.
	IsDetached bool
}

// Ref is a serializable reference to a process that is safe against PID reuse. The zero value refers to no process.
type Ref struct {
	PID       int    `json:"pid"`
	StartTime string `json:"startTime"`
	Namespace string `json:"namespace,omitzero"`
}

// Ref returns a reference to the process.
func (p Info) Ref() Ref { return Ref{PID: p.PID, StartTime: p.StartTime, Namespace: getNamespace()} }

// IsAlive reports whether the process exists. It is true for a process in another PID namespace, which a sandboxed
// caller cannot inspect.
func (r Ref) IsAlive() bool {
	return r.PID != 0 && (r.isInOtherNamespace() || Get(r.PID).StartTime == r.StartTime)
}

// GetSelf returns the calling process.
func GetSelf() Info { return Get(os.Getpid()) }

// IterateAncestors yields the parent of p, then its parent, and so on.
func (p Info) IterateAncestors() iter.Seq[Info] {
	// On Windows a parent id can be reused, which could form a cycle.
	const maxDepth = 64
	return func(yield func(Info) bool) {
		ancestor := p
		for range maxDepth {
			if ancestor = Get(ancestor.ParentPID); ancestor.PID == 0 || !yield(ancestor) {
				return
			}
		}
	}
}

// GetEnv returns the initial value of the environment variable name in the process, or "".
func (p Info) GetEnv(name string) string {
	for entry := range strings.SplitSeq(string(ReadEnvironment(p.PID)), "\x00") {
		if value, isMatch := strings.CutPrefix(entry, name+"="); isMatch {
			return value
		}
	}
	return ""
}
