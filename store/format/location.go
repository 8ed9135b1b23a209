package format

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"

	"taskboard/internal/safefile"
	"taskboard/store/internal/taskfile"
)

// TaskDirName is the name of a project's task directory.
const TaskDirName = ".tasks"

// Location identifies where a program stores one plan.
type Location struct {
	Format *Format
	// Name distinguishes the plan from the program's other plans.
	Name string
	// Dir need not exist. PlanFile is FILE or FILE#TAG for a single-file plan, and otherwise empty; see ReadPlanFile.
	Dir, PlanFile string
	// IsInactive is true for a plan that the program is not currently using, such as a non-current tag.
	IsInactive bool
	// IsFinished is true for a written plan whose required tasks are all finished.
	IsFinished bool
}

// FindProjectPlans returns every format's candidate plan locations for project.
func FindProjectPlans(project string) (locations []Location) {
	for _, f := range registry {
		if f.findProjectPlans != nil {
			locations = append(locations, f.assignFormat(f.findProjectPlans(project))...)
		}
	}
	return locations
}

// FindGlobalPlans returns the plans of all formats that are stored outside any project.
func FindGlobalPlans() (locations []Location) {
	for _, f := range registry {
		locations = append(locations, f.FindGlobalPlans()...)
	}
	return locations
}

// FindGlobalPlans returns the plans of format f that are stored outside any project.
func (f *Format) FindGlobalPlans() []Location {
	if f.findGlobalPlans == nil {
		return nil
	}
	return f.assignFormat(f.findGlobalPlans())
}

func (f *Format) assignFormat(locations []Location) []Location {
	for i := range locations {
		locations[i].Format = f
	}
	return locations
}

// ExpandHome replaces a leading ~ with the home directory, for paths that no shell has expanded.
func ExpandHome(path string) string {
	rest, hasTilde := strings.CutPrefix(path, "~")
	if home, err := os.UserHomeDir(); hasTilde && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(home, rest)
	}
	return path
}

func getTrimmedEnv(envVar string) string { return strings.TrimSpace(os.Getenv(envVar)) }

// configDir locates a program's configuration directory: $envVar if set, else $parentEnvVar/name, else ~/parent/name.
type configDir struct{ envVar, parentEnvVar, parent, name string }

func (c configDir) joinPath(elements ...string) string {
	parent := cmp.Or(getTrimmedEnv(c.parentEnvVar), filepath.Join("~", c.parent))
	root, _ := filepath.Abs(ExpandHome(cmp.Or(getTrimmedEnv(c.envVar), filepath.Join(parent, c.name))))
	return filepath.Join(append([]string{root}, elements...)...)
}

// isListDir reports whether dir is tasks/NAME in this configuration directory, or in another user's.
func (c configDir) isListDir(dir string) bool {
	root := filepath.Dir(dir)
	return matchesPathSuffix(root, "tasks") && (matchesPathSuffix(root, filepath.Join(c.parent, c.name, "tasks")) || isSamePath(root, c.joinPath("tasks")))
}

func (c configDir) findAllLists() []Location { return listSubdirectories(c.joinPath("tasks"), "") }

// resolveList returns the location of the list with the first non-empty name in names, or nil.
func (c configDir) resolveList(names ...string) []Location {
	name := SanitizeListName(cmp.Or(names...))
	if name == "" {
		return nil
	}
	return []Location{{Name: name, Dir: c.joinPath("tasks", name)}}
}

// SanitizeListName converts name to a directory name as the agents do: each UTF-16 code unit other than an ASCII
// letter, digit or _ becomes a dash.
func SanitizeListName(name string) string {
	var sanitized []byte
	for _, codeUnit := range utf16.Encode([]rune(name)) {
		isLetter := 'a' <= codeUnit && codeUnit <= 'z' || 'A' <= codeUnit && codeUnit <= 'Z'
		if !isLetter && codeUnit != '_' && (codeUnit < '0' || codeUnit > '9') {
			codeUnit = '-'
		}
		sanitized = append(sanitized, byte(codeUnit))
	}
	return string(sanitized)
}

// findTeamLists returns the lists of the teams that have a member whose working directory is project.
func (c configDir) findTeamLists(project string) (locations []Location) {
	type member struct {
		Cwd string `json:"cwd"`
	}
	for _, team := range listSubdirectories(c.joinPath("teams"), "") {
		var roster struct {
			Members []member `json:"members"`
		}
		readOptionalJSON(filepath.Join(team.Dir, "config.json"), &roster)
		if slices.ContainsFunc(roster.Members, func(m member) bool { return m.Cwd != "" && isSamePath(m.Cwd, project) }) {
			locations = append(locations, Location{Name: team.Name, Dir: c.joinPath("tasks", team.Name)})
		}
	}
	return locations
}

// readOptionalJSON unmarshals the file at path into target. Read and syntax errors are ignored.
func readOptionalJSON[T any](path string, target *T) {
	raw, _ := safefile.ReadFile(filepath.Dir(path), filepath.Base(path), taskfile.MaxSize)
	text, _ := Encoding{}.Decode(nil, raw)
	_ = json.Unmarshal(text, target)
}

// listSubdirectories returns a location for each non-hidden directory in root, with subdirectory appended to its path.
func listSubdirectories(root, subdirectory string) (locations []Location) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && !entry.Type().IsRegular() {
			locations = append(locations, Location{Name: name, Dir: filepath.Join(root, name, subdirectory)})
		}
	}
	return locations
}

// matchesPathSuffix reports whether the last elements of path match pattern, in which * matches any one element.
func matchesPathSuffix(path, pattern string) bool {
	for _, expected := range slices.Backward(strings.Split(filepath.ToSlash(pattern), "/")) {
		if expected != "*" && expected != filepath.Base(path) {
			return false
		}
		path = filepath.Dir(path)
	}
	return true
}

func isSamePath(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil && errB != nil {
		return safefile.ResolveSymlinks(a) == safefile.ResolveSymlinks(b)
	}
	return os.SameFile(infoA, infoB)
}

func pathExists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}
