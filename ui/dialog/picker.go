package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// Choices is a list whose items are rendered and searched lazily, by index.
type Choices struct {
	Count int
	// Key returns the string that ranks choice i first on an exact match. Text returns the string used for fuzzy
	// matching.
	Key, Text func(i int) string
	Draw      func(c *canvas.Canvas, i int) (left, right canvas.Line)
	// NormalizeQuery, if non-nil, converts an alternative form of a key to its canonical form.
	NormalizeQuery func(inputText string) string
}

// Picker configures a text input above a list that is filtered by the input.
type Picker struct {
	Title, Placeholder, ActionLabel i18n.Message
	// Prompt is the prefix of the text input, and InitialText is its initial value.
	Prompt, InitialText string
	Choices             Choices
	// InitialIndex is the index of the initially highlighted choice.
	InitialIndex int
	// PreferChoices highlights the best match, so that OnText is called only for text that matches no choice.
	PreferChoices bool
	// Header is displayed above the text input, for example the question being answered.
	Header i18n.Message
	// OnSelectCommand, if non-nil, is called instead of OnSelect and returns a command rather than an edit.
	OnSelectCommand func(choiceIndex int) tea.Cmd
	// OnSelect is called with the highlighted choice. OnText, if non-nil, is called with the input text when no choice
	// is highlighted. The returned edit is submitted; if it is rejected, the picker reopens with its state preserved.
	OnSelect func(choiceIndex int) model.Edit
	OnText   func(inputText string) (model.Edit, error)
	// OnSubmit, if non-nil, replaces the default submission of the edit. OnDismiss, if non-nil, is called on esc.
	OnSubmit  func(model.Edit) tea.Cmd
	OnDismiss func()
	// GetWarning, if non-nil, returns the warning to display for the highlighted choice.
	GetWarning func(choiceIndex int) i18n.Message
}

type picker struct {
	Picker
	input   textInput
	query   string
	matches []int
	list    canvas.List
	// isInputFocused is true when no choice is highlighted.
	isInputFocused bool
	errorMessage   i18n.Message

	area        canvas.Rect
	headerRows  []string
	warningRows []string
}

const maxVisibleChoices = 8

// OpenPicker opens a picker with the given config.
func OpenPicker(ctx Context, config Picker) {
	p := &picker{Picker: config, input: newTextInput(config.Prompt, config.Placeholder)}
	p.input.setText(config.InitialText)
	p.updateMatches()
	p.list.Cursor = max(0, config.InitialIndex)
	ctx.Dialogs.openDialog(p)
}

// fuzzySource implements fuzzy.Source over the choices that can still match the query.
type fuzzySource struct {
	text    func(i int) string
	indexes []int
}

func (c fuzzySource) String(i int) string { return c.text(c.indexes[i]) }

func (c fuzzySource) Len() int { return len(c.indexes) }

func (p *picker) updateMatches() {
	query := strings.TrimLeft(strings.TrimSpace(p.input.Value()), "#@＃＠")
	if p.Choices.NormalizeQuery != nil {
		query = p.Choices.NormalizeQuery(query)
	}
	// A query that extends the previous one matches a subset of the previous matches.
	if p.query == "" || !strings.HasPrefix(query, p.query) {
		p.matches = make([]int, p.Choices.Count)
		for i := range p.matches {
			p.matches[i] = i
		}
	}
	p.query = query
	p.list = canvas.List{}
	if query != "" {
		p.matches = p.rankMatches(p.matches)
	}
	p.setInputFocus(!p.PreferChoices || len(p.matches) == 0)
}

// rankMatches returns the choices that match p.query, best first: an exact key, then word-prefix, substring and
// subsequence matches.
func (p *picker) rankMatches(choices []int) []int {
	slices.Sort(choices)
	results := fuzzy.FindFromNoSort(p.query, fuzzySource{text: p.Choices.Text, indexes: choices})
	const substringBonus = 1000
	lowerQuery := strings.ToLower(p.query)
	for i := range results {
		lowerText := " " + strings.ToLower(results[i].Str)
		if strings.Contains(lowerText, " "+lowerQuery) {
			results[i].Score += 2 * substringBonus
		} else if strings.Contains(lowerText, lowerQuery) {
			results[i].Score += substringBonus
		}
	}
	slices.SortStableFunc(results, func(a, b fuzzy.Match) int { return b.Score - a.Score })
	ranked := make([]int, 0, len(results))
	for _, match := range results {
		if choiceIndex := choices[match.Index]; p.Choices.Key(choiceIndex) == p.query {
			ranked = slices.Insert(ranked, 0, choiceIndex)
		} else {
			ranked = append(ranked, choiceIndex)
		}
	}
	return ranked
}

