package command

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/locate"
)

// Completer returns the shell completions for the argument after args, where prefix is its partial text.
type Completer func(args []string, prefix string) []string

func (complete Completer) completeForCobra(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	if complete == nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return complete(args, prefix), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// CompleteChoices returns a Completer for a fixed list of choices.
func CompleteChoices[T ~string](choices ...T) Completer {
	return func([]string, string) (completions []string) {
		for _, choice := range choices {
			completions = append(completions, string(choice))
		}
		return completions
	}
}

// CompleteByPosition uses completers[i] for argument i, and returns no completions past the last completer.
func CompleteByPosition(completers ...Completer) Completer {
	return func(args []string, prefix string) []string {
		if len(args) >= len(completers) {
			return nil
		}
		return completers[len(args)](args, prefix)
	}
}

// IsFinished reports whether n's task has a finished status. It is a predicate for CompleteIDs.
func IsFinished(n *model.Node) bool { return n.Task.Status.IsFinished() }

// CompleteIDs completes the IDs of the tasks for which match is true and that are not already in args. Each completion
// has the task's subject as its description.
func (a *App) CompleteIDs(match func(*model.Node) bool) Completer {
	return func(args []string, prefix string) []string {
		_, snapshot, err := a.LoadSnapshot()
		if err != nil {
			return nil
		}
		isCandidate := func(n *model.Node) bool { return match(n) && !slices.Contains(args, string(n.ID)) }
		return buildIDCompletions(snapshot.Graph, isCandidate, prefix)
	}
}

// CompleteOneID completes the first argument with any listed task ID.
func (a *App) CompleteOneID() Completer {
	return CompleteByPosition(a.CompleteIDs((*model.Node).IsVisible))
}

// CompleteRemovedIDs completes the IDs of the deleted tasks recorded in the history.
func (a *App) CompleteRemovedIDs(_ []string, prefix string) []string {
	s, snapshot, err := a.LoadSnapshot()
	if err != nil {
		return nil
	}
	return buildIDCompletions(LoadRemovedTasks(s, snapshot), (*model.Node).IsVisible, prefix)
}

// CompleteOwners completes the names of live teammates, followed by the other task owners.
func (a *App) CompleteOwners(_ []string, prefix string) []string {
	_, snapshot, err := a.LoadSnapshot()
	if err != nil {
		return nil
	}
	return buildNameCompletions(slices.Concat(listLiveTeammates(snapshot), snapshot.Graph.ListOwners()), prefix)
}

// CompleteRecipients completes the names of the teammates and the lead, if they read an inbox.
func (a *App) CompleteRecipients(_ []string, prefix string) []string {
	_, snapshot, err := a.LoadSnapshot()
	if err != nil {
		return nil
	}
	return buildNameCompletions(snapshot.ComputePresence(snapshot.Graph, nil, time.Now()).Recipients, prefix)
}

func listLiveTeammates(snapshot store.Snapshot) []string {
	return snapshot.ComputePresence(snapshot.Graph, nil, time.Now()).ListLiveTeammates()
}

func buildNameCompletions(names []string, prefix string) (completions []string) {
	for _, name := range names {
		if isSafeCompletion(name, prefix) && !slices.Contains(completions, name) {
			completions = append(completions, name)
		}
	}
	return completions
}

// CompleteClaudeLists completes the names of Claude Code's task lists.
func CompleteClaudeLists(_ []string, prefix string) (completions []string) {
	for _, list := range locate.ListClaudePlans() {
		if isSafeCompletion(list.Name, prefix) {
			completions = append(completions, list.Name)
		}
	}
	return completions
}

func buildIDCompletions(g *model.Graph, match func(*model.Node) bool, prefix string) (completions []string) {
	for _, n := range g.Nodes() {
		if match(n) && isSafeCompletion(string(n.ID), prefix) {
			completions = append(completions, cobra.CompletionWithDesc(string(n.ID), text.SanitizeLine(n.Task.Subject)))
		}
	}
	return completions
}

// isSafeCompletion reports whether candidate starts with prefix and has no character that a shell's completion script
// could expand or split on. Candidates are untrusted, because agents write them.
func isSafeCompletion(candidate, prefix string) bool {
	const shellMetacharacters = "$`\\\"';&|<>(){}*?!"
	return strings.HasPrefix(candidate, prefix) && !strings.ContainsFunc(candidate, text.IsUnsafe) && !strings.ContainsAny(candidate, shellMetacharacters)
}
