package model

import (
	"slices"
	"strings"

	"github.com/charlievieth/strcase"
)

// Filter selects tasks by words, "@owner", "is:ready", "is:blocked" and "#id". All terms must match.
type Filter struct {
	terms []term
	// predicates are the conditions from flags and arguments, applied in addition to the query terms.
	predicates []func(*Node) bool
}

// term is one token of a query, with its prefix split off.
type term struct {
	prefix termPrefix
	text   string
	// statePredicate is the condition of a term that starts with "is:".
	statePredicate func(*Node) bool
}

type termPrefix string

const (
	noPrefix        termPrefix = ""
	ownerTermPrefix termPrefix = "@"
	idTermPrefix    termPrefix = "#"
	stateTermPrefix termPrefix = "is:"
)

var stateFilters = []struct {
	names     []string
	predicate func(*Node) bool
}{
	{[]string{"ready"}, (*Node).IsReady},
	{[]string{"blocked"}, func(n *Node) bool { return n.Task.Status == Blocked || n.IsUnfinished() && n.HasUnmetBlockers() }},
	{[]string{"pending"}, func(n *Node) bool { return n.Task.Status.Phase() == PendingPhase }},
	{[]string{"active", "running", "in_progress"}, func(n *Node) bool { return n.Task.Status == InProgress }},
	{[]string{"done", "completed"}, func(n *Node) bool { return n.Task.Status.IsFinished() }},
	{[]string{"unowned"}, func(n *Node) bool { return n.Task.Owner == "" }},
}

// ParseFilter parses query. An incomplete term is matched as a prefix.
func ParseFilter(query string) Filter {
	var f Filter
	for token := range strings.FieldsSeq(query) {
		f.terms = append(f.terms, parseTerm(token))
	}
	return f
}

// OnlyReady returns f restricted to ready tasks.
func (f Filter) OnlyReady() Filter { return f.withPredicate((*Node).IsReady) }

// WithOwner returns f restricted to tasks owned by name; an empty name selects unowned tasks.
func (f Filter) WithOwner(name string) Filter {
	return f.withPredicate(func(n *Node) bool { return n.Task.IsOwnedBy(name) })
}

// WithStatus returns f restricted to status, which is matched against the public status or a custom status from the
// file.
func (f Filter) WithStatus(status Status) Filter {
	normalized := NormalizeKey(string(status))
	return f.withPredicate(func(n *Node) bool {
		taskStatus := n.Task.Status
		return taskStatus.Public() == status || !taskStatus.IsStandard() && NormalizeKey(string(taskStatus)) == normalized
	})
}

func (f Filter) withPredicate(predicate func(*Node) bool) Filter {
	f.predicates = append(slices.Clip(f.predicates), predicate)
	return f
}

func parseTerm(token string) term {
	for _, prefix := range []termPrefix{ownerTermPrefix, idTermPrefix} {
		if rest, ok := strings.CutPrefix(token, string(prefix)); ok {
			return term{prefix: prefix, text: rest}
		}
	}
	stateName, isState := strings.CutPrefix(token, string(stateTermPrefix))
	if isState && stateName == "" {
		return term{prefix: stateTermPrefix}
	}
	for _, state := range stateFilters {
		if isState && slices.ContainsFunc(state.names, func(name string) bool { return strings.HasPrefix(name, stateName) }) {
			return term{prefix: stateTermPrefix, text: state.names[0], statePredicate: state.predicate}
		}
	}
	return term{prefix: noPrefix, text: token}
}

func (t term) matchNode(n *Node) bool {
	task := n.Task
	id := string(n.ID)
	switch t.prefix {
	case ownerTermPrefix:
		return task.Owner != "" && strcase.Contains(task.Owner, t.text)
	case idTermPrefix: // a long ID is displayed as its suffix, so any substring of it matches
		return strcase.HasPrefix(id, t.text) || len(id) > maxUnabbreviatedIDLength && strcase.Contains(id, t.text)
	case stateTermPrefix:
		return t.statePredicate == nil || t.statePredicate(n)
	}
	return strcase.Contains(task.Subject, t.text) || strcase.Contains(id, t.text) || strcase.Contains(task.Owner, t.text) || strcase.Contains(task.Description, t.text)
}

// IsSubsetOf reports whether every task that matches f is guaranteed to match previous, as when a query term is
// extended.
func (f Filter) IsSubsetOf(previous Filter) bool {
	if len(previous.predicates) > 0 {
		return false
	}
	for _, previousTerm := range previous.terms {
		if !slices.ContainsFunc(f.terms, func(t term) bool {
			return t.prefix == previousTerm.prefix && strings.HasPrefix(t.text, previousTerm.text)
		}) {
			return false
		}
	}
	return true
}

// IsEmpty reports whether the filter has no conditions, and so matches every task.
func (f Filter) IsEmpty() bool { return len(f.terms) == 0 && len(f.predicates) == 0 }

// Match reports whether n's task satisfies every condition.
func (f Filter) Match(n *Node) bool {
	for _, predicate := range f.predicates {
		if !predicate(n) {
			return false
		}
	}
	for _, t := range f.terms {
		if !t.matchNode(n) {
			return false
		}
	}
	return true
}
