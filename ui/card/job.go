package card

import (
	"strconv"

	"taskboard/internal/agent/runs"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
)

// RenderLineCounts renders addedCount and deletedCount in the form "+40 −3".
func RenderLineCounts(c *canvas.Canvas, addedCount, deletedCount int) canvas.Line {
	return canvas.Line{c.Done.Text("+" + strconv.Itoa(addedCount)), c.Alert.Text(" " + c.Minus + strconv.Itoa(deletedCount))}
}

// renderJobStat renders the added and deleted line counts of task's job as one badge, or returns the zero Span if it
// changed no file.
func renderJobStat(s *session.Session, c *canvas.Canvas, task *model.Task) canvas.Span {
	job := s.FindJob(task)
	if job == nil || job.Stat.FileCount == 0 {
		return canvas.Span{}
	}
	counts := RenderLineCounts(c, job.Stat.AddedCount, job.Stat.DeletedCount)
	return canvas.Text(counts[0].Text + counts[1].Text)
}

// renderJobStage renders the stage of task's live job, or an inactivity warning. It returns the zero Span in stage
// runs.Working.
func renderJobStage(s *session.Session, c *canvas.Canvas, task *model.Task) canvas.Span {
	job := s.Runs().FindJob(task)
	switch {
	case job == nil || job.Stage.IsFinal():
		return canvas.Span{}
	case !job.SilentSince.IsZero():
		return c.RenderMessage(c.Alert, i18n.ProblemKindSilent)
	case job.Stage == runs.Working:
		return canvas.Span{}
	case job.Stage == runs.AwaitingReview, job.Stage == runs.AwaitingCheckout:
		return c.RenderMessage(c.Alert, job.Stage.Name())
	}
	return c.RenderMessage(c.Running, job.Stage.Name())
}
