package arguments

import (
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// field describes one argument: its JSON name, whether it is required, and its struct field index.
type field struct {
	name       string
	isRequired bool
	index      []int
}

func listFields(t reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
			fields = append(fields, field{name: name, isRequired: options == "", index: f.Index})
		}
	}
	return fields
}

func formatUsage(fields []field) i18n.Message {
	names := make([]i18n.Message, len(fields))
	for i, f := range fields {
		names[i] = i18n.ArgumentName(f.name, f.isRequired)
	}
	return i18n.JoinItems(names...)
}

// taskFieldNames are the normalized names that models use for task fields. No client injects an argument with one of
// these names.
var taskFieldNames = []string{
	"id", "ids", "taskid", "taskids", "task", "tasks", "subject", "title", "description", "details", "body", "content",
	"status", "state", "owner", "assignee", "assignedto", "priority", "timeout", "retries", "hold",
	"blockedby", "blockers", "blocks", "dependencies", "dependson", "deps", "after", "parent", "parentid",
	"addblockedby", "addblocks", "removeblockedby", "removeblocks",
	"note", "notes", "comment", "text", "message", "question", "result", "results", "output", "summary", "error",
}

// isLikelyToolArgument reports whether the unknown name is a task field name or a misspelling of one in knownFields, as
// opposed to an extra argument injected by the client.
func isLikelyToolArgument(name string, knownFields []field) bool {
	const maxNameLength = 64
	normalizedName := model.NormalizeKey(name)
	isSimilar := func(f field) bool {
		fieldName := model.NormalizeKey(f.name)
		return levenshtein.ComputeDistance(normalizedName, fieldName) <= min(2, len(fieldName)/2)
	}
	return len(name) <= maxNameLength && (slices.Contains(taskFieldNames, normalizedName) || slices.ContainsFunc(knownFields, isSimilar))
}
