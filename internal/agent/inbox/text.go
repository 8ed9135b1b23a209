package inbox

import (
	"fmt"
	"strings"

	"taskboard/model"
)

// The texts sent to agents. Each starts with its own task's ID and includes no other, because a language model acts on
// any ID that it reads.

func (c capabilities) formatStartText(t *model.Task) string {
	instruction := "It is yours and needs no claim. Start on it now."
	if c.CachesClaim {
		instruction = "Claim it with claim_task now, and then work on it."
	}
	return strings.TrimSpace(fmt.Sprintf("The user has assigned task %s to you: %s\n%s\n\n%s", t.ID, t.Subject, instruction, t.Description))
}

func formatStopText(id model.ID, after *model.Task) string {
	reason := "has been taken back"
	switch {
	case after == nil:
		reason = "has been deleted"
	case after.Status == model.Completed:
		reason = "has been marked completed"
	case after.Status == model.Cancelled:
		reason = "has been cancelled"
	case after.IsHeld():
		reason = "has been put on hold"
	case after.Status != model.Failed && after.Owner != "":
		reason = "has been given to someone else"
	}
	return fmt.Sprintf("Stop work on task %s now: it %s. Do not complete it or claim it again. End your turn, and go on to other work.", id, reason)
}

func formatDescriptionText(t *model.Task) string {
	return fmt.Sprintf("About task %s, which you are working on:\n%s", t.ID, t.Description)
}

// formatUpdateText describes the notes added or removed between before and after or, if anything else changed, gives the new
// subject and description.
func formatUpdateText(before, after *model.Task) string {
	var lines []string
	for _, note := range after.ParseNotesSince(before) {
		lines = append(lines, fmt.Sprintf("On task %s, %s from %s: %s", after.ID, note.Kind, note.Author, note.Text))
	}
	for _, note := range before.ParseNotesSince(after) {
		lines = append(lines, fmt.Sprintf("On task %s, disregard this %s, which has been taken back: %s", after.ID, note.Kind, note.Text))
	}
	if len(lines) == 0 || before.Subject != after.Subject || before.Body() != after.Body() {
		return fmt.Sprintf("Task %s, which you are working on, now reads: %s\n%s", after.ID, after.Subject, after.Description)
	}
	return strings.Join(lines, "\n")
}
