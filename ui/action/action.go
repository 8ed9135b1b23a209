// Package action is the registry of user actions. Each action has a name, key bindings, help text, preconditions and a
// handler. Key and mouse dispatch, hints and help are derived from the registry.
package action

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/dialog"
)

// Action is an entry in the registry.
type Action struct {
	Name string
	// Keys holds Bubble Tea key names. The first one is displayed in hints.
	Keys []string
	Help i18n.Message
	// HelpLine, if set, is the text of a help screen line shared by all actions with the same value.
	HelpLine i18n.Message
	Group    Group
	// SortOrder orders the actions of a group that are registered in different files.
	SortOrder int

	// Scope restricts where the action is available. Out of scope, its keys are ignored or handled by another action.
	Scope Condition
	// Preconditions are evaluated in order. The first failure is displayed in the status line.
	Preconditions []Condition
	// TargetsTask makes a view that lists items other than tasks first select the task under its cursor.
	TargetsTask bool
	// IsEdit is true if the action modifies the plan.
	IsEdit bool

	// Run is the default handler, used unless the active view handles the action.
	Run func(Context) tea.Cmd
	// Move is the cursor movement that the action applies to the focused list.
	Move canvas.Move
}

// Group is a section of the help screen.
type Group int

// The groups, in display order.
const (
	NavigationGroup Group = iota
	WorkflowGroup
	EditingGroup
	GeneralGroup
	ViewSpecificGroup
)

// Title returns the heading of the group.
func (g Group) Title() i18n.Message {
	return [...]i18n.Message{i18n.HelpSectionNavigation, i18n.HelpSectionTaskControl, i18n.HelpSectionPlanEditing, i18n.HelpSectionViews, i18n.HelpSectionViewKeys}[g]
}

// Context holds the state that an action can access.
type Context struct {
	dialog.Context
	Views ViewStack
}

// ViewStack is the stack of open views.
type ViewStack interface {
	// DispatchAction passes an action to the active view, and executes the default handler if the view does not handle
	// it.
	DispatchAction(Context, *Action) tea.Cmd
	// CloseTop closes the active view, and CloseAll closes all open views.
	CloseTop(Context)
	CloseAll(Context)
	// ShowsMarks reports whether the active view displays marks. If not, actions ignore the marked tasks.
	ShowsMarks() bool
	// CanZoom reports whether the active view supports zooming.
	CanZoom() bool
}

func (ctx Context) targetsMarkedTasks() bool {
	return ctx.Session.MarkCount() > 0 && ctx.Views.ShowsMarks()
}

// TargetTasks returns the marked tasks, or the selected task if no marks apply.
func (ctx Context) TargetTasks() []*model.Task {
	if ctx.targetsMarkedTasks() {
		return ctx.Session.MarkedTasks()
	}
	return []*model.Task{ctx.Session.SelectedNode().Task}
}

var registry []*Action

// Register adds action to the registry. Call it from a package-level variable initializer.
func Register(action Action) *Action {
	registry = append(registry, &action)
	return &action
}

// ListAll returns the registered actions in help screen order.
func ListAll() []*Action {
	return slices.SortedStableFunc(slices.Values(registry), func(a, b *Action) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.SortOrder, b.SortOrder))
	})
}

// FindByKey returns the action bound to key, or nil. If several are bound to it, one that is in scope is preferred.
func FindByKey(ctx Context, key string) *Action {
	var outOfScope *Action
	for _, action := range registry {
		if !slices.Contains(action.Keys, key) {
			continue
		}
		if action.checkScope(ctx).IsZero() {
			return action
		}
		outOfScope = action
	}
	return outOfScope
}

func (a *Action) checkScope(ctx Context) i18n.Message {
	if a.Scope == nil {
		return i18n.Message{}
	}
	return a.Scope(ctx)
}

// DisabledReason returns why the action is unavailable in ctx, or a zero message if it is available.
func (a *Action) DisabledReason(ctx Context) i18n.Message {
	reason := a.checkScope(ctx)
	for _, precondition := range a.Preconditions {
		if reason.IsZero() {
			reason = precondition(ctx)
		}
	}
	return reason
}

// Execute calls Run if the action is in scope and its preconditions hold. It displays a failed precondition in the
// status line.
func (a *Action) Execute(ctx Context) tea.Cmd {
	if a.Run == nil || !a.checkScope(ctx).IsZero() {
		return nil
	}
	if reason := a.DisabledReason(ctx); !reason.IsZero() {
		ctx.Session.ShowError(reason)
		return nil
	}
	return a.Run(ctx)
}

// PrimaryKey returns the key that is displayed for the action.
func (a *Action) PrimaryKey() string { return a.Keys[0] }

// Hint returns the footer hint for the action, with Help as its description.
func (a *Action) Hint() canvas.Hint { return NewHint(a.Help, a) }

// NewHint returns one footer hint that combines the primary keys of actions with description.
func NewHint(description i18n.Message, actions ...*Action) canvas.Hint {
	keys := make([]string, len(actions))
	for i, a := range actions {
		keys[i] = a.PrimaryKey()
	}
	hint := canvas.Hint{Key: strings.Join(keys, " "), Description: description, Help: description, IsEdit: actions[0].IsEdit}
	if len(actions) == 1 && actions[0].Group != NavigationGroup && actions[0].Group != ViewSpecificGroup { // the Help of these groups is not specific to the current view
		hint.Help = actions[0].Help
	}
	return hint
}
