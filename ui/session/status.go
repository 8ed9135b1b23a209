package session

import (
	"time"

	"taskboard/internal/i18n"
)

// Status is the result of the last action, displayed in the status line. The zero value displays nothing.
type Status struct {
	Text, Note i18n.Message
	IsError    bool
	// IsProgress is true if Text describes an edit that is still running.
	IsProgress bool

	expiresAt time.Time
}

const statusDuration = 8 * time.Second

// Status returns the content of the status line.
func (s *Session) Status() Status { return s.status }

// ShowStatus displays text in the status line, followed by notes about side effects.
func (s *Session) ShowStatus(text i18n.Message, notes ...i18n.Message) {
	s.status = Status{Text: text, Note: i18n.JoinStatements(notes...), expiresAt: time.Now().Add(statusDuration)}
}

// ShowError displays text in the status line as an error.
func (s *Session) ShowError(text i18n.Message) {
	s.status = Status{Text: text, IsError: true, expiresAt: time.Now().Add(2 * statusDuration)}
}

// ShowEditError displays cause as the error of an edit made in origin, a session that the user has switched away from.
func (s *Session) ShowEditError(origin *Session, cause i18n.Message) {
	s.ShowError(i18n.ErrEditFailedInPlan(origin.Title(), cause))
}

// ClearStatus clears the status line, so that the footer displays the key hints again.
func (s *Session) ClearStatus() { s.status = Status{} }

// Notice returns the message that is displayed from when the plan is opened until it is dismissed.
func (s *Session) Notice() i18n.Message { return s.notice }

// DismissNotice clears the notice.
func (s *Session) DismissNotice() { s.notice = i18n.Message{} }
