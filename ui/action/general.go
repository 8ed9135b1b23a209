package action

import (
	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
)

// General actions that do not modify the plan. Each view registers the action that opens it.
var (
	Copy = Register(Action{
		Name: "copy", Keys: []string{"y"}, Help: i18n.KeyCopy, Group: GeneralGroup, SortOrder: 60,
		Scope: RequireSelectedTask, TargetsTask: true, Run: copyTasks,
	})
	Suspend = Register(Action{
		Name: "suspend", Keys: []string{"ctrl+z"}, Help: i18n.KeySuspend, Group: ViewSpecificGroup, SortOrder: 99,
		Run: func(Context) tea.Cmd { return tea.Suspend },
	})
	Quit = Register(Action{
		Name: "quit", Keys: []string{"q", "ctrl+c"}, Help: i18n.KeyQuit, HelpLine: i18n.HelpRowHelpQuit, Group: GeneralGroup, SortOrder: 90,
		Run: func(Context) tea.Cmd { return tea.Quit },
	})
)
