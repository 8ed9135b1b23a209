package command

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/store/locate"
)

// findCaller returns the job of a run that this process belongs to, or nil.
var findCaller = sync.OnceValue(runs.FindCaller)

func (a *App) findPlan() (locate.Result, error) {
	// Inside a job's worktree, a ":/" path would resolve to the worktree's copy of the plan.
	isDirUnset := a.Dir == "" && os.Getenv("TASKBOARD_DIR") == "" || strings.HasPrefix(a.Dir, ":/")
	if isDirUnset && a.ClaudeList == "" && findCaller() != nil {
		return locate.Find(findCaller().TaskDir)
	}
	switch {
	case a.ClaudeList == ProjectList:
		return locate.FindClaudeList("")
	case a.ClaudeList != "":
		return locate.FindClaudeList(a.ClaudeList)
	case a.CreatesTasks:
		return locate.FindWritable(a.Dir)
	default:
		return locate.Find(a.Dir)
	}
}

// printLocationNotice warns if the plan was found in a non-default location. It prints nothing during shell completion.
func (a *App) printLocationNotice(found locate.Result) {
	isCompleting := slices.Contains(os.Args, cobra.ShellCompRequestCmd) || slices.Contains(os.Args, cobra.ShellCompNoDescRequestCmd)
	if notice := found.Notice(); !notice.IsZero() && !isCompleting {
		a.PrintWarning(notice)
	}
}

// promptForPlan prints the plans in ambiguousErr as a numbered list and reads the user's choice. It returns
// ambiguousErr if the input is not a listed number.
func (a *App) promptForPlan(ambiguousErr *locate.AmbiguousPlanError) (locate.Result, error) {
	const maxChoices = 20
	plans := ambiguousErr.Plans[:min(len(ambiguousErr.Plans), maxChoices)]
	a.PrintStderr(i18n.PlanPromptHeading)
	for i, plan := range plans {
		a.PrintStderr(i18n.PlanPromptOption(i+1, plan.Title(), i18n.FormatAge(time.Since(plan.ModTime)), plan.Path()))
	}
	fmt.Fprint(os.Stderr, i18n.PlanPromptInput.Localize(a.Language))
	input, err := bufio.NewReader(os.Stdin).ReadString('\n')
	number, _ := strconv.Atoi(cmp.Or(strings.TrimSpace(input), "1"))
	if err != nil || number < 1 || number > len(plans) {
		return locate.Result{}, ambiguousErr
	}
	return ambiguousErr.Select(number - 1), nil
}
