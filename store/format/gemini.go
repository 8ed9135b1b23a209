package format

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Gemini is the format of Gemini CLI's per-session task tracker. One invalid file makes Gemini CLI's whole listing
// fail.
var Gemini = registerFormat(&Format{
	Name:    "gemini",
	Program: "Gemini CLI",
	rank:    50,
	matchesDir: func(dir string) bool {
		return matchesPathSuffix(dir, ".gemini/tmp/*/*/tracker") || matchesPathSuffix(dir, ".gemini/tmp/*/tracker")
	},
	matchesFile: func(s fileSample) bool {
		return isHex(s.stem, geminiIDLength) && s.stem == string(s.task.ID) && s.HasKeys("title", "description", "type", "dependencies") &&
			slices.Contains([]string{`"open"`, `"in_progress"`, `"blocked"`, `"closed"`}, string(s.Get("status")))
	},
	parseStemID: func(stem string) model.ID {
		// Require a digit to exclude words, and a letter to exclude zero-padded numbers.
		if isHex(stem, geminiIDLength) && strings.ContainsAny(stem, "0123456789") && !isAllDigits(stem) {
			return model.ID(stem)
		}
		return ""
	},
	findProjectPlans:  findGeminiPlans,
	findGlobalPlans:   listGeminiTrackers,
	unsupportedFields: map[model.Field]model.Message{model.OwnerField: i18n.ErrGeminiOwnerUnsupported},
	rules:             model.Rules{CompletesInOrder: true, IgnoresHolds: true},
	newID: func(allocator *IDAllocator) (model.ID, model.Message) {
		return allocator.findAvailableID(func() string { return allocator.generateHex(geminiIDLength) }), model.Message{}
	},
	beforeDelete:    rejectParentDeletion,
	fileNamePattern: "*.json",
	conventions: taskfile.Conventions{
		Template:       geminiTemplate,
		HasFixedSchema: true,
		StatusWords:    map[model.Status]string{model.Pending: "open", model.Completed: "closed"},
	},
})

const geminiIDLength = 6

const geminiTemplate = `{
  "title": "",
  "description": "",
  "type": "task",
  "status": "open",
  "dependencies": [],
  "id": ""
}`

var geminiConfigDir = configDir{parentEnvVar: "GEMINI_CLI_HOME", name: ".gemini"}

func findGeminiPlans(project string) []Location {
	var projectIndex struct {
		Projects map[string]string `json:"projects"`
	}
	readOptionalJSON(geminiConfigDir.joinPath("projects.json"), &projectIndex)
	slug := cmp.Or(projectIndex.Projects[project], projectIndex.Projects[safefile.ResolveSymlinks(project)])
	if runtime.GOOS == "windows" {
		slug = projectIndex.Projects[strings.ToLower(project)]
	}
	if !filepath.IsLocal(slug) {
		return nil
	}
	return listProjectTrackers(slug)
}

func listGeminiTrackers() (locations []Location) {
	for _, project := range listSubdirectories(geminiConfigDir.joinPath("tmp"), "") {
		locations = append(locations, listProjectTrackers(project.Name)...)
	}
	return locations
}

// listProjectTrackers returns the trackers of project slug: one per session, plus the shared tracker of early versions.
func listProjectTrackers(slug string) []Location {
	const sessionPrefixLength = 8
	locations := listSubdirectories(geminiConfigDir.joinPath("tmp", slug), "tracker")
	for i, session := range locations {
		locations[i].Name = fmt.Sprintf("%s %.*s", slug, sessionPrefixLength, session.Name)
	}
	return append(locations, Location{Name: slug, Dir: geminiConfigDir.joinPath("tmp", slug, "tracker")})
}

// rejectParentDeletion returns an error if a task in ids has a child, because Gemini CLI cannot update a task whose parent is
// missing.
func rejectParentDeletion(dir string, ids []model.ID) error {
	isDeleted := map[model.ID]bool{}
	for _, id := range ids {
		isDeleted[id] = true
	}
	names, _ := safefile.ReadNames(dir)
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return GetJSONStem(name) == "" }) {
		var child struct {
			Parent model.ID `json:"parentId"`
		}
		readOptionalJSON(filepath.Join(dir, name), &child)
		if isDeleted[child.Parent] {
			return i18n.ErrGeminiParentHasChild(string(child.Parent), GetJSONStem(name)).Err()
		}
	}
	return nil
}
