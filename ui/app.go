package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/ui/action"
	"taskboard/ui/canvas"
	"taskboard/ui/dialog"
	"taskboard/ui/session"
	"taskboard/ui/view"
)

// app is the root Bubble Tea model. Update changes the state and computes the layout, View only renders, and neither
// blocks on disk I/O.
type app struct {
	options Options
	canvas  *canvas.Canvas
	session *session.Session
	views   view.Stack
	dialogs *dialog.Queue

	caption string
	// keysShownUntil is when the pressed-key display expires.
	keysShownUntil time.Time
	// nextTickTime is the deadline of the pending timer, or zero if there is none.
	nextTickTime time.Time

	// These fields are set by computeLayout.
	isBannerVisible bool
	viewArea        canvas.Rect
}

type (
	tickMsg    time.Time
	captionMsg string
)

func newApp(ctx context.Context, options Options) *app {
	renderOptions := canvas.RenderOptions{
		Theme:    options.Theme,
		ASCII:    options.ASCII || isAmbiguousWideByEnv(),
		Profile:  colorprofile.TrueColor,
		Language: options.Language,
	}
	return &app{options: options, canvas: canvas.New(renderOptions), session: openSession(ctx, options), dialogs: &dialog.Queue{}}
}

func openSession(ctx context.Context, options Options) *session.Session {
	sessionOptions := session.Options{
		Title:         options.Title,
		Language:      options.Language,
		Notice:        options.Notice,
		Follower:      options.Follower,
		IsScripted:    options.Captions != nil,
		FrameInterval: time.Second / framesPerSecond,
		OnLoaded:      options.OnLoaded,
	}
	if len(options.Replay) == 0 {
		return session.Open(ctx, options.Store, sessionOptions)
	}
	if sessionOptions.Title == "" && options.Store != nil {
		sessionOptions.Title = session.FormatPlanName(options.Store)
	}
	return session.NewReplay(options.Replay, options.Speed, sessionOptions)
}

func (a *app) actionContext() action.Context {
	return action.Context{Context: dialog.Context{Session: a.session, Dialogs: a.dialogs}, Views: &a.views}
}

// Init implements tea.Model.
func (a *app) Init() tea.Cmd {
	cmds := []tea.Cmd{a.session.Start(), a.waitForCaption(), probeAmbiguousWidth()}
	if a.options.Theme != canvas.Dark && a.options.Theme != canvas.Light {
		cmds = append(cmds, tea.RequestBackgroundColor)
	}
	return tea.Batch(cmds...)
}

func (a *app) waitForCaption() tea.Cmd {
	if a.options.Captions == nil {
		return nil
	}
	return func() tea.Msg {
		if caption, ok := <-a.options.Captions; ok {
			return captionMsg(caption)
		}
		return nil
	}
}

// Update implements tea.Model.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	handlerCmd := a.handleMsg(msg)
	if request := a.session.PopStatusNameRequest(); request != nil {
		dialog.OpenStatusWordPrompt(a.actionContext().Context, request)
	}
	if a.session.PopImportOffer() {
		dialog.OpenImportOffer(a.actionContext().Context)
	}
	switchCmd := a.switchPlanIfRequested()
	notifyCmd := a.sendNotification(a.session.FinishUpdate())
	a.computeLayout()
	return a, tea.Batch(handlerCmd, switchCmd, notifyCmd, a.session.LoadRequestedWork(), a.scheduleTick())
}

