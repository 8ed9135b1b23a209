package git

import (
	"context"
	"regexp"
	"strconv"
	"strings"
)

// Range identifies the changes from Base to Head, each a commit or tree id, in the repository at Dir.
type Range struct {
	Dir  string `json:"dir"`
	Base string `json:"base"`
	Head string `json:"head"`
}

// FileStat counts the changed lines of one file.
type FileStat struct {
	Path string `json:"path"`
	// OldPath is set if the file was renamed.
	OldPath      string `json:"oldPath,omitzero"`
	AddedCount   int    `json:"added"`
	DeletedCount int    `json:"deleted"`
	IsBinary     bool   `json:"binary,omitzero"`
}

// IsEmpty reports whether the range is known to have no changes.
func (r Range) IsEmpty() bool { return r.Base == r.Head }

// ListFiles returns the changed files in path order.
func (r Range) ListFiles(ctx context.Context) (files []FileStat, err error) {
	if r.IsEmpty() {
		return nil, nil
	}
	output, err := Client{Dir: r.Dir}.Run(ctx, "diff-tree", "-r", "-z", "--numstat", "--find-renames", r.Base, r.Head, "--")
	for fields := strings.FieldsFunc(output, func(r rune) bool { return r == 0 }); len(fields) > 0; fields = fields[1:] {
		parts := strings.SplitN(fields[0], "\t", 3)
		file := FileStat{Path: parts[2], IsBinary: parts[0] == "-"}
		file.AddedCount, _ = strconv.Atoi(parts[0])
		file.DeletedCount, _ = strconv.Atoi(parts[1])
		if file.Path == "" {
			file.OldPath, file.Path, fields = fields[1], fields[2], fields[2:]
		}
		files = append(files, file)
	}
	return files, err
}

// ReadPatch returns the changes as a unified diff.
func (r Range) ReadPatch(ctx context.Context) (string, error) {
	if r.IsEmpty() {
		return "", nil
	}
	return Client{Dir: r.Dir}.Run(ctx, "-c", "core.quotePath=false", "diff-tree", "-r", "--patch", "--find-renames", r.Base, r.Head, "--")
}

// HasSameChanges reports whether r and other add and remove the same lines in the same files, regardless of their base
// commits. It returns false if either cannot be read.
func (r Range) HasSameChanges(ctx context.Context, other Range) bool {
	if r.Base == other.Base && r.Head == other.Head {
		return true
	}
	readChangedLines := func(r Range) (string, error) {
		patch, err := Client{Dir: other.Dir}.Run(ctx, "diff-tree", "-r", "--patch", "--unified=0", "--full-index", r.Base, r.Head, "--")
		// Index lines and hunk headers depend on the base, so remove them. Keep the index line of a binary file, which
		// has no hunks.
		pattern := regexp.MustCompile(`(?m)^index .*\n(--- )|^@@ .*$`)
		return pattern.ReplaceAllString(patch, "$1"), err
	}
	lines, err := readChangedLines(r)
	otherLines, otherErr := readChangedLines(other)
	return err == nil && otherErr == nil && lines == otherLines
}
