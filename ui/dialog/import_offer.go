package dialog

import (
	"path/filepath"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/store/format"
	"taskboard/store/locate"
)

// OpenImportOffer opens a confirmation that imports the current written plan into a task directory.
func OpenImportOffer(ctx Context) {
	directory, isLive := ctx.Session.Directory()
	if !isLive {
		return
	}
	importPlan := func() tea.Cmd {
		target, err := locate.FindImportTarget(directory.Path())
		switch {
		case err != nil:
			ctx.Session.ShowError(i18n.FromError(err))
		case safefile.IsDir(target.Dir):
			return directory.ImportWrittenPlan(target.PlanInfo, nil)
		default:
			openFormatPicker(ctx, format.ListCandidates(target.Dir), format.ListMenuFormats(), func(selected *format.Format) tea.Cmd {
				return directory.ImportWrittenPlan(target.PlanInfo, selected)
			})
		}
		return nil
	}
	OpenConfirmation(ctx, Confirmation{
		Text:    i18n.ImportOffer(format.TaskDirName + string(filepath.Separator)),
		Options: []Option{{Key: "y", ActionLabel: i18n.ImportOfferAction, OnSelect: importPlan}},
	})
}
