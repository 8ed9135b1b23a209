// Package detail renders long-form content as lines: a task's description, notes and extra fields, history events, and
// a plan summary.
package detail

import (
	"strings"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/card"
	"taskboard/ui/markdown"
	"taskboard/ui/session"
)

const maxTextWidth = 100

// LineCache caches a task's rendered text, because a long description is expensive to render.
type LineCache struct {
	Lines []canvas.Line
	key   cacheKey
}

type cacheKey struct {
	task    *model.Task
	width   int
	options canvas.RenderOptions
}

// Update calls render to refresh Lines if task, width or the render options have changed.
func (p *LineCache) Update(c *canvas.Canvas, task *model.Task, width int, render func() []canvas.Line) {
	if key := (cacheKey{task: task, width: width, options: c.Options()}); key != p.key {
		p.key = key
		p.Lines = render()
	}
}

// FormatTimestamp formats timestamp in local time with layout, or with a date layout if it is on another day and more
// than 12 hours from now.
func FormatTimestamp(s *session.Session, c *canvas.Canvas, timestamp time.Time, layout string) string {
	const maxRecentAge = 12 * time.Hour
	timestamp = timestamp.Local()
	switch age := s.Now().Sub(timestamp).Abs(); {
	case age > maxRecentAge && timestamp.Year() != s.Now().Local().Year():
		layout = c.Localize(i18n.TimeLayoutWithYear)
	case age > maxRecentAge && timestamp.YearDay() != s.Now().Local().YearDay():
		layout = c.Localize(i18n.TimeLayoutWithoutYear)
	}
	return timestamp.Format(layout)
}

// renderNotes renders each note under its author and timestamp, with a left border coloured by note kind.
func renderNotes(s *session.Session, c *canvas.Canvas, id model.ID, notes []model.TaskNote, width int) (lines []canvas.Line) {
	styleByKind := map[model.NoteKind]canvas.Style{
		model.PlainNote:    c.Muted,
		model.QuestionNote: c.Running,
		model.AnswerNote:   c.Accent,
		model.ResultNote:   c.Done,
		model.FailureNote:  c.Alert,
		model.ReopenedNote: c.Muted,
	}
	for i, note := range notes {
		if i > 0 && note.Kind != model.AnswerNote {
			lines = append(lines, nil)
		}
		note.Author = s.ReplaceRunName(note.Author, id, note.Author, note.At)
		c.AssignOwnerColor(note.Author)
		style := styleByKind[note.Kind]
		border := style.Text(" " + c.VerticalLine)
		lines = append(lines, canvas.Line{
			border,
			(canvas.Bold + c.OwnerStyle(note.Author)).Heading(" " + c.Localize(i18n.NoteAuthor(note.Author))),
			style.Text("  " + c.Localize(note.Kind.Name())),
			c.Muted.Text("  " + FormatTimestamp(s, c, note.At, "15:04")),
		})
		for _, line := range markdown.Render(c, note.Text, canvas.Plain, width-2) {
			lines = append(lines, append(canvas.Line{border}, line...))
		}
	}
	return lines
}

// RenderSection prepends a blank line and heading to lines. It returns nil if lines is empty.
func RenderSection(c *canvas.Canvas, heading i18n.Message, lines []canvas.Line) []canvas.Line {
	if len(lines) == 0 {
		return nil
	}
	return append([]canvas.Line{nil, RenderHeading(c, heading)}, lines...)
}

// RenderHeading renders the heading of a section.
func RenderHeading(c *canvas.Canvas, heading i18n.Message) canvas.Line {
	return canvas.Line{(canvas.Bold + c.Accent).Heading(" " + c.Localize(heading))}
}

// RenderBody renders task's description, notes and unrecognised fields.
func RenderBody(s *session.Session, c *canvas.Canvas, task *model.Task, width int) (lines []canvas.Line) {
	width = min(width, maxTextWidth)
	description, notes := model.SplitNotes(task.Description)
	if description != "" {
		lines = append([]canvas.Line{nil}, markdown.Render(c, description, canvas.Plain, width)...)
	}
	lines = append(lines, RenderSection(c, i18n.DetailsNotes, renderNotes(s, c, task.ID, notes, width))...)
	return append(lines, RenderSection(c, i18n.DetailsOtherFields, renderExtraFields(s, c, task, width))...)
}

// RenderParents renders the subject and description of each ancestor of task. It returns nil for a top-level task.
func RenderParents(s *session.Session, c *canvas.Canvas, task *model.Task, width int) (lines []canvas.Line) {
	for _, parent := range s.Graph.ListParents(task) {
		lines = append(lines, append(canvas.Line{canvas.SpaceSpan(1)}, card.RenderLabel(s, c, s.Graph.Node(parent.ID), 0)...))
		if description := parent.Body(); description != "" {
			for _, line := range markdown.Render(c, truncatePreview(description), c.Muted, min(width, maxTextWidth)-2) {
				lines = append(lines, append(canvas.Line{canvas.SpaceSpan(2)}, line...))
			}
		}
	}
	return RenderSection(c, i18n.DetailsParents, lines)
}

// RenderPlanContext renders task.PlanContext, or nil if it is empty.
func RenderPlanContext(c *canvas.Canvas, task *model.Task, width int) []canvas.Line {
	if task.PlanContext == "" {
		return nil
	}
	return RenderSection(c, i18n.DetailsPlanContext, markdown.Render(c, task.PlanContext, canvas.Plain, min(width, maxTextWidth)))
}

// RenderLatestNote renders a blank line and the beginning of task's latest note, or nil if there is no relevant one.
func RenderLatestNote(s *session.Session, c *canvas.Canvas, task *model.Task, width int) []canvas.Line {
	_, notes := model.SplitNotes(task.Description)
	if len(notes) == 0 || !isNoteRelevant(notes[len(notes)-1], task) {
		return nil
	}
	note := notes[len(notes)-1]
	note.Text = truncatePreview(note.Text)
	return append([]canvas.Line{nil}, renderNotes(s, c, task.ID, []model.TaskNote{note}, width)...)
}

// RenderDescriptionPreview renders a blank line and the beginning of task's description, or nil if it is empty.
func RenderDescriptionPreview(c *canvas.Canvas, task *model.Task, width int) []canvas.Line {
	description, _ := model.SplitNotes(task.Description)
	if description == "" {
		return nil
	}
	return append([]canvas.Line{nil}, markdown.Render(c, truncatePreview(description), c.Muted, width)...)
}

func truncatePreview(text string) string {
	const maxPreviewBytes = 4096 // more than the dependency pane can display
	return strings.ToValidUTF8(text[:min(len(text), maxPreviewBytes)], "")
}

// isNoteRelevant reports whether note belongs in the preview. It is false for a note that the status explanation
// already includes, and for the result of a reopened task.
func isNoteRelevant(note model.TaskNote, task *model.Task) bool {
	switch note.Kind {
	case model.QuestionNote:
		return false
	case model.FailureNote:
		return task.Status != model.Failed
	case model.ResultNote:
		return task.Status == model.Completed
	}
	return true
}
