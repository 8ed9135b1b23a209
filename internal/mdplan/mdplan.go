// Package mdplan parses a written plan: a Markdown document or Ralph's prd.json. It infers the task unit, the
// dependencies and the context text from the document's structure, independently of the tool that generated it.
//
// It scans lines instead of using a CommonMark parser, because plans use list nesting and numbering that CommonMark
// rejects, and because an edit needs the byte offset of each checkbox.
package mdplan

import (
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// Limits of a written plan.
const (
	// MaxSize is the maximum size of the file, in bytes.
	MaxSize  = 4 << 20
	MaxTasks = 10_000
	maxLines = 100_000
	maxDepth = 32
	// maxEdges limits the dependency count. Consecutive steps with m and n parallel tasks produce m*n edges.
	maxEdges = 100_000
)

// Unit is the type of document element, such as a heading or a checkbox, that is parsed as one task.
type Unit string

// The Unit values. DetectUnit makes Parse choose one of the others.
const (
	DetectUnit Unit = ""
	Headings   Unit = "headings"
	Checkboxes Unit = "checkboxes"
	ListItems  Unit = "list"
	Stories    Unit = "stories"
)

// MarkdownUnits lists the units that Parse accepts.
var MarkdownUnits = []Unit{Headings, Checkboxes, ListItems}

// ParseUnit returns the member of MarkdownUnits that input names.
func ParseUnit(input string) (Unit, error) {
	if unit := Unit(strings.ToLower(input)); slices.Contains(MarkdownUnits, unit) {
		return unit, nil
	}
	return DetectUnit, i18n.ErrUnknownUnit(input).Err()
}

// Plan is one interpretation of a document.
type Plan struct {
	Unit Unit
	// Tasks is in document order, or for stories in order of priority.
	Tasks []Task
	// Context is all the text outside the tasks. ContextHeadings names the sections that contain no task.
	Context         string
	ContextHeadings []string
	// CandidateUnits is empty if the interpretation is unambiguous. Otherwise it lists Unit and then the alternative
	// units.
	CandidateUnits []Unit
}

// Task is one task of a Plan.
type Task struct {
	// ID is unique in the plan. It is Label if the plan's labels are distinct.
	ID model.ID
	// Label is the number or id that the document gives the task, such as "2.1" or "T004", or empty.
	Label string
	// Subject includes the label. Name omits it if it is the ID, and Title always does.
	Subject, Name, Title string
	Description          string
	Status               model.Status
	Priority             model.Priority
	// Parent is the 1-based position in Plan.Tasks of the task that this one is nested in, or 0.
	Parent int
	// Blockers holds indexes in Plan.Tasks.
	Blockers []int
	// Checkboxes locates the values that record completion: the task's checkbox, those of its steps, or "passes".
	Checkboxes []Span
	// IsGroup is true for a parent task that has required subtasks and no description.
	IsGroup bool
	// IsOptional is true for a task that blocks no required task.
	IsOptional bool
}

// Span is a range of byte offsets in a document.
type Span struct{ Start, End int }

// Errors for a document in which no element is a task.
var (
	ErrNoTasks = i18n.ErrImportNoTasks.Err()
	// ErrOnlyContext is returned if the document has lists, but all are in context sections.
	ErrOnlyContext = i18n.ErrImportOnlyContext.Err()
)

// Options configures Parse.
type Options struct {
	Unit Unit
	// Path is the location of the document, or empty. In OpenSpec's and Kiro's directories, even unnumbered tasks run in
	// order.
	Path string
}

func (o Options) isSequential() bool {
	path := "/" + filepath.ToSlash(o.Path)
	return strings.Contains(path, "/openspec/changes/") || strings.Contains(path, "/.kiro/specs/")
}

// Parse returns the plan in the Markdown text document. It detects the task unit unless options.Unit is set.
func Parse(document string, options Options) (*Plan, error) {
	o, err := parseOutline(document)
	if err != nil {
		return nil, err
	}
	if options.Unit != DetectUnit {
		return o.buildPlan(o.selectUnit(options.Unit), options)
	}
	interpretations, isUnambiguous := o.selectTasks()
	if len(interpretations) == 0 {
		if o.root.contains(func(n *node) bool { return n.isItem && n.role != excludedRole }) {
			return nil, ErrOnlyContext
		}
		return nil, ErrNoTasks
	}
	plan, err := o.buildPlan(interpretations[0], options)
	if err == nil && (!isUnambiguous || plan.Unit != Checkboxes && (hasSkippedPhase(o.root) || o.root.contains(hasSkippedPhase))) {
		for _, interpretation := range interpretations {
			plan.CandidateUnits = append(plan.CandidateUnits, interpretation.unit)
		}
	}
	return plan, err
}

func (o *outline) buildPlan(taskSelection selection, options Options) (*Plan, error) {
	b := &builder{outline: o, unit: taskSelection.unit, isSequential: taskSelection.unit == Headings || options.isSequential(), plan: &Plan{Unit: taskSelection.unit}}
	b.nestsBullets = taskSelection.unit == Checkboxes || !o.hasContextSections() && !slices.ContainsFunc(taskSelection.nodes, func(n *node) bool { return n.role == stepsRole })
	roots := b.addTasks(taskSelection.nodes, nil)
	switch {
	case len(b.tasks) == 0:
		return nil, ErrNoTasks
	case len(b.tasks) > MaxTasks:
		return nil, i18n.ErrImportTooManyTasks(MaxTasks).Err()
	}
	b.distributeLines()
	b.plan.Tasks = make([]Task, len(b.tasks))
	for i, t := range b.tasks {
		b.plan.Tasks[i] = b.buildTask(t)
	}
	b.assignPriorities()
	b.addDeclaredBlockers()
	b.orderPhases(roots)
	if b.edgeCount > maxEdges {
		return nil, i18n.ErrImportTooManyEdges(maxEdges).Err()
	}
	b.plan.assignIDs()
	return b.plan, nil
}

// hasSkippedPhase reports whether some of the phases in n contain tasks and others do not.
func hasSkippedPhase(n *node) bool {
	isTask := func(n *node) bool { return n.task != nil }
	isPhase := func(n *node) bool { return !n.isItem && n.label.kind == phaseLabel && isOutsideContext(n) }
	return !n.isItem && slices.ContainsFunc(n.sections, func(s *node) bool { return isPhase(s) && s.contains(isTask) }) &&
		slices.ContainsFunc(n.sections, func(s *node) bool { return isPhase(s) && !isTask(s) && !s.contains(isTask) })
}
