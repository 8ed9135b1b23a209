// Package ui implements the board as a Bubble Tea program. It connects a session, its views and dialogs, and a canvas,
// and runs the message loop.
package ui

import (
	"taskboard/internal/i18n"
	"taskboard/model/history"
	"taskboard/store"
	"taskboard/store/locate"
	"taskboard/ui/canvas"
)

// Options configures the content and appearance of the board.
type Options struct {
	// Store is the task directory to watch. In a replay it only supplies the title and may be nil.
	Store *store.Store
	// Title overrides the directory name in the header.
	Title string
	// Notice explains how the plan was located, if that may be unexpected. It is displayed until dismissed.
	Notice i18n.Message
	// Follower, if set, switches the board from Store to the project's current plan when that changes.
	Follower *locate.Follower
	Language i18n.Language
	Theme    canvas.Theme
	ASCII    bool
	Notify   bool
	ShowKeys bool
	// OnLoaded, if set, is called after the tasks of a directory are first rendered.
	OnLoaded func()
	// Captions supplies the captions of a scripted demo. Each replaces the previous one.
	Captions <-chan string
	// Autopilot, if set, supplies the key presses of a scripted demo.
	Autopilot *Autopilot
	// Replay, if not empty, is played back read-only instead of watching Store, at Speed times the normal rate.
	Replay []history.Event
	Speed  float64
}
