package action

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/ui/canvas"
	"taskboard/ui/dialog"
)

// OpenPalette opens the command palette, which searches all actions.
var OpenPalette = Register(Action{Name: "palette", Keys: []string{":"}, Help: i18n.KeyPalette, SortOrder: 40, Run: openPalette})

// paletteEntry is an action and its availability at the time the palette was opened.
type paletteEntry struct {
	*Action
	disabledReason i18n.Message
}

// listPaletteEntries returns the enabled actions other than navigation, then the enabled navigation actions, then the
// disabled actions.
func listPaletteEntries(ctx Context) []paletteEntry {
	var enabled, navigation, disabled []paletteEntry
	for _, action := range ListAll() {
		entry := paletteEntry{Action: action, disabledReason: action.DisabledReason(ctx)}
		switch {
		case action.Name == "palette":
		case !entry.disabledReason.IsZero():
			disabled = append(disabled, entry)
		case action.Group == NavigationGroup:
			navigation = append(navigation, entry)
		default:
			enabled = append(enabled, entry)
		}
	}
	return slices.Concat(enabled, navigation, disabled)
}

func openPalette(ctx Context) tea.Cmd {
	entries := listPaletteEntries(ctx)
	dialog.OpenPicker(ctx.Context, dialog.Picker{
		Title:       i18n.TitleActionPalette,
		Prompt:      ":",
		Placeholder: i18n.PlaceholderActionSearch,
		ActionLabel: i18n.DialogHintRun,
		Choices: dialog.Choices{
			Count: len(entries),
			Key:   func(i int) string { return entries[i].Name },
			// Match both languages, because English can be typed without an input method editor.
			Text: func(i int) string {
				return entries[i].Name + " " + entries[i].Help.String() + " " + entries[i].Help.Localize(i18n.Chinese)
			},
			Draw: func(c *canvas.Canvas, i int) (left, right canvas.Line) { return entries[i].render(c), nil },
		},
		OnSelectCommand: func(index int) tea.Cmd {
			if reason := entries[index].disabledReason; !reason.IsZero() {
				ctx.Session.ShowError(reason)
			}
			return ctx.Views.DispatchAction(ctx, entries[index].Action)
		},
	})
	return nil
}

func (entry paletteEntry) render(c *canvas.Canvas) canvas.Line {
	const keyWidth = 8
	key := canvas.PadRight(entry.PrimaryKey(), keyWidth)
	if entry.disabledReason.IsZero() {
		return canvas.Line{(canvas.Bold + c.Accent).Text(key), c.RenderMessage(canvas.Plain, entry.Help)}
	}
	return canvas.Line{c.Muted.Text(key + c.Localize(entry.Help) + " " + c.Dot + " "), c.RenderMessage(c.Running, entry.disabledReason)}
}
