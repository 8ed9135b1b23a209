package dialog

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
	"taskboard/store/format"
	"taskboard/ui/session"
)

// newEditorCommand returns the command that opens path in $VISUAL or $EDITOR, including any arguments in that variable.
func newEditorCommand(path string) *exec.Cmd {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	if runtime.GOOS == "windows" {
		command := strings.Fields(cmp.Or(editor, "notepad"))
		return exec.Command(command[0], append(command[1:], path)...)
	}
	// path is passed as $1, so the shell does not interpret it.
	return exec.Command("sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", path)
}

// newWarningMsg returns a tea.Msg that displays err in the status line if err is non-nil.
func newWarningMsg(s *session.Session, err error) tea.Msg {
	return s.NewMsg(func() tea.Cmd {
		if err != nil {
			s.ShowError(i18n.FromError(err))
		}
		return nil
	})
}

// EditFile opens the named file of the task directory in the user's editor, for manual repair.
func EditFile(s *session.Session, name string) tea.Cmd {
	if name == "" {
		return nil
	}
	directory, isWritable := s.RequireWritable()
	if !isWritable {
		return nil
	}
	path := filepath.Join(directory.Path(), name)
	return func() tea.Msg {
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
			return newWarningMsg(s, i18n.ErrEditorFileNotRegular(name).Err())
		}
		runEditor := tea.ExecProcess(newEditorCommand(path), func(err error) tea.Msg { return newWarningMsg(s, err) })
		return runEditor()
	}
}

// EditTaskInEditor opens task's subject and description in the user's editor.
func EditTaskInEditor(ctx Context, task *model.Task) tea.Cmd {
	return editDraftInEditor(ctx, taskDraft{taskContent: getTaskContent(task), task: task})
}

// editDraftInEditor opens draft in the user's editor as a temporary file. The first line is the subject and the
// remainder is the description.
func editDraftInEditor(ctx Context, draft taskDraft) tea.Cmd {
	s := ctx.Session
	return func() tea.Msg {
		path, err := writeDraftFile(draft.formatDraft())
		if err != nil {
			return newWarningMsg(s, err)
		}
		runEditor := tea.ExecProcess(newEditorCommand(path), func(editorErr error) tea.Msg {
			editedText, readErr := readDraftFile(path)
			if err := cmp.Or(editorErr, readErr); err != nil {
				return newWarningMsg(s, i18n.ErrEditorDraftRetained(i18n.ErrEditorFailed(err).Err(), path).Err())
			}
			draft.taskContent = draft.mergeDraft(editedText)
			return s.NewMsg(func() tea.Cmd { return saveDraft(ctx, draft, path) })
		})
		return runEditor()
	}
}

// saveDraft submits draft and removes the temporary file at path only after the edit succeeds.
func saveDraft(ctx Context, draft taskDraft, path string) tea.Cmd {
	s := ctx.Session
	change := draft.buildChange(s)
	change.OnRejected = func(rejectionErr error) { s.ShowError(i18n.ErrEditorDraftRetained(rejectionErr, path)) }
	change.OnApplied = func(receipt store.Receipt) tea.Cmd {
		if ctx.Dialogs.unsavedForm.isForTask(draft.task) {
			ctx.Dialogs.unsavedForm = nil
		}
		s.RevealWhenLoaded(receipt.Task)
		return func() tea.Msg { return newWarningMsg(s, os.Remove(path)) }
	}
	return s.SubmitEdit(change)
}

func writeDraftFile(draftText string) (path string, err error) {
	file, err := os.CreateTemp("", "taskboard-*.md")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(draftText)
	return file.Name(), errors.Join(err, file.Close())
}

func readDraftFile(path string) (string, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	decoded, err := format.Encoding{}.Decode(nil, raw)
	return string(decoded), err
}
