package hook

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/agent"
	"taskboard/internal/agent/sessions"
	"taskboard/internal/client"
	"taskboard/internal/proctable"
	"taskboard/model"
	"taskboard/store"
)

// Limits on the contents of a session file. Text beyond maxTextSize bytes is truncated, and items beyond a count are
// dropped.
const (
	maxFileCount = 200
	maxStepCount = 50
	maxTextSize  = 512
)

func truncateText(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxTextSize)], "")
}

// formatPath returns path in slash-separated form, relative to ProjectDir if it is within that directory.
func (u *eventContext) formatPath(path string) string {
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(u.event.WorkingDir, path)
	}
	if relativePath, err := filepath.Rel(u.session.ProjectDir, path); err == nil && filepath.IsLocal(relativePath) {
		path = relativePath
	}
	return truncateText(filepath.ToSlash(path))
}

func (u *eventContext) buildCall() *sessions.Call {
	tool := u.event.Tool
	summary := agent.Call{Tool: truncateText(tool.Name), Target: cmp.Or(truncateText(tool.Program), u.formatPath(tool.Path))}
	return &sessions.Call{Call: summary, SubagentID: u.event.SubagentID, StartedAt: u.now}
}

// startCall records the event's tool call, unless it is denied. It returns the reason for the denial, or "".
func (u *eventContext) startCall() (denial string) {
	s, tool := u.session, u.event.Tool
	u.clearCalls(u.event.SubagentID)
	if denial = u.findDenial(); denial != "" {
		return denial
	}
	s.Call = u.buildCall()
	switch {
	case tool.Kind == client.UnmarkedSubagentTool:
		s.UnmarkedSubagentCount++
	case tool.Kind == client.QuestionTool:
		s.Prompt = u.buildCall()
	case tool.Claim != nil && tool.Kind != client.OwnTaskTool:
		s.Call.ClaimOwner = truncateText(cmp.Or(model.NormalizeOwner(tool.Claim.Owner), s.GetOwnerName()))
	}
	return ""
}

func (u *eventContext) findDenial() (denial string) {
	s, tool := u.session, u.event.Tool
	isOwnTaskChange := tool.Kind == client.OwnTaskTool && tool.Claim != nil && s.OwnTaskDir != ""
	for _, claim := range s.Claims {
		// The main agent's denial also applies to a subagent that has no claim.
		currentClaim := s.FindCurrentClaim(u.event.SubagentID)
		isInScope := claim.SubagentID == u.event.SubagentID || claim.SubagentID == "" && (currentClaim == nil || currentClaim.SubagentID == "")
		isWrite := tool.Kind == client.WriteTool || tool.Kind == client.CommandTool
		isReclaim := isOwnTaskChange && claim.TaskDir == s.OwnTaskDir && claim.Task == model.ID(tool.Claim.TaskID)
		if claim.Denial != "" && (isWrite && isInScope || isReclaim) {
			u.markStopDelivered(claim)
			return claim.Denial
		}
	}
	if isOwnTaskChange {
		u.readPlan(s.OwnTaskDir, func(plan store.Snapshot) {
			if t := plan.Graph.Task(model.ID(tool.Claim.TaskID)); t != nil && (t.IsHeld() || t.Status == model.Cancelled) {
				denial = sessions.FormatStoppedTaskDenial(t)
			}
		})
	}
	return denial
}

// markStopDelivered marks the queued Stop message for claim as delivered, because the denial contains its text.
func (u *eventContext) markStopDelivered(claim *sessions.Claim) {
	for _, m := range u.session.Messages {
		if m.IsQueued() && m.Type == agent.Stop && m.TaskDir == claim.TaskDir && m.Task == claim.Task && claim.SubagentID == u.event.SubagentID {
			m.MarkDelivered(u.now)
		}
	}
}

// recordPrompt records a permission prompt. If the event has no tool name, the prompt is attributed to the latest call.
func (u *eventContext) recordPrompt() {
	s := u.session
	s.Prompt = u.buildCall()
	if s.Prompt.Tool == "" && s.Call != nil {
		s.Prompt.Call = s.Call.Call
	}
	if !strings.ContainsAny(s.Prompt.Target, "/.") {
		s.Prompt.PromptTicks = proctable.GetSelf().StartTicks
	}
}

func (u *eventContext) finishCall() {
	s, tool, call := u.session, u.event.Tool, u.buildCall()
	if s.Prompt != nil && s.Prompt.SubagentID == call.SubagentID && (s.Prompt.Tool == "" || s.Prompt.Tool == call.Tool) {
		s.Prompt = nil
	}
	if s.Call != nil && s.Call.Call == call.Call {
		call.StartedAt = s.Call.StartedAt
		s.Call.ClaimOwner = ""
	}
	switch {
	case tool.Kind == client.TodoTool && call.SubagentID == "":
		s.Steps = nil
		for _, step := range tool.Steps[:min(len(tool.Steps), maxStepCount)] {
			s.Steps = append(s.Steps, agent.Step{Text: truncateText(step.Text), Status: client.StepStatus(truncateText(string(step.Status)))})
		}
	case tool.Claim != nil && tool.Kind == client.OwnTaskTool:
		u.recordOwnTask(model.ID(tool.Claim.TaskID))
	case tool.Claim != nil && !s.IsJob:
		u.finishClaim(truncateText(model.NormalizeOwner(tool.Claim.Owner)), call.StartedAt)
	}
	if claim := s.FindCurrentClaim(call.SubagentID); claim != nil {
		for _, path := range tool.WrittenPaths {
			if path = u.formatPath(path); len(claim.Files) < maxFileCount && !slices.Contains(claim.Files, path) {
				claim.Files = append(claim.Files, path)
			}
		}
	}
}
