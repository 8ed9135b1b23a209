package format

import (
	"path/filepath"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model"
)

func isAllDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

func isHex(s string, length int) bool {
	return len(s) == length && strings.Trim(s, "0123456789abcdef") == ""
}

// GetJSONStem returns name without its .json extension, or "" for a hidden or non-JSON file.
func GetJSONStem(name string) string {
	if ext := filepath.Ext(name); strings.EqualFold(ext, ".json") && name[0] != '.' {
		return name[:len(name)-len(ext)]
	}
	return ""
}

// IsTaskFileName reports whether name matches a task file pattern. An invalid file is reported as an error only if it
// does or if its contents resemble a task.
func IsTaskFileName(name string) bool { return ParseFileNameID(name) != "" }

// ParseFileNameID returns the id that name implies, or "" if name matches no task file pattern.
func ParseFileNameID(name string) model.ID {
	stem := GetJSONStem(name)
	for _, f := range registry {
		if f.parseStemID != nil && f.parseStemID(stem) != "" {
			return f.parseStemID(stem)
		}
	}
	if projectKey, number, _ := strings.Cut(stem, "-"); isAllDigits(number) && projectKey != "" && strings.Trim(projectKey, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		return model.ID(stem)
	}
	rest, hasPrefix := strings.CutPrefix(strings.ToLower(stem), "task")
	number := strings.TrimLeft(rest, "_-")
	switch {
	case isAllDigits(number) && len(number) != 8:
		return model.ID(strings.TrimLeft(number[:len(number)-1], "0") + number[len(number)-1:])
	case isAllDigits(number), hasPrefix && number != rest && (strings.ContainsAny(number, "0123456789") || strings.Trim(number, "abcdef") == ""):
		return model.ID(stem)
	}
	return ""
}

// BuildFileName returns the file name for the new task t, following the pattern and zero padding of sibling, which may
// be nil.
func (w *Writer) BuildFileName(t, sibling *model.Task) (string, error) {
	name := t.File
	id := string(t.ID)
	if name == "" && sibling != nil {
		if idOffset := strings.LastIndex(GetJSONStem(sibling.File), string(sibling.ID)); idOffset >= 0 {
			prefix := strings.TrimRight(sibling.File[:idOffset], "0")
			if padding := idOffset - len(prefix); padding > 0 {
				id = strings.Repeat("0", max(0, padding+len(sibling.ID)-len(id))) + id
			}
			name = prefix + id + ".json"
		}
	}
	if name == "" {
		name = strings.Replace(w.format.fileNamePattern, "*", id, 1)
	}
	if !filepath.IsLocal(name) || filepath.Base(name) != name || GetJSONStem(name) == "" {
		return "", i18n.ErrInvalidTaskFileName(name).Err()
	}
	return name, nil
}
