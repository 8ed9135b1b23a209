package format

import (
	"cmp"
	"path/filepath"
)

// TeamStyle identifies how a format's agents store their roster and inboxes.
type TeamStyle uint8

// TeamStyle values.
const (
	NoTeam TeamStyle = iota
	// RosterAndInbox stores config.json and inbox/ in .team, next to the task directory.
	RosterAndInbox
	// Mailboxes stores inboxes in .mailboxes, next to the task directory, and has no roster.
	Mailboxes
	// MailboxesCachedClaim is Mailboxes for teammates that cache their claimed task in memory.
	MailboxesCachedClaim
	// ClaudeRoster and QwenRoster store config.json in teams/NAME, for the list tasks/NAME.
	ClaudeRoster
	QwenRoster
)

// Team is the location of the roster and inboxes for one task directory.
type Team struct {
	Style TeamStyle
	// Dir need not exist. It is empty for NoTeam.
	Dir string
}

// LocateTeam returns the team style and team directory that the format uses for the task directory dir.
func (f *Format) LocateTeam(dir string) Team { return cmp.Or(f, Numbered).teamStyle.locateTeam(dir) }

func (style TeamStyle) locateTeam(dir string) Team {
	parent := filepath.Dir(dir)
	switch {
	case style == RosterAndInbox:
		return Team{Style: style, Dir: filepath.Join(parent, ".team")}
	case style == Mailboxes, style == MailboxesCachedClaim:
		return Team{Style: style, Dir: filepath.Join(parent, ".mailboxes")}
	case style != NoTeam && filepath.Base(parent) == "tasks":
		return Team{Style: style, Dir: filepath.Join(filepath.Dir(parent), "teams", filepath.Base(dir))}
	}
	return Team{}
}

// hasTeamDir reports whether dir is a project's task directory with an existing team directory of this style.
func (style TeamStyle) hasTeamDir(dir string) bool {
	return filepath.Base(dir) == TaskDirName && pathExists(style.locateTeam(dir).Dir)
}
