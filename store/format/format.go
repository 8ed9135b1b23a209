// Package format defines the supported task file formats: each one's plan locations, detection, id allocation, lock
// protocol and rules.
package format

import (
	"cmp"
	"slices"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Format describes one task file format, shared by a group of agents. Each format is registered in its own source file.
// A nil *Format means that none has been detected yet.
type Format struct {
	Name string
	// Example is a sample of the format's files, displayed to the user.
	Example model.Message

	// Program is the name of the program that stores this format in a location of its own, or empty.
	Program string

	// menuOrder is the 1-based position in the menu offered when no format is detected; 0 omits the format.
	menuOrder int
	// rank is the precedence among formats that have files in the same directory; the lowest wins.
	rank int
	// matchesDir detects the format by directory path, and matchesFile by file name and keys. Either may be nil.
	matchesDir  func(dir string) bool
	matchesFile func(fileSample) bool
	// parseStemID, if set, returns the id in a file name stem, or "" if the stem does not match the format's pattern.
	parseStemID func(stem string) model.ID
	// markerFiles are the names, within the task directory, that hasMarkers checks.
	markerFiles []string
	// hasMarkers, if set, reports whether files other than tasks indicate that this format's agents use dir.
	hasMarkers func(dir string) bool
	// baseFormat is a format with identical task files; only the directory path or the user can distinguish the two.
	baseFormat *Format
	// findProjectPlans returns the candidate plan locations for project, and findGlobalPlans those outside any project.
	// Either may be nil.
	findProjectPlans func(project string) []Location
	findGlobalPlans  func() []Location

	// afterRead, if set, adjusts a decoded task for format-specific semantics.
	afterRead func(*taskfile.Document, *model.Task)
	// singleFile is set if one file holds the whole plan.
	singleFile *singleFileSpec
	// planPatterns is non-nil for a written plan. It lists the glob patterns of its files, relative to the project.
	planPatterns []string

	readOnlyReason    model.Message
	unsupportedFields map[model.Field]model.Message
	normalizeOwner    func(input string) string

	teamStyle TeamStyle
	rules     model.Rules
	lock      Lock
	newID     func(*IDAllocator) (id model.ID, notice model.Message)
	// beforeDelete, if set, runs the format's pre-delete step. An error rejects the deletion.
	beforeDelete func(dir string, ids []model.ID) error

	// fileNamePattern is the name of a task file, with * in place of the id.
	fileNamePattern string
	conventions     taskfile.Conventions
}

// fileSample is the input of per-file format detection.
type fileSample struct {
	*taskfile.Document
	task *model.Task
	stem string
}

// registry holds all formats, sorted by rank.
var registry []*Format

func registerFormat(f *Format) *Format {
	registry = append(registry, f)
	slices.SortFunc(registry, func(a, b *Format) int { return a.rank - b.rank })
	return f
}

func findFormat(match func(*Format) bool) *Format {
	if index := slices.IndexFunc(registry, match); index >= 0 {
		return registry[index]
	}
	return nil
}

func (f *Format) String() string {
	if f == nil {
		return ""
	}
	return f.Name
}

// Rules returns the format's rules for edits and problem detection.
func (f *Format) Rules() model.Rules { return cmp.Or(f, Numbered).rules }

// ReadOnlyReason explains why the format cannot be edited. It is zero for a writable format.
func (f *Format) ReadOnlyReason() model.Message { return cmp.Or(f, Numbered).readOnlyReason }

// UnsupportedReason explains why the format cannot store field. It is zero for a supported field.
func (f *Format) UnsupportedReason(field model.Field) model.Message {
	return cmp.Or(f, Numbered).unsupportedFields[field]
}

// NormalizeOwner converts name to the form that the format's agents use.
func (f *Format) NormalizeOwner(name string) string {
	if f == nil || f.normalizeOwner == nil {
		return name
	}
	return f.normalizeOwner(name)
}

// Lock returns the lock protocol of the format's agents.
func (f *Format) Lock() Lock { return cmp.Or[Lock](f.lock, noLock{}) }

// BeforeDelete runs the format's pre-delete step once for all the tasks in ids. An error rejects the deletion.
func (f *Format) BeforeDelete(dir string, ids []model.ID) error {
	if f.beforeDelete == nil || len(ids) == 0 {
		return nil
	}
	return f.beforeDelete(dir, ids)
}

// ListMenuFormats returns the formats to offer when none is detected, the default first.
func ListMenuFormats() []*Format {
	formats := slices.DeleteFunc(slices.Clone(registry), func(f *Format) bool { return f.menuOrder == 0 })
	slices.SortFunc(formats, func(a, b *Format) int { return a.menuOrder - b.menuOrder })
	return formats
}

// ListNames returns the format names that a user can select: those of ListMenuFormats, then the other writable formats.
func ListNames() (names []string) {
	for _, f := range slices.Concat(ListMenuFormats(), registry) {
		if f.isSelectable() && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

func (f *Format) isSelectable() bool { return f.newID != nil && f != Unknown }

// FindByName returns the format called name, or nil.
func FindByName(name string) *Format {
	return findFormat(func(f *Format) bool { return f.Name == name })
}

// Parse returns the selectable format that matches the user's input after key normalization.
func Parse(input string) (*Format, error) {
	if f := findFormat(func(f *Format) bool {
		return f.isSelectable() && model.NormalizeKey(f.Name) == model.NormalizeKey(input)
	}); f != nil {
		return f, nil
	}
	return nil, i18n.ErrUnknownFormat(input, ListNames()).Err()
}

// DetectByPath returns the format whose standard location matches dir, or nil.
func DetectByPath(dir string) *Format {
	return findFormat(func(f *Format) bool { return f.matchesDir != nil && f.matchesDir(dir) })
}

// IsMarkerFile reports whether name is a marker file of any format.
func IsMarkerFile(name string) bool {
	return findFormat(func(f *Format) bool { return slices.Contains(f.markerFiles, name) }) != nil
}

// ListCandidates returns the formats whose marker files exist in or next to dir. Task files are not examined.
func ListCandidates(dir string) []*Format {
	return slices.DeleteFunc(slices.Clone(registry), func(f *Format) bool { return f.hasMarkers == nil || !f.hasMarkers(dir) })
}

// DetectByMarkerFiles returns the only result of ListCandidates, or nil if there is not exactly one.
func DetectByMarkerFiles(dir string) *Format {
	if candidates := ListCandidates(dir); len(candidates) == 1 {
		return candidates[0]
	}
	return nil
}

// CanRead reports whether f's agents can use a file that was detected as other.
func (f *Format) CanRead(other *Format) bool { return f == other || f.baseFormat == other }

// DetectByFileCounts returns the lowest-ranked format that has files in fileCounts, or nil. lastUsed, the format of the
// last edit, may be nil; it is returned instead if the detected format is its base format.
func DetectByFileCounts(fileCounts map[*Format]int, lastUsed *Format) *Format {
	f := findFormat(func(f *Format) bool { return fileCounts[f] > 0 })
	if f != nil && lastUsed != nil && lastUsed.baseFormat == f {
		return lastUsed
	}
	return f
}

func detectFileFormat(s fileSample) *Format {
	return findFormat(func(f *Format) bool { return f.matchesFile != nil && f.matchesFile(s) })
}