func (a *app) handleMsg(msg tea.Msg) tea.Cmd {
	renderOptions := a.canvas.Options()
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		a.canvas.Width = msg.Width
		a.canvas.Height = msg.Height
	case tea.BackgroundColorMsg:
		renderOptions.Theme = canvas.Light
		if msg.IsDark() {
			renderOptions.Theme = canvas.Dark
		}
		a.canvas.SetOptions(renderOptions)
	case tea.ColorProfileMsg:
		renderOptions.Profile = msg.Profile
		a.canvas.SetOptions(renderOptions)
	case tea.CursorPositionMsg:
		return a.handleWidthProbe(msg)
	case tickMsg:
		if time.Time(msg).Equal(a.nextTickTime) {
			a.nextTickTime = time.Time{}
			a.session.InvalidateCaches()
		}
	case captionMsg:
		a.caption = string(msg)
		return a.waitForCaption()
	case session.Msg:
		return a.session.HandleMsg(msg)
	case tea.KeyPressMsg:
		return a.handleKey(msg)
	case tea.MouseMsg:
		return a.handleMouse(msg)
	default:
		if activeDialog := a.dialogs.Front(); activeDialog != nil {
			return activeDialog.Update(a.actionContext().Context, msg)
		}
	}
	return nil
}

func (a *app) handleKey(msg tea.KeyPressMsg) tea.Cmd {
	key := dialog.ParseKey(msg)
	ctx := a.actionContext()
	a.session.RecordUserInput()
	a.showKey(key)
	// ctrl+c and ctrl+z bypass any open dialog.
	if activeDialog := a.dialogs.Front(); activeDialog != nil && key != "ctrl+c" && key != "ctrl+z" {
		return activeDialog.Update(ctx.Context, msg)
	}
	if key == "esc" && a.session.CancelSlowEdit() {
		return nil
	}
	a.session.ClearStatus()
	a.session.ClearPendingSelection()
	if boundAction := action.FindByKey(ctx, key); boundAction != nil {
		return a.views.DispatchAction(ctx, boundAction)
	}
	return nil
}

// showKey adds key to the pressed-key display used for screencasts, if Options.ShowKeys is set.
func (a *app) showKey(key string) {
	const maxKeys, displayDuration = 5, 2 * time.Second
	if a.options.ShowKeys {
		pressedKeys := append(a.canvas.PressedKeys, key)
		a.canvas.PressedKeys = pressedKeys[max(0, len(pressedKeys)-maxKeys):]
		a.keysShownUntil = time.Now().Add(displayDuration)
	}
}

func (a *app) handleMouse(msg tea.MouseMsg) tea.Cmd {
	if a.dialogs.Front() != nil {
		return nil
	}
	a.session.RecordUserInput()
	return a.views.HandleMouse(a.actionContext(), a.renderView(), msg)
}

// switchPlanIfRequested replaces the session if it requested another plan. Open dialogs are not carried over to a
// different plan.
func (a *app) switchPlanIfRequested() tea.Cmd {
	if a.dialogs.Front() == nil {
		a.session.SwitchToFollowedPlan()
	}
	next, isSamePlan := a.session.OpenNextPlan()
	if next == nil {
		return nil
	}
	if !isSamePlan {
		dialogs, unreportedErr := a.dialogs.ResetForPlanSwitch()
		a.dialogs = dialogs
		if unreportedErr != nil {
			next.ShowEditError(a.session, i18n.FromError(unreportedErr))
		}
	}
	a.session = next
	a.views = view.Stack{}
	return next.Start()
}

func (a *app) sendNotification(message i18n.Message) tea.Cmd {
	if message.IsZero() || !a.options.Notify {
		return nil
	}
	title := "taskboard: " + a.canvas.Localize(a.session.Title())
	// Many terminals ignore notifications, as does tmux by default, so also send the bell, which all of them support.
	return tea.Batch(tea.Notify(text.SanitizeLine(title), text.SanitizeLine(a.canvas.Localize(message))), tea.Raw("\a"))
}

// scheduleTick sets a timer for the next time-based screen change, unless an earlier timer is pending.
func (a *app) scheduleTick() tea.Cmd {
	now := time.Now()
	deadline := a.session.NextRefreshTime(now)
	if a.keysShownUntil.After(now) && a.keysShownUntil.Before(deadline) {
		deadline = a.keysShownUntil
	}
	if !a.nextTickTime.IsZero() && !deadline.Before(a.nextTickTime) {
		return nil
	}
	a.nextTickTime = deadline
	return tea.Tick(deadline.Sub(now), func(time.Time) tea.Msg { return tickMsg(deadline) })
}
