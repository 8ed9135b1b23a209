package inbox

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/safefile"
	"taskboard/store/format"
)

const (
	rosterFileName = "config.json"
	// maxFileSize is the maximum size in bytes of a roster or inbox file.
	maxFileSize = 16 << 20
	// idleTimeout is the idle time after which a self-terminating teammate exits.
	idleTimeout = 60 * time.Second
	// recentWriteWindow is the maximum age of a write that counts as recent. It is shorter than any model call.
	recentWriteWindow = 200 * time.Millisecond
)

func getCapabilities(style format.TeamStyle) capabilities {
	switch style {
	case format.RosterAndInbox:
		return capabilities{HasInboxes: true, HasLeadInbox: true, HasRoster: true, IdleTimeout: idleTimeout, Lead: "lead"}
	case format.Mailboxes:
		return capabilities{HasInboxes: true, HasLeadInbox: true, ReadsSubjectOnly: true, IdleTimeout: idleTimeout, Lead: "lead"}
	case format.MailboxesCachedClaim:
		return capabilities{HasInboxes: true, HasLeadInbox: true, CachesClaim: true, Lead: "lead"}
	case format.ClaudeRoster:
		return capabilities{HasRoster: true, Lead: "team-lead"}
	case format.QwenRoster:
		return capabilities{HasRoster: true, HasLeadInbox: true, Lead: "leader"}
	}
	return capabilities{}
}

// getInboxDir returns the directory that contains the team's inbox files.
func getInboxDir(location format.Team) string {
	switch location.Style {
	case format.RosterAndInbox:
		return filepath.Join(location.Dir, "inbox")
	case format.QwenRoster:
		return filepath.Join(location.Dir, "inboxes")
	}
	return location.Dir
}

// readTeam returns the state of the team at location, with the current delivery status of each of messages.
func readTeam(location format.Team, messages agent.Outbox) team {
	t := team{location: location, capabilities: getCapabilities(location.Style), Messages: slices.Clone(messages)}
	info, err := os.Lstat(location.Dir)
	t.Exists = err == nil && info.IsDir()
	if !t.Exists {
		return t
	}
	if t.HasRoster {
		t.Roster = readRoster(location.Dir, t.IdleTimeout)
	}
	inboxByName := map[string][]byte{}
	for i, m := range t.Messages {
		if m.Status == agent.Sent && !hasUnreadMessage(location, m, inboxByName) {
			t.Messages[i].Status = agent.Read
			t.Messages[i].WasJustRead = time.Since(info.ModTime()) < recentWriteWindow
		}
	}
	return t
}

// hasUnreadMessage reports whether m is unread in its recipient's inbox. inboxByName caches the file contents, so each
// inbox is read once.
func hasUnreadMessage(location format.Team, m agent.Message, inboxByName map[string][]byte) bool {
	if !isInboxName(m.To) {
		return false
	}
	raw, isCached := inboxByName[m.To]
	if !isCached {
		raw, _ = safefile.ReadFile(getInboxDir(location), buildFileName(location, m.To), maxFileSize)
		inboxByName[m.To] = raw
	}
	if location.Style == format.QwenRoster {
		return hasUnreadQwenMessage(raw, m)
	}
	return bytes.Contains(raw, []byte(formatUnixSeconds(m.At)))
}
