package agent

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"taskboard/internal/agent/runs"
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/runner"
	"taskboard/model"
)

const (
	// maxJobs keeps a run within typical limits on threads and file descriptors.
	maxJobs = 1000
	// watchdogEnvVar, if set, makes this process a run's watchdog. Its value is the path of the run lock file.
	watchdogEnvVar = "TASKBOARD_GUARD"
)

func newRunCommand(app *command.App) command.Command {
	options := runner.Options{Settings: runner.Settings{MaxJobs: 1}, NewWatchdogCommand: newWatchdogCmd}
	return command.Command{
		Use:        "run [flags] -- COMMAND...",
		SuggestFor: []string{"exec", "work"},
		Help:       i18n.RunCommandHelp,
		Example: `  taskboard run -j 4 --verify "go test ./..." -- claude
  taskboard run --review --prepare "npm ci" -- codex
  taskboard run --json -- ./do-task`,
		Flags: []command.Flag{
			{Name: "jobs", Shorthand: "j", Value: command.BindParsed(&options.MaxJobs, parseJobs), Usage: i18n.RunJobsFlag},
			{Name: "verify", Value: command.BindParsed(&options.VerifyCommand, command.ParseString), Usage: i18n.RunVerifyFlag},
			{Name: "prepare", Value: command.BindParsed(&options.PrepareCommand, command.ParseString), Usage: i18n.RunPrepareFlag},
			{Name: "review", Value: command.BindBool(&options.Review), Usage: i18n.RunReviewFlag},
			{Name: "in-place", Value: command.BindBool(&options.InPlace), Usage: i18n.RunInPlaceFlag},
			{Name: "allow-dirty", Value: command.BindBool(&options.AllowDirty), Usage: i18n.RunAllowDirtyFlag},
			{Name: "timeout", Value: command.BindParsed(&options.Timeout, model.ParseDuration), Usage: i18n.RunTimeoutFlag},
			{Name: "retries", Value: command.BindParsed(&options.Retries, command.ParseCount), Usage: i18n.RunRetriesFlag},
			{Name: "wait", Value: command.BindBool(&options.WaitsWhenStalled), Usage: i18n.RunWaitFlag},
			command.NewJSONFlag(&options.UseJSONInput, i18n.RunJSONFlag),
		},
		CompletesFiles: true,
		Run: func(ctx context.Context, args []string) error {
			if lockPath := os.Getenv(watchdogEnvVar); lockPath != "" {
				runner.RunWatchdog(lockPath)
				return nil
			}
			options.Command = args
			return runPlan(ctx, app, options)
		},
	}
}

func parseJobs(input string) (int, error) {
	jobCount, err := strconv.Atoi(input)
	if err != nil || jobCount < 1 || jobCount > maxJobs {
		return 0, i18n.ErrJobsOutOfRange(maxJobs).Err()
	}
	return jobCount, nil
}

func newWatchdogCmd(lockPath string) *exec.Cmd {
	executable, _ := os.Executable() // on error the watchdog fails to start, which the runner tolerates
	cmd := exec.Command(executable, "run", "--", "(guard)")
	cmd.Env = append(os.Environ(), watchdogEnvVar+"="+lockPath)
	return cmd
}

func runPlan(ctx context.Context, app *command.App, options runner.Options) (err error) {
	options.Store, err = app.OpenStore()
	if err != nil {
		return err
	}
	options.Language = app.Language
	isSIGHUPIgnored := signal.Ignored(syscall.SIGHUP)
	ctx, stop := command.WithSignalCancel(ctx)
	defer stop()
	if isSIGHUPIgnored {
		signal.Ignore(syscall.SIGHUP)
	}
	// Catch SIGPIPE, so that the run continues if the reader of stdout exits.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	startTime := time.Now()
	display := newProgressDisplay(app)
	options.Observer = display
	summary, err := runner.Run(ctx, options)
	display.close()
	if err != nil {
		return err
	}
	counts := toRunCounts(summary.TaskCounts)
	counts.Blocked = summary.UnfinishedCount() - summary.Failed
	app.Print(i18n.WithElapsedTime(counts.Message(), time.Since(startTime)))
	if summary.Usage != (runs.Usage{}) {
		app.Print(summary.Usage.Message())
	}
	for _, problem := range summary.Problems {
		app.Print(problem)
	}
	if summary.UnfinishedCount() > 0 || len(summary.Problems) > 0 {
		return i18n.ErrPlanUnfinished.Err()
	}
	return nil
}

func toRunCounts(t runner.TaskCounts) i18n.RunCounts {
	return i18n.RunCounts{Done: t.Done, Total: t.Total, Failed: t.Failed, Cancelled: t.Cancelled}
}
