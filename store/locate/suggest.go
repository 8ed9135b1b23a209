package locate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/store/format"
)

// commonPlanNames are lower-case names of files that often hold a plan. They often hold other text too, so they are
// suggested, never opened automatically.
var commonPlanNames = []string{"plan.md", "tasks.md", "todo.md"}

// SuggestPlanFile returns the path, relative to the working directory, of a file beside taskDir that has one of
// commonPlanNames. It returns "" if there is none, or if the working directory is outside taskDir's project.
func SuggestPlanFile(taskDir string) string {
	workingDir, err := os.Getwd()
	projectDir := filepath.Dir(taskDir)
	if err != nil || filepath.Base(taskDir) != format.TaskDirName || !slices.Contains(listAncestors(workingDir), projectDir) {
		return ""
	}
	entries, _ := os.ReadDir(projectDir)
	for _, name := range commonPlanNames {
		for _, entry := range entries {
			if !entry.IsDir() && strings.EqualFold(entry.Name(), name) {
				path, _ := filepath.Rel(workingDir, filepath.Join(projectDir, entry.Name()))
				return path
			}
		}
	}
	return ""
}

// DescribeMissingTaskDir reports that taskDir does not exist, with the commands for the file that SuggestPlanFile finds.
func DescribeMissingTaskDir(taskDir string) i18n.Message {
	message := i18n.ErrTaskDirectoryNotFound(taskDir)
	if path := SuggestPlanFile(taskDir); path != "" {
		return i18n.WithPlanFileSuggestion(message, path)
	}
	return message
}
