// Package modeltest provides a compact notation for plans and an in-memory edit fixture for the model's tests.
package modeltest

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"

	"pgregory.net/rapid"
)

// RunTests sets the default seed and check count of the property tests, runs m and exits.
func RunTests(m *testing.M) {
	// Command-line flags are parsed later and override these defaults.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var (
	Epoch            = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	EdgeRemovalRules = model.Rules{RemovesCompletedBlockers: true}
)

// testingT is the subset of methods common to testing.T and rapid.T.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}

func AssertEqual[T comparable](t testingT, got, expected T) {
	t.Helper()
	if got != expected {
		t.Fatalf("got  %v\nexpected %v", got, expected)
	}
}

func ParseIDs(list string) (ids []model.ID) {
	for id := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		ids = append(ids, model.ID(id))
	}
	return ids
}

func JoinIDs(ids []model.ID) string {
	parts := make([]string, len(ids))
	for i, id := range ids {
		parts[i] = string(id)
	}
	return strings.Join(parts, ",")
}

// ParseTask parses the test notation: an ID, then any of a status (abbreviated "run" and "done"), @owner, <blockers,
// >blocks, ~removedBlockers, !priority, =subject, "held" and "hidden".
func ParseTask(notation string) *model.Task {
	parts := strings.Fields(notation)
	t := &model.Task{ID: model.ID(parts[0]), Subject: "Task " + parts[0], Status: model.Pending, ModTime: Epoch}
	for _, token := range parts[1:] {
		switch rest := token[1:]; {
		case token[0] == '@':
			t.Owner = rest
		case token[0] == '<':
			t.BlockedBy = ParseIDs(rest)
		case token[0] == '>':
			t.Blocks, t.HasBlocks = ParseIDs(rest), true
		case token[0] == '~':
			t.RemovedBlockers = ParseIDs(rest)
		case token[0] == '!':
			t.Priority, _ = model.ParsePriority(rest)
		case token[0] == '=':
			t.Subject = rest
		case token == "hidden":
			t.IsHidden = true
		case token == "held":
			t.HasSentinelOwner = true
		case token == "run":
			t.Status = model.InProgress
		default:
			t.Status = model.ParseStatus(token)
		}
	}
	return t
}

func FormatTask(t *model.Task) string {
	parts := []string{string(t.ID)}
	appendIf := func(condition bool, token string) {
		if condition {
			parts = append(parts, token)
		}
	}
	appendIf(t.Status != model.Pending, strings.NewReplacer("in_progress", "run", "completed", "done").Replace(string(t.Status)))
	appendIf(t.Owner != "", "@"+t.Owner)
	appendIf(len(t.BlockedBy) > 0, "<"+JoinIDs(t.BlockedBy))
	appendIf(t.HasBlocks, ">"+JoinIDs(t.Blocks))
	appendIf(len(t.RemovedBlockers) > 0, "~"+JoinIDs(t.RemovedBlockers))
	appendIf(t.Priority != model.Normal, "!"+t.Priority.String())
	appendIf(t.Subject != "Task "+string(t.ID), "="+t.Subject)
	appendIf(t.IsHeld(), "held")
	appendIf(t.IsHidden, "hidden")
	return strings.Join(parts, " ")
}

// Fixture applies edits to an in-memory graph, as a store would.
type Fixture struct {
	model.Context
	lastID int
}

func NewFixture(rules model.Rules, plan string) *Fixture {
	var tasks []*model.Task
	for notation := range strings.FieldsFuncSeq(plan, func(r rune) bool { return r == ';' }) {
		tasks = append(tasks, ParseTask(notation))
	}
	return NewFixtureFromTasks(rules, tasks)
}

func NewFixtureFromTasks(rules model.Rules, tasks []*model.Task) *Fixture {
	f := &Fixture{Context: model.Context{Graph: model.NewGraph(tasks...), Rules: rules, Now: Epoch}, lastID: 89}
	f.IsReservedOwner = func(name string) bool { return strings.HasPrefix(name, "(") }
	f.AllocateID = func() (model.ID, i18n.Message) {
		f.lastID++
		return model.ID(fmt.Sprint(f.lastID)), i18n.Message{}
	}
	return f
}

func (f *Fixture) TryApply(edit model.Edit) (model.Outcome, error) {
	lastID := f.lastID
	outcome, err := model.Plan(f.Context, edit)
	if err != nil {
		f.lastID = lastID
	}
	changes := make([]model.Change, len(outcome.Steps))
	for i, step := range outcome.Steps {
		changes[i] = model.Change{ID: step.ID, Task: step.After}
	}
	f.Graph.Apply(changes...)
	if outcome.PauseChange != "" {
		f.Graph.SetPaused(outcome.PauseChange == model.PauseStarted)
	}
	return outcome, err
}

func (f *Fixture) MustApply(t testingT, edit model.Edit) model.Outcome {
	t.Helper()
	outcome, err := f.TryApply(edit)
	if err != nil {
		t.Fatalf("%#v: %v", edit, err)
	}
	return outcome
}

func (f *Fixture) AssertRejected(t testingT, edit model.Edit, reason string) {
	t.Helper()
	if _, err := f.TryApply(edit); err == nil || !strings.Contains(err.Error(), reason) {
		t.Fatalf("%+v: got %v, expected an error containing %q", edit, err, reason)
	}
}

func (f *Fixture) Tasks() (tasks []*model.Task) {
	tasks = slices.Collect(f.Graph.Tasks())
	slices.SortFunc(tasks, func(a, b *model.Task) int { return a.ID.Compare(b.ID) })
	return tasks
}

func (f *Fixture) String() string {
	var notations []string
	for _, t := range f.Tasks() {
		notations = append(notations, FormatTask(t))
	}
	return strings.Join(notations, "; ")
}

var (
	IDGenerator     = rapid.SampledFrom(ParseIDs("1,2,3,4,5,6,10"))
	ownerGenerator  = rapid.SampledFrom([]string{"", "", "ada", "bo"})
	statusGenerator = rapid.SampledFrom([]model.Status{model.Pending, model.Pending, model.Pending, model.InProgress, model.Completed, model.Blocked, "cancelled"})
)

// DrawTask generates a random task. As in real files, its BlockedBy may contain itself, a missing task or a duplicate.
func DrawTask(t *rapid.T, id model.ID) *model.Task {
	return &model.Task{
		ID: id, Subject: "Task " + string(id), Status: statusGenerator.Draw(t, "status"), Owner: ownerGenerator.Draw(t, "owner"), ModTime: Epoch,
		BlockedBy: rapid.SliceOfN(IDGenerator, 0, 3).Draw(t, "blockedBy"), Blocks: rapid.SliceOfN(IDGenerator, 0, 1).Draw(t, "blocks"),
		IsHidden: rapid.IntRange(0, 9).Draw(t, "hidden") == 9,
	}
}