// setInputFocus focuses the text input if isInputFocused is true and OnText is set, and the list otherwise. It clears
// errorMessage.
func (p *picker) setInputFocus(isInputFocused bool) {
	p.isInputFocused = isInputFocused && p.OnText != nil
	p.errorMessage = i18n.Message{}
}

func (p *picker) Update(ctx Context, msg tea.Msg) tea.Cmd {
	switch ParseKey(msg) {
	case "esc":
		ctx.Dialogs.closeDialog()
		if p.OnDismiss != nil {
			p.OnDismiss()
		}
	case "enter":
		return p.submitSelection(ctx)
	case "down", "ctrl+n", "tab":
		if !p.isInputFocused {
			p.list.MoveCursor(canvas.Down, len(p.matches), 0)
		}
		p.setInputFocus(len(p.matches) == 0)
	case "up", "ctrl+p", "shift+tab":
		p.setInputFocus(p.list.Cursor == 0)
		p.list.MoveCursor(canvas.Up, len(p.matches), 0)
	default:
		if p.input.handleMessage(msg) {
			p.updateMatches()
		}
	}
	return nil
}

func (p *picker) submitSelection(ctx Context) tea.Cmd {
	if !p.isInputFocused && len(p.matches) == 0 {
		return nil
	}
	ctx.Dialogs.closeDialog()
	if p.OnSelectCommand != nil {
		return p.OnSelectCommand(p.matches[p.list.Cursor])
	}
	onRejected := func(rejectionErr error) {
		p.errorMessage = i18n.FromError(rejectionErr)
		ctx.Dialogs.reopenDialog(p, rejectionErr)
	}
	edit, err := p.buildEdit()
	if err != nil {
		onRejected(err)
		return nil
	}
	switch {
	case edit == nil:
		return nil
	case p.OnSubmit != nil:
		return p.OnSubmit(edit)
	}
	return ctx.Session.SubmitEdit(session.EditRequest{Edit: edit, OnRejected: onRejected})
}

func (p *picker) buildEdit() (model.Edit, error) {
	if p.isInputFocused {
		return p.OnText(p.input.Value())
	}
	return p.OnSelect(p.matches[p.list.Cursor]), nil
}

func (p *picker) Hints() []canvas.Hint {
	hints := []canvas.Hint{{Key: "enter", Description: p.ActionLabel}}
	if p.Choices.Count > 0 {
		hints = append(hints, canvas.Hint{Key: "tab", Description: i18n.DialogHintNext})
	}
	return append(hints, canvas.Hint{Key: "esc", Description: i18n.DialogHintCancel})
}

func (p *picker) Layout(_ *session.Session, c *canvas.Canvas, maxHeight int) int {
	const borderAndInputHeight = 3
	warning := p.errorMessage
	if warning.IsZero() && p.GetWarning != nil && len(p.matches) > 0 {
		warning = p.GetWarning(p.matches[p.list.Cursor])
	}
	p.warningRows = renderParagraph(c, warning, c.Alert, c.Width-2)
	// The height depends on the unfiltered choice count, so the panel does not resize while the user types.
	rowCount := max(min(p.Choices.Count, maxVisibleChoices), len(p.warningRows)+min(1, p.Choices.Count))
	p.headerRows = renderParagraph(c, p.Header, canvas.Plain, c.Width-2)
	p.headerRows = p.headerRows[:max(0, min(len(p.headerRows), maxHeight-borderAndInputHeight-rowCount))]
	p.area = canvas.Rect{Width: c.Width, Height: min(maxHeight, borderAndInputHeight+len(p.headerRows)+rowCount)}
	p.list.ScrollToCursor(len(p.matches), p.area.Height-borderAndInputHeight-len(p.headerRows)-len(p.warningRows))
	return p.area.Height
}

func (p *picker) Draw(_ *session.Session, c *canvas.Canvas) ([]string, *tea.Cursor) {
	width := p.area.InnerRect().Width
	inputRow, cursorX := p.input.renderRow(c, width, nil)
	rows := slices.Concat(p.headerRows, []string{inputRow}, p.warningRows)
	for i := p.list.Top; i < p.list.End; i++ {
		gutter, background := c.RenderGutter(i == p.list.Cursor && !p.isInputFocused)
		left, right := p.Choices.Draw(c, p.matches[i])
		rows = append(rows, c.RenderRow(width, background, append(canvas.Line{gutter}, left...), canvas.FitSpans(right, p.area.Width/2)))
	}
	if len(p.matches) == 0 && !p.isInputFocused {
		rows = append(rows, c.RenderPlaceholder(width, i18n.PickerNoMatch))
	}
	panel := canvas.Panel{Title: c.RenderTitle(p.Title), IsFocused: true, Rows: rows, Footer: c.RenderScrollIndicator(p.list.Viewport)}
	return c.RenderPanel(p.area, panel), tea.NewCursor(cursorX+1, 1+len(p.headerRows))
}
