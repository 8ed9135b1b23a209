package dialog

import (
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// OpenNewTaskForm opens the form for a new task. If the directory's format is unknown it prompts for the format first,
// because writing the wrong one can crash an agent.
func OpenNewTaskForm(ctx Context) {
	if ctx.Session.OfferImportIfWritten() {
		return
	}
	directory, isLive := ctx.Session.Directory()
	if !isLive || ctx.Session.State.Format != nil {
		openForm(ctx, nil, nil)
		return
	}
	// Detect synchronously: it takes only a few stat calls, and buffered key presses must reach the picker.
	openFormatPicker(ctx, format.ListCandidates(directory.Path()), format.ListMenuFormats(), func(selected *format.Format) tea.Cmd {
		openForm(ctx, nil, selected)
		return nil
	})
}

// openFormatPicker lists allFormats, starting with likelyFormats, whose agents' marker files were detected.
func openFormatPicker(ctx Context, likelyFormats, allFormats []*format.Format, onSelect func(*format.Format) tea.Cmd) {
	const columnGap = 2
	otherFormats := slices.DeleteFunc(allFormats, func(candidate *format.Format) bool { return slices.Contains(likelyFormats, candidate) })
	formats := slices.Concat(likelyFormats, otherFormats)
	names := make([]string, len(formats))
	maxNameWidth := 0
	for i, candidate := range formats {
		names[i] = candidate.Name
		maxNameWidth = max(maxNameWidth, canvas.Width(names[i]))
	}
	OpenPicker(ctx, Picker{
		Title:       i18n.TitleSelectFormat,
		ActionLabel: i18n.DialogHintSelect,
		Choices: newNameChoices(names, func(c *canvas.Canvas, i int) (left, right canvas.Line) {
			if i < len(likelyFormats) {
				right = canvas.Line{c.RenderMessage(c.Ready, i18n.LabelLikelyFormat)}
			}
			return canvas.Line{canvas.Text(canvas.PadRight(names[i], maxNameWidth+columnGap)), c.RenderMessage(c.Muted, formats[i].Example)}, right
		}),
		OnSelectCommand: func(choiceIndex int) tea.Cmd { return onSelect(formats[choiceIndex]) },
	})
}

// OpenStatusWordPrompt prompts for the on-disk string of a status that no task file uses yet, then resubmits
// request.Change. The store persists the string.
func OpenStatusWordPrompt(ctx Context, request *session.StatusNameRequest) {
	change := request.Request
	wordByStatus := map[model.Status]string{}
	maps.Copy(wordByStatus, change.StatusNames)
	change.StatusNames = wordByStatus
	OpenPicker(ctx, Picker{
		Title:       i18n.TitleStatusWord(request.Status.Name()),
		Prompt:      "> ",
		Header:      i18n.StatusWordExplanation,
		Placeholder: i18n.PlaceholderStatusWord,
		ActionLabel: i18n.FormSave,
		OnText: func(inputText string) (model.Edit, error) {
			if strings.TrimSpace(inputText) == "" {
				return nil, i18n.ErrStatusWordRequired.Err()
			}
			_, word, err := format.ParseStatusWord(string(request.Status) + "=" + inputText)
			wordByStatus[request.Status] = word
			return change.Edit, err
		},
		OnSubmit:  func(model.Edit) tea.Cmd { return ctx.Session.SubmitEdit(change) },
		OnDismiss: request.Cancel,
	})
}
