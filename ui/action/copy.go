package action

import (
	"os"
	"os/exec"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"

	"taskboard/internal/i18n"
	"taskboard/internal/text"
)

// copyTasks copies the target tasks with OSC 52. The terminal does not acknowledge that sequence, so it also tries the
// system clipboard and tmux, which report success.
func copyTasks(ctx Context) tea.Cmd {
	s := ctx.Session
	tasks := ctx.TargetTasks()
	parts := make([]string, len(tasks))
	for i, task := range tasks {
		parts[i] = strings.TrimSpace(string(task.ID) + " " + task.Subject + "\n\n" + task.Description)
	}
	content := text.SanitizeMultiline(strings.Join(parts, "\n\n"))
	taskNames := s.FormatTaskNames(tasks)
	return tea.Batch(tea.SetClipboard(content), func() tea.Msg {
		statusMessage := copyToSystemClipboard(content, taskNames)
		return s.NewMsg(func() tea.Cmd {
			s.ShowStatus(statusMessage)
			return nil
		})
	})
}

func copyToSystemClipboard(content string, taskNames i18n.Message) i18n.Message {
	// Over SSH, the system clipboard is on the remote host and not on the user's machine.
	if os.Getenv("SSH_CONNECTION") == "" && clipboard.WriteAll(content) == nil {
		return i18n.CopiedToClipboard(taskNames)
	}
	// By default, tmux does not forward an application's OSC 52 sequence to the terminal, but load-buffer -w sends its
	// own.
	tmux := exec.Command("tmux", "load-buffer", "-w", "-")
	tmux.Stdin = strings.NewReader(content)
	if os.Getenv("TMUX") != "" && tmux.Run() == nil {
		return i18n.CopiedToTmuxBuffer(taskNames)
	}
	return i18n.CopyRequestSentToTerminal(taskNames)
}
