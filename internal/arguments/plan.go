package arguments

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// Plan holds the arguments of task_import.
type Plan struct {
	Tasks []PlannedTask `json:"tasks" jsonschema:"The tasks, earliest first. Fields are as in task_create."`
}

// PlannedTask is one task of a Plan.
type PlannedTask struct {
	Key         string         `json:"key,omitzero" jsonschema:"A name for other entries to use, such as 'schema'."`
	Subject     string         `json:"subject"`
	Description string         `json:"description,omitzero"`
	BlockedBy   []model.ID     `json:"blockedBy,omitzero" jsonschema:"Keys in this call, or ids of tasks that exist."`
	Blocks      []model.ID     `json:"blocks,omitzero" jsonschema:"Keys or ids that must wait for this task."`
	Owner       string         `json:"owner,omitzero"`
	Priority    model.Priority `json:"priority,omitzero"`
	Timeout     model.Duration `json:"timeout,omitzero"`
	Retries     int            `json:"retries,omitzero"`
}

// MaxTasks is the maximum number of tasks in one import.
const MaxTasks = 10_000

// ToImport converts p to a model.Import edit. It returns an error if p has no tasks.
func (p Plan) ToImport() (model.Import, error) {
	if len(p.Tasks) == 0 {
		return nil, i18n.ErrPlanEmpty.Err()
	}
	edit := make(model.Import, len(p.Tasks))
	for i, t := range p.Tasks {
		edit[i] = model.ImportItem{Key: strings.TrimSpace(t.Key), Create: model.Create{
			Subject:     t.Subject,
			Description: t.Description,
			BlockedBy:   t.BlockedBy,
			Blocks:      t.Blocks,
			Owner:       t.Owner,
			Priority:    t.Priority,
			Timeout:     t.Timeout,
			Retries:     t.Retries,
		}}
	}
	return edit, nil
}

// DecodeImport decodes raw, which is either the task_import arguments object or a bare array of tasks.
func DecodeImport(raw []byte) (model.Import, error) {
	var document jsontext.Value
	if err := json.Unmarshal(raw, &document); err != nil {
		return nil, i18n.ErrPlanInvalidJSON(err).Err()
	}
	if document.Kind() == '[' {
		document = slices.Concat([]byte(`{"tasks":`), document, []byte("}"))
	}
	plan, err := Decode[Plan](document)
	if err != nil {
		return nil, err
	}
	return plan.ToImport()
}
