package runs

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/internal/statedir"
	"taskboard/model"
)

const (
	// callerEnvVar holds a Caller as JSON.
	callerEnvVar = "TASKBOARD_JOB"
	// callerFileSuffix, appended to a worktree's path, names a file that holds a Caller as JSON. It is needed because
	// some clients start their MCP servers without callerEnvVar.
	callerFileSuffix = ".taskboard-job"
)

// Caller identifies the job whose command started the current taskboard process.
type Caller struct {
	TaskDir    string   `json:"dir"`
	TaskID     model.ID `json:"task"`
	Owner      string   `json:"owner"`
	ReportPath string   `json:"report"`
	NoHistory  bool     `json:"noHistory,omitzero"`
}

// Report is the status that a job's command recorded with the done or fail command.
type Report struct {
	IsFailure bool   `json:"failed,omitzero"`
	Text      string `json:"text,omitzero"`
}

// FormatEnvEntry returns the environment entry by which FindCaller recognizes c.
func (c Caller) FormatEnvEntry() string {
	raw, _ := json.Marshal(c, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return callerEnvVar + "=" + string(raw)
}

// MarkWorktree writes a marker file, so that FindCaller returns c in any directory below worktreeDir. unmark deletes
// the file.
func (c Caller) MarkWorktree(worktreeDir string) (unmark func(), err error) {
	path := worktreeDir + callerFileSuffix
	return func() { _ = os.Remove(path) }, statedir.WriteJSON(path, c)
}

// FindCaller returns the job that started this process, from callerEnvVar or the marker file of an enclosing worktree.
// It returns nil outside a job.
func FindCaller() *Caller {
	if value := os.Getenv(callerEnvVar); value != "" {
		var c Caller
		if json.Unmarshal([]byte(value), &c) == nil {
			return &c
		}
	}
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir) && dir != ""; dir = filepath.Dir(dir) {
		// A cloned repository can contain a forged marker file, but git never creates a file with mode 0600.
		if info, err := os.Lstat(dir + callerFileSuffix); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
			continue
		}
		c, isFound := statedir.ReadJSON[Caller](dir + callerFileSuffix)
		if isFound && filepath.Ext(c.ReportPath) == reportSuffix {
			return &c
		}
	}
	return nil
}

// InterceptEdit filters an edit that c's command requested. It rejects a claim, and writes a Report for the run instead
// of completing or failing c.TaskID. remainder is the part of edit left to apply, or nil. message is the reply to the
// command, or zero if nothing was intercepted.
func (c *Caller) InterceptEdit(g *model.Graph, edit model.Edit) (remainder model.Edit, message i18n.Message, err error) {
	isOwnTask := func(id model.ID) bool {
		resolvedID, _ := g.FindTaskID(id, nil)
		return resolvedID == c.TaskID
	}
	recordReport := func(report Report) (model.Edit, i18n.Message, error) {
		return nil, i18n.JobStatusRecorded(string(c.TaskID)), statedir.WriteJSON(c.ReportPath, report)
	}
	switch edit := edit.(type) {
	case model.Sequence:
		var edits model.Sequence
		for _, part := range edit {
			remainder, partMessage, err := c.InterceptEdit(g, part)
			if err != nil {
				return nil, message, err
			}
			if !partMessage.IsZero() {
				message = partMessage
			}
			if remainder != nil {
				edits = append(edits, remainder)
			}
		}
		if !message.IsZero() && !slices.ContainsFunc(edits, isNotPrecondition) {
			return nil, message, nil
		}
		return edits, message, nil
	case model.Claim:
		return nil, message, i18n.ErrClaimInsideJob(string(c.TaskID)).Err()
	case model.SetStatus:
		switch isOwn := isOwnTask(edit.ID); {
		case edit.Status == model.Completed && isOwn:
			return recordReport(Report{Text: edit.Result})
		case edit.Status == model.InProgress && isOwn:
			return nil, i18n.TaskAlreadyInProgress(string(c.TaskID)), nil
		case edit.Status == model.InProgress, edit.Status == model.Completed:
			return nil, message, i18n.ErrClaimInsideJob(string(c.TaskID)).Err()
		}
	case model.Fail:
		if isOwnTask(edit.ID) {
			return recordReport(Report{IsFailure: true, Text: edit.Reason})
		}
	case model.AddNote:
		edit.Author = c.Owner // prevents the note from being delivered back to the job as user input
		return edit, message, nil
	case model.Answer:
		if isOwnTask(edit.ID) {
			return nil, message, i18n.ErrUserDecisionInsideJob.Err()
		}
	}
	return edit, message, nil
}

func isNotPrecondition(edit model.Edit) bool {
	_, isPrecondition := edit.(model.Precondition)
	return !isPrecondition
}
