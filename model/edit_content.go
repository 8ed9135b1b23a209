package model

import (
	"strings"

	"taskboard/internal/i18n"
)

func validateSubject(input string) (string, error) {
	if subject := strings.TrimSpace(input); subject != "" {
		return subject, nil
	}
	return "", newValidationError(i18n.ErrSubjectRequired)
}

// Amend updates a task from those of its fields that are not nil. Description replaces the text before the notes, which
// are kept.
type Amend struct {
	ID          ID
	Subject     *string
	Description *string
	Priority    *Priority
	Timeout     *Duration
	Retries     *int
}

func (e Amend) planSteps(d *draft) error {
	before, err := d.findTarget(e.ID)
	if err != nil {
		return err
	}
	after := *before
	if e.Subject != nil {
		after.Subject, err = validateSubject(*e.Subject)
		if err != nil {
			return err
		}
	}
	if e.Description != nil {
		after.Description = replaceBody(before.Description, *e.Description)
	}
	setIfNotNil(&after.Priority, e.Priority)
	setIfNotNil(&after.Timeout, e.Timeout)
	setIfNotNil(&after.Retries, e.Retries)
	if after.Retries < 0 {
		return newValidationError(i18n.ErrNegativeRetries)
	}
	d.putTask(after.ID, &after)
	var changes []Message
	for _, field := range Diff(before, &after) {
		changes = append(changes, field.DescribeChange(&after))
	}
	if len(changes) > 0 {
		d.appendReport(i18n.TaskUpdated(d.formatID(after.ID), changes...))
	}
	return nil
}

func setIfNotNil[T int | Priority | Duration](field, value *T) {
	if value != nil {
		*field = *value
	}
}
