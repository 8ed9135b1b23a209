package git

import (
	"fmt"
	"strings"
)

// LineKind classifies a line of a patch.
type LineKind uint8

// The LineKind values. A DetailLine describes a file whose mode changed or whose contents are binary.
const (
	ContextLine LineKind = iota
	FileLine
	DetailLine
	HunkLine
	AddedLine
	DeletedLine
)

// PatchLine is a line of a patch, for display.
type PatchLine struct {
	Kind LineKind
	// Text is the path for a FileLine, and otherwise the line with its prefix.
	Text string
	// Number is the line's number in the new file or, for a DeletedLine, in the old one.
	Number int
}

// Name returns the file's path, or both paths if it was renamed.
func (f FileStat) Name() string {
	if f.OldPath != "" {
		return f.OldPath + " => " + f.Path
	}
	return f.Path
}

// ParsePatch splits a patch from Range.ReadPatch into lines, with one FileLine in place of each file's header. files is
// the result of Range.ListFiles.
func ParsePatch(patch string, files []FileStat) (lines []PatchLine) {
	var oldNumber, newNumber int
	var header string
	isInHunk := false
	for line := range strings.Lines(patch) {
		switch line = strings.TrimSuffix(line, "\n"); {
		case strings.HasPrefix(line, "diff --git "):
			// A file that changes its type has two sections with the same header.
			if isInHunk = false; line != header && len(files) > 0 {
				lines = append(lines, PatchLine{Kind: FileLine, Text: files[0].Name()})
				header, files = line, files[1:]
			}
		case strings.HasPrefix(line, "@@ "):
			isInHunk = true
			_, newRange, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(line, "@@ -%d", &oldNumber)
			_, _ = fmt.Sscanf(newRange, "%d", &newNumber)
			lines = append(lines, PatchLine{Kind: HunkLine, Text: line})
		case !isInHunk:
			if strings.HasPrefix(line, "Binary ") || strings.Contains(line, "mode ") && line != "new file mode 100644" && line[0] != '-' && line[0] != '+' {
				lines = append(lines, PatchLine{Kind: DetailLine, Text: line})
			}
		case strings.HasPrefix(line, "+"):
			lines = append(lines, PatchLine{Kind: AddedLine, Text: line, Number: newNumber})
			newNumber++
		case strings.HasPrefix(line, "-"):
			lines = append(lines, PatchLine{Kind: DeletedLine, Text: line, Number: oldNumber})
			oldNumber++
		case strings.HasPrefix(line, `\`):
			lines = append(lines, PatchLine{Kind: DetailLine, Text: line})
		default:
			lines = append(lines, PatchLine{Kind: ContextLine, Text: line, Number: newNumber})
			oldNumber++
			newNumber++
		}
	}
	return lines
}
