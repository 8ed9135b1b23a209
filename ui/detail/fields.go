package detail

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"taskboard/internal/text"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/ui/canvas"
	"taskboard/ui/session"
	"time"
)

// renderExtraFields renders the unrecognised JSON fields in task.Extra, omitting empty values.
func renderExtraFields(s *session.Session, c *canvas.Canvas, task *model.Task, width int) (lines []canvas.Line) {
	var fields []format.ExtraField
	nameWidth := 0
	var addField func(name string, value any)
	addField = func(name string, value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				addField(strings.TrimPrefix(name+"."+key, "."), value[key])
			}
		case []any:
			for _, item := range value {
				addField(name, item)
			}
		default:
			if formatted := formatFieldValue(s, c, name, fmt.Sprint(value)); formatted != "" {
				fields = append(fields, format.ExtraField{Name: name, Value: formatted})
				nameWidth = min(width/3, max(nameWidth, canvas.Width(name)))
			}
		}
	}
	var extra any
	decoder := json.NewDecoder(strings.NewReader(task.Extra))
	decoder.UseNumber()
	_ = decoder.Decode(&extra) // extra stays nil if task.Extra is empty
	addField("", extra)
	indent := canvas.Line{canvas.SpaceSpan(nameWidth + 3)}
	for i, field := range fields {
		prefix := indent
		if i == 0 || field.Name != fields[i-1].Name {
			prefix = canvas.Line{c.Muted.Text(" " + canvas.PadRight(field.Name, nameWidth) + "  ")}
		}
		if prefix.Width() > indent.Width() {
			lines = append(lines, prefix)
			prefix = indent
		}
		for paragraph := range strings.SplitSeq(text.SanitizeMultiline(field.Value), "\n") {
			lines = append(lines, canvas.Line{canvas.Text(paragraph)}.Wrap(width-1, prefix, indent)...)
			prefix = indent
		}
	}
	return lines
}

// formatFieldValue formats a timestamp value with FormatTimestamp, and returns "" for one at or before the Unix epoch.
// Other values are returned unchanged.
func formatFieldValue(s *session.Session, c *canvas.Canvas, name, value string) string {
	timestamp, isTime := parseTime(name, value)
	switch {
	case !isTime:
		return value
	case timestamp.Unix() <= 0:
		return ""
	}
	return FormatTimestamp(s, c, timestamp, time.TimeOnly)
}

func parseTime(name, value string) (time.Time, bool) {
	const minUnixSeconds, maxUnixSeconds, millisecondsPerSecond = 1e9, 4e9, 1000
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
		if timestamp, err := time.ParseInLocation(layout, value, time.Local); err == nil {
			return timestamp, true
		}
	}
	// A number is treated as a timestamp only if name has a time-related suffix.
	hasNameSuffix := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	seconds, _ := strconv.ParseFloat(value, 64)
	if seconds > maxUnixSeconds {
		seconds /= millisecondsPerSecond
	}
	isTime := seconds > minUnixSeconds && seconds < maxUnixSeconds && slices.ContainsFunc([]string{"_at", "At", "time", "Time", "timestamp", "created", "updated"}, hasNameSuffix)
	return time.Unix(int64(seconds), 0), isTime
}
