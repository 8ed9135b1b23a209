package model

import "strings"

// Status is one of the constants below, or a custom value from a task file.
type Status string

// The three statuses that every format supports, followed by those that only some support.
const (
	Pending    Status = "pending"
	InProgress Status = "in_progress"
	Completed  Status = "completed"
	// Blocked is pending, but never ready.
	Blocked Status = "blocked"
	// Failed is unfinished and never ready.
	Failed Status = "failed"
	// Cancelled is finished, but does not unblock dependents.
	Cancelled Status = "cancelled"
)

var separatorRemover = strings.NewReplacer(" ", "", "_", "", "-", "")

// NormalizeKey lower-cases text and removes spaces, underscores and hyphens, for comparison.
func NormalizeKey(text string) string {
	return separatorRemover.Replace(strings.ToLower(strings.TrimSpace(text)))
}

// normalizeKeyword is NormalizeKey for an enum keyword. It also converts full-width characters to ASCII and trims
// trailing full stops.
func normalizeKeyword(text string) string {
	toHalfWidth := func(r rune) rune {
		if '！' <= r && r <= '～' {
			return r - '！' + '!'
		}
		return r
	}
	return strings.TrimRight(NormalizeKey(strings.Map(toHalfWidth, text)), ".。")
}

// ParseStatus parses a status name, ignoring case, spaces and separators. An ambiguous name, such as "queued" or
// "approved", is returned unchanged.
func ParseStatus(text string) Status {
	if s := Status(text); s.IsStandard() {
		return s
	}
	switch normalizeKeyword(text) {
	case "pending", "open", "todo", "notstarted", "ready", "待办", "待处理", "未开始":
		return Pending
	case "inprogress", "running", "doing", "started", "working", "wip", "进行中", "执行中":
		return InProgress
	case "completed", "complete", "done", "finished", "closed", "resolved", "succeeded", "success", "已完成", "完成":
		return Completed
	case "blocked", "受阻", "阻塞", "已阻塞":
		return Blocked
	case "failed", "failure", "error", "errored", "失败", "已失败":
		return Failed
	case "cancelled", "canceled", "deleted", "abandoned", "dropped", "skipped", "wontfix", "wontdo", "已取消", "取消":
		return Cancelled
	}
	return Status(text)
}

// UnmarshalText implements encoding.TextUnmarshaler with ParseStatus, as for task files.
func (s *Status) UnmarshalText(text []byte) error {
	*s = ParseStatus(string(text))
	return nil
}

// Public returns the status that commands report: Blocked maps to Pending.
func (s Status) Public() Status {
	if s == Blocked {
		return Pending
	}
	return s
}

// Phase groups statuses by how far the work has progressed.
type Phase int

// The phases, in order.
const (
	PendingPhase Phase = iota
	ActivePhase
	FinishedPhase
	PhaseCount = 3
)

// Phase returns the phase of tasks with this status.
func (s Status) Phase() Phase {
	switch s {
	case Pending, Blocked, Failed:
		return PendingPhase
	case InProgress:
		return ActivePhase
	case Completed, Cancelled:
		return FinishedPhase
	}
	switch NormalizeKey(string(s)) {
	case "claimed", "active", "review", "inreview", "reviewing", "needsreview", "underreview", "readyforreview",
		"testing", "verifying", "qa", "审核中", "测试中":
		return ActivePhase
	}
	if parsed := ParseStatus(string(s)); parsed != s {
		return parsed.Phase()
	}
	return PendingPhase
}

// Status returns the standard status of the phase.
func (p Phase) Status() Status { return [PhaseCount]Status{Pending, InProgress, Completed}[p] }

// IsStandard reports whether this is one of the three statuses that an edit can set.
func (s Status) IsStandard() bool { return s == Pending || s == InProgress || s == Completed }

// IsKnown reports whether s is one of the Status constants, as opposed to a custom value.
func (s Status) IsKnown() bool {
	return s.IsStandard() || s == Blocked || s == Failed || s == Cancelled
}

// IsFinished reports whether s is terminal: completed or cancelled.
func (s Status) IsFinished() bool { return s.Phase() == FinishedPhase }
