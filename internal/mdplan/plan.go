package mdplan

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// CountReady returns the number of unfinished tasks whose blockers are all completed.
func (p *Plan) CountReady() (count int) {
	isUnmet := func(blocker int) bool { return p.Tasks[blocker].Status != model.Completed }
	for i := range p.Tasks {
		if t := &p.Tasks[i]; !t.Status.IsFinished() && !slices.ContainsFunc(t.Blockers, isUnmet) {
			count++
		}
	}
	return count
}

// CountFinished returns the number of completed and cancelled tasks.
func (p *Plan) CountFinished() (count int) {
	for i := range p.Tasks {
		if p.Tasks[i].Status.IsFinished() {
			count++
		}
	}
	return count
}

// IsFinished reports whether every task that is not optional is completed or cancelled.
func (p *Plan) IsFinished() bool {
	return !slices.ContainsFunc(p.Tasks, func(t Task) bool { return !t.IsOptional && !t.Status.IsFinished() })
}

// DescribeTasks returns the task count and the unit, such as "5 tasks from checkboxes".
func (p *Plan) DescribeTasks() i18n.Message {
	return i18n.PlanTasksByUnit(len(p.Tasks), map[Unit]i18n.Message{
		Headings: i18n.UnitHeadings, Checkboxes: i18n.UnitCheckboxes, ListItems: i18n.UnitListItems, Stories: i18n.UnitStories,
	}[p.Unit])
}

// Describe returns a summary of the interpretation: the task count, the finished and ready counts, and the context
// headings.
func (p *Plan) Describe() i18n.Message {
	const maxListedHeadings = 8
	summary := i18n.PlanInterpretation(p.DescribeTasks(), p.CountFinished(), p.CountReady())
	if p.Context == "" {
		return summary
	}
	headings := i18n.List{Names: p.ContextHeadings[:min(len(p.ContextHeadings), maxListedHeadings)]}
	headings.OmittedCount = len(p.ContextHeadings) - len(headings.Names)
	return i18n.JoinStatements(summary, i18n.PlanContextSummary(strings.Count(p.Context, "\n")+1, headings))
}

// FormatCheckbox returns the checkbox value that encodes isCompleted. It returns currentValue if that already encodes
// it.
func (p *Plan) FormatCheckbox(currentValue string, isCompleted bool) string {
	switch status, _ := parseCheckboxMark(currentValue); {
	case p.Unit == Stories:
		return strconv.FormatBool(isCompleted)
	case isCompleted && status != model.Completed:
		return "x"
	case !isCompleted && status != model.Pending:
		return " "
	}
	return currentValue
}

// MarkOptional returns subject, followed by "(optional)" in the language of subject if t is optional.
func (t *Task) MarkOptional(subject string) string {
	if !t.IsOptional {
		return subject
	}
	language := i18n.English
	if strings.ContainsFunc(subject, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		language = i18n.Chinese
	}
	return i18n.OptionalSubject(subject).Localize(language)
}

// ToImport returns the edit that adds the plan's tasks. It omits cancelled tasks, and resets in-progress tasks to
// pending.
func (p *Plan) ToImport() model.Import {
	items := make(model.Import, 0, len(p.Tasks))
	for i := range p.Tasks {
		t := &p.Tasks[i]
		if t.Status == model.Cancelled {
			continue
		}
		item := model.ImportItem{Key: string(t.ID), Completed: t.Status == model.Completed, Title: t.Title, IsGroup: t.IsGroup}
		if t.Parent > 0 {
			item.ParentKey = string(p.Tasks[t.Parent-1].ID)
		}
		item.Subject, item.Description, item.Priority = t.MarkOptional(p.trimDependencyNote(t)), t.Description, t.Priority
		for _, blocker := range t.Blockers {
			item.BlockedBy = append(item.BlockedBy, p.Tasks[blocker].ID)
		}
		items = append(items, item)
	}
	return items
}
