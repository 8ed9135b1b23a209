package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// dependencySelection holds the dependencies, owner and hold flag of a new task.
type dependencySelection struct {
	blockers, dependents []model.ID
	owner                string
	isHeld               bool
	// replacesEdges is true if the new task replaces the direct edges from blockers to dependents.
	replacesEdges bool
}

// buildCreateEdit returns a single edit that creates the task together with its edges, and only then removes the edges
// that it replaces.
func (p dependencySelection) buildCreateEdit(s *session.Session, c taskContent) model.Edit {
	edit := model.Sequence{model.Create{
		Subject:     c.subject,
		Description: c.description,
		BlockedBy:   p.blockers,
		Blocks:      p.dependents,
		Owner:       p.owner,
		Hold:        p.isHeld,
	}}
	if !p.replacesEdges {
		return edit
	}
	blockers, _ := resolveTasks(s, p.blockers)
	dependents, _ := resolveTasks(s, p.dependents)
	for _, dependent := range dependents {
		replacedBlockerIDs := slices.DeleteFunc(session.CollectIDs(blockers), func(id model.ID) bool { return !slices.Contains(dependent.BlockedBy, id) })
		if len(replacedBlockerIDs) > 0 {
			edit = append(edit, model.Unblock{ID: dependent.ID, Blockers: replacedBlockerIDs})
		}
	}
	return edit
}

// resolveTasks returns the tasks that match the user-entered inputIDs. lookupErr is the error for the last ID that was
// not found.
func resolveTasks(s *session.Session, inputIDs []model.ID) (tasks []*model.Task, lookupErr error) {
	for _, inputID := range inputIDs {
		if id, err := s.Graph.FindTaskID(inputID, s.State.FileErrors); err != nil {
			lookupErr = err
		} else {
			tasks = append(tasks, s.Graph.Task(id))
		}
	}
	return tasks, lookupErr
}

// dependencyFields holds the form inputs for a dependencySelection.
type dependencyFields struct {
	blockers, dependents, owner textInput
	isHeld, replacesEdges       bool
}

func newDependencyFields() dependencyFields {
	return dependencyFields{
		blockers:   newTextInput("", i18n.FormPlaceholderIDs),
		dependents: newTextInput("", i18n.FormPlaceholderIDs),
		owner:      newTextInput("", i18n.FormPlaceholderOwner),
	}
}

func (p *dependencyFields) parseSelection() dependencySelection {
	return dependencySelection{
		blockers:      parseIDs(p.blockers.Value()),
		dependents:    parseIDs(p.dependents.Value()),
		owner:         p.owner.Value(),
		isHeld:        p.isHeld,
		replacesEdges: p.replacesEdges,
	}
}

func parseIDs(inputText string) (ids []model.ID) {
	for id := range strings.FieldsFuncSeq(foldWidth(inputText), func(r rune) bool { return strings.ContainsRune(" ,、", r) }) {
		ids = append(ids, model.ID(id))
	}
	return ids
}

func formatIDs(g *model.Graph, ids []model.ID) string {
	shortIDs := make([]string, len(ids))
	for i, id := range ids {
		shortIDs[i] = g.ShortenID(id)
	}
	return strings.Join(shortIDs, ", ")
}

func (p *dependencyFields) getInput(field formField) *textInput {
	switch field {
	case blockersField:
		return &p.blockers
	case dependentsField:
		return &p.dependents
	}
	return &p.owner
}

func (p *dependencyFields) handleMessage(focusedField formField, msg tea.Msg) {
	if focusedField != holdField {
		p.getInput(focusedField).handleMessage(msg)
	} else if ParseKey(msg) == "space" {
		p.isHeld = !p.isHeld
	}
}

// renderField returns the rendered row of field and the cursor's column in it.
func (p *dependencyFields) renderField(s *session.Session, c *canvas.Canvas, field formField, isFocused bool, width int) (row string, cursorX int) {
	const labelWidth = 11
	style := c.Muted
	if isFocused {
		style = canvas.Bold + c.Accent
	}
	label := c.RenderRow(min(labelWidth, width), canvas.Plain, canvas.Line{style.Text(" " + c.Localize(field.label()))}, nil)
	width = max(0, width-labelWidth)
	if field == holdField {
		checkbox := canvas.Line{canvas.Text(" [ ] ")}
		if p.isHeld {
			checkbox = canvas.Line{c.Accent.Text(" [x] "), c.RenderMessage(c.Muted, i18n.FormHoldDescription)}
		}
		return label + c.RenderRow(width, canvas.Plain, checkbox, nil), labelWidth + 2
	}
	in := p.getInput(field)
	annotation := renderAnnotation(s, c, field, in.Value())
	annotation.Text = canvas.Truncate(annotation.Text, max(0, width*2/3-1), c.Ellipsis)
	row, cursorX = in.renderRow(c, width, canvas.FitSpans(canvas.Line{annotation}, width-canvas.Width(in.Value())-2))
	return label + row, labelWidth + cursorX
}

// renderAnnotation returns the subjects of the task IDs in inputText or, for ownerField, the names of the live
// teammates.
func renderAnnotation(s *session.Session, c *canvas.Canvas, field formField, inputText string) canvas.Span {
	if field == ownerField {
		return c.Muted.Text(strings.Join(s.Presence().ListLiveTeammates(), " "))
	}
	tasks, lookupErr := resolveTasks(s, parseIDs(inputText))
	if lookupErr != nil {
		return c.RenderMessage(c.Alert, i18n.FromError(lookupErr))
	}
	subjects := make([]string, len(tasks))
	for i, task := range tasks {
		subjects[i] = task.Subject
	}
	return c.Muted.Text(strings.Join(subjects, " "+c.Dot+" "))
}
