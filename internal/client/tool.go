package client

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// scalar is the text of a JSON string or number. Any other JSON type decodes as "", because a model can pass arguments
// of any type.
type scalar string

// UnmarshalJSON implements json.Unmarshaler.
func (s *scalar) UnmarshalJSON(raw []byte) error {
	switch jsontext.Value(raw).Kind() {
	case '"':
		text, _ := jsontext.AppendUnquote(nil, raw) // invalid UTF-8 is replaced
		*s = scalar(text)
	case '0':
		*s = scalar(raw)
	}
	return nil
}

// toolInput holds the tool arguments that taskboard reads, with one field for each name that a client uses.
type toolInput struct {
	Path         scalar     `json:"file_path,case:ignore"`
	NotebookPath scalar     `json:"notebook_path"`
	Command      scalar     `json:"command"`
	Patch        scalar     `json:"patchText"`
	Owner        scalar     `json:"owner"`
	TaskID       scalar     `json:"task_id,case:ignore"`
	ID           scalar     `json:"id"`
	Status       scalar     `json:"status"`
	Todos        []wireStep `json:"todos"`
	Plan         []wireStep `json:"plan"`
}

type wireStep struct {
	Content     scalar `json:"content"`
	Description scalar `json:"description"`
	Step        scalar `json:"step"`
	Status      scalar `json:"status"`
}

func (h *Hooks) decodeTool(name string, rawInput jsontext.Value) Tool {
	if name == "" {
		return Tool{}
	}
	input, _ := unmarshalLeniently[toolInput](rawInput) // the other arguments are still decoded if one has the wrong type
	tool := Tool{Name: name, Path: string(cmp.Or(input.Path, input.NotebookPath))}
	if index := slices.IndexFunc(h.tools, func(c toolClass) bool { return slices.Contains(c.names, name) }); index >= 0 {
		tool.Kind = h.tools[index].kind
	} else if shortName, isTaskboardTool := strings.CutPrefix(name, h.mcpToolPrefix); isTaskboardTool {
		tool.Name, tool.Kind = shortName, TaskboardTool
	}
	switch tool.Kind {
	case WriteTool:
		tool.WrittenPaths = listPatchedPaths(string(cmp.Or(input.Patch, input.Command)))
		if tool.Path != "" {
			tool.WrittenPaths = []string{tool.Path}
		} else if len(tool.WrittenPaths) > 0 {
			tool.Path = tool.WrittenPaths[0]
		}
	case CommandTool:
		tool.decodeCommand(string(input.Command))
	case TaskboardTool, OwnTaskTool:
		changesOwnTask := tool.Kind == OwnTaskTool && (input.Owner != "" || input.Status != "" && input.Status != "deleted")
		if tool.Name == "task_claim" || input.Status == "in_progress" || changesOwnTask {
			tool.Claim = &Claim{Owner: string(input.Owner), TaskID: string(cmp.Or(input.TaskID, input.ID))}
		}
	case TodoTool:
		for _, step := range slices.Concat(input.Todos, input.Plan) {
			tool.Steps = append(tool.Steps, Step{Text: string(cmp.Or(step.Content, step.Step, step.Description)), Status: StepStatus(step.Status)})
		}
	}
	return tool
}

// listPatchedPaths returns the paths that patch, in the apply_patch format, modifies.
func listPatchedPaths(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		header, path, _ := strings.Cut(line, ": ")
		switch header {
		case "*** Add File", "*** Update File", "*** Delete File", "*** Move to":
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return paths
}
