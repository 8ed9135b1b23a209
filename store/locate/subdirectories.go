package locate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/store"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
)

// maxSearchDepth is the maximum depth of the search for subdirectories that contain tasks.
const maxSearchDepth = 2

// resolveTaskDir returns dir or, if dir has no tasks, its only subdirectory that has. Several such subdirectories are
// an AmbiguousPlanError.
func resolveTaskDir(dir string, source Source) (Result, error) {
	dirResult := Result{PlanInfo: PlanInfo{Name: filepath.Base(dir), Dir: dir, Format: format.DetectByPath(dir)}, Source: source}
	summary := summarizeDir(dir)
	if summary.isTaskDir || len(summary.subdirectories) == 0 || dirResult.Format != nil || countTasks(dir) > 0 {
		return dirResult, nil
	}
	switch subdirectories := findTaskSubdirectories(dir, summary.subdirectories, maxSearchDepth); len(subdirectories) {
	case 0:
		return dirResult, nil
	case 1:
		return Result{PlanInfo: subdirectories[0], Source: max(source, SourceSubdirectory)}, nil
	default:
		return Result{}, &AmbiguousPlanError{Plans: sortByRecency(subdirectories)}
	}
}

func findTaskSubdirectories(dir string, names []string, depth int) (plans []PlanInfo) {
	for _, name := range slices.DeleteFunc(names, isArchiveDir) {
		subdirectory := filepath.Join(dir, name)
		if countTasks(subdirectory) > 0 {
			plans = append(plans, DescribeDir(subdirectory))
		}
		if depth > 1 {
			for _, nested := range findTaskSubdirectories(subdirectory, summarizeDir(subdirectory).subdirectories, depth-1) {
				nested.Name = filepath.Join(name, nested.Name)
				plans = append(plans, nested)
			}
		}
	}
	return plans
}

// isArchiveDir reports whether name is a hidden, archive, backup or trash directory, whose tasks are not part of the
// plan.
func isArchiveDir(name string) bool {
	return slices.ContainsFunc([]string{".", "archive", "backup", "trash"}, func(prefix string) bool {
		return strings.HasPrefix(strings.TrimLeft(strings.ToLower(name), "_"), prefix)
	})
}

// dirSummary classifies a directory by its entry names. The scan stops at the first task, sidecar or marker file.
type dirSummary struct {
	isTaskDir, hasEntries bool
	subdirectories        []string
}

func summarizeDir(dir string) (summary dirSummary) {
	const batchSize = 64
	file, err := os.Open(dir + string(filepath.Separator)) // the separator keeps a FIFO from being opened
	if err != nil {
		return summary
	}
	defer file.Close()
	for entries, _ := file.ReadDir(batchSize); len(entries) > 0; entries, _ = file.ReadDir(batchSize) {
		summary.hasEntries = true
		for _, entry := range entries {
			name := entry.Name()
			if format.IsTaskFileName(name) || name == sidecar.FileName || format.IsMarkerFile(name) {
				return dirSummary{isTaskDir: true, hasEntries: true}
			}
			if entry.IsDir() {
				summary.subdirectories = append(summary.subdirectories, name)
			}
		}
	}
	return summary
}

func loadSnapshot(dir string) (store.Snapshot, error) { return store.Open(dir, store.Options{}).Load() }

// countTasks returns the number of tasks in dir. A directory that fails to load counts as 1, so that it is selected and
// its error is reported.
func countTasks(dir string) int {
	snapshot, err := loadSnapshot(dir)
	if err != nil || len(snapshot.FileErrors) > 0 && snapshot.Format == format.Plain {
		return 1
	}
	return len(snapshot.Graph.Nodes())
}

// isProject reports whether dir is non-empty and has no files specific to a task directory.
func isProject(dir string) bool {
	if filepath.Base(dir) == format.TaskDirName || format.DetectByPath(dir) != nil {
		return false
	}
	if summary := summarizeDir(dir); summary.isTaskDir || !summary.hasEntries {
		return false
	}
	snapshot, err := loadSnapshot(dir)
	return err == nil && (len(snapshot.Graph.Nodes()) == 0 || snapshot.Format == format.Plain)
}
