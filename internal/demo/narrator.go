package demo

import (
	"context"
	"sync"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// Delays at normal speed.
const (
	// captionReadingDelay is the delay between displaying a caption and sending the key presses that it describes.
	captionReadingDelay = 2500 * time.Millisecond
	graphDuration       = 3500 * time.Millisecond
	typingDelay         = 90 * time.Millisecond
	// userIdleTimeout is the maximum time to wait for a userAction after the user's latest input.
	userIdleTimeout = 15 * time.Second
	// scriptedInputTimeout is the maximum time to wait for scripted key presses to take effect.
	scriptedInputTimeout = 3 * time.Second
)

// The arguments of Board.PressKey for keys that type no text.
const (
	enterKey  = '\r'
	escapeKey = '\x1b'
)

// Board receives the script's input. It discards that input after the first user input.
type Board interface {
	SelectTask(ctx context.Context, id model.ID)
	PressKey(ctx context.Context, character rune)
	// GetLastInputTime returns the time of the user's latest input, or the zero time.
	GetLastInputTime() time.Time
}

// narrator sends the captions and simulates user input until there is real user input. It is safe for concurrent use.
type narrator struct {
	Options
	board    Board
	captions chan<- string

	mu          sync.Mutex
	lastCaption string
}

func (n *narrator) showCaption(ctx context.Context, message i18n.Message) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if caption := message.Localize(n.Language); caption != n.lastCaption {
		select {
		case n.captions <- caption:
			n.lastCaption = caption
		case <-ctx.Done():
		}
	}
}

// showGraph switches the board to the dependency graph for graphDuration. It returns ctx's error.
func (n *narrator) showGraph(ctx context.Context) error {
	n.showCaption(ctx, i18n.DemoGraphShown)
	n.board.PressKey(ctx, 'v')
	n.sleep(ctx, graphDuration)
	n.board.PressKey(ctx, 'v')
	return ctx.Err()
}

// keyPress is a key and the delay after it.
type keyPress struct {
	character rune
	delay     time.Duration
}

func convertToKeyPresses(text string) (keys []keyPress) {
	for _, character := range text {
		keys = append(keys, keyPress{character, typingDelay})
	}
	return keys
}

// userAction is a step of the script that a user performs on the board.
type userAction struct {
	taskID  model.ID
	caption i18n.Message
	// keys perform the action on the selected task.
	keys []keyPress
	// isPending reports whether the action has yet to be performed.
	isPending func() bool
	// apply performs the action directly on the store.
	apply func() error
}

// performAction blocks until action.isPending returns false. It sends action.keys unless there was user input, and
// calls action.apply after scriptedInputTimeout or, if there was user input, userIdleTimeout.
func (n *narrator) performAction(ctx context.Context, action userAction) error {
	n.showCaption(ctx, action.caption)
	n.board.SelectTask(ctx, action.taskID)
	n.sleep(ctx, captionReadingDelay)
	for _, key := range action.keys {
		if !n.board.GetLastInputTime().IsZero() {
			break
		}
		n.board.PressKey(ctx, key.character)
		n.sleep(ctx, key.delay)
	}
	for startTime := time.Now(); ctx.Err() == nil && action.isPending(); n.sleep(ctx, pollInterval) {
		isTimedOut := time.Since(startTime) > n.scaleDelay(scriptedInputTimeout)
		if inputTime := n.board.GetLastInputTime(); !inputTime.IsZero() {
			isTimedOut = min(time.Since(startTime), time.Since(inputTime)) > n.scaleDelay(userIdleTimeout)
		}
		if isTimedOut {
			return action.apply()
		}
	}
	return ctx.Err()
}
