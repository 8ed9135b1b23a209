package inbox

import (
	"strings"
	"time"
	"unicode"

	"taskboard/internal/agent"
	"taskboard/store/format"
)

// capabilities describes how the agents of a format claim tasks and receive messages.
type capabilities struct {
	// HasInboxes is true if teammates read inboxes that taskboard can write to. HasLeadInbox is the same for the lead.
	HasInboxes, HasLeadInbox bool
	// HasRoster is true if a file lists every teammate.
	HasRoster bool
	// CachesClaim is true if a teammate keeps its claim in memory: it works only on a task that it claimed itself, and
	// releases the claim only when that task is completed with it as the owner.
	CachesClaim bool
	// ReadsSubjectOnly is true if a teammate that claims a task does not receive its description.
	ReadsSubjectOnly bool
	// IdleTimeout is the idle time after which a teammate exits; zero means no timeout.
	IdleTimeout time.Duration
	Lead        string
}

// team is the agent state read from the files next to a plan. The zero value means no team.
type team struct {
	capabilities
	location format.Team
	// Exists is true if the team's directory exists.
	Exists bool
	Roster []member
	// Messages lists the messages from taskboard, oldest first.
	Messages agent.Outbox
}

// member is a roster entry. State is empty if the roster does not record one.
type member struct {
	Name, Role string
	State      agent.State
}

// isInboxName reports whether name is a valid inbox name. Names are untrusted input, so anything that could be a path
// is rejected.
func isInboxName(name string) bool {
	const maxLength = 128
	isDisallowed := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-. ", r)
	}
	return name != "" && len(name) <= maxLength && name[0] != '.' && !strings.ContainsFunc(name, isDisallowed)
}
