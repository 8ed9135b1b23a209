package i18n

import (
	"strings"
	"time"
)

// pluralize returns singular if count is 1, and plural otherwise. Chinese format strings skip this argument with
// explicit argument indexes such as %[1]s.
func pluralize(count int, singular, plural string) string {
	if count == 1 {
		return singular
	}
	return plural
}

// JoinClauses joins parts with commas.
func JoinClauses(parts ...Message) Message { return entry{", ", "，"}.joinMessages(parts) }

// JoinStatements joins independent statements with semicolons.
func JoinStatements(parts ...Message) Message { return entry{"; ", "；"}.joinMessages(parts) }

// JoinSentences joins sentences that already end in a full stop.
func JoinSentences(parts ...Message) Message { return entry{" ", ""}.joinMessages(parts) }

// JoinItems joins list items with commas and no conjunction.
func JoinItems(parts ...Message) Message { return entry{", ", "、"}.joinMessages(parts) }

// AppendFullStop returns message followed by a full stop.
func AppendFullStop(message Message) Message { return entry{"%s.", "%s。"}.withArgs(message) }

// TaskID formats id as "#7", so that it is not read as a count. It omits "#" in Script, and for text that
// takes the position of an ID: a blocker written as a phrase, or an overflow count such as "+4".
func TaskID(id string) Message { return entry{"%s", "%s"}.withArgs(taskID(id)) }

type taskID string

func (id taskID) Localize(language Language) string {
	if language == Script || strings.ContainsAny(string(id), " +") {
		return string(id)
	}
	return "#" + string(id)
}

// List is a possibly truncated list of names in a message. Its length determines verb agreement.
type List struct {
	Names []string
	// OmittedCount is the number of items truncated from Names.
	OmittedCount int
	// HasTaskIDs formats each name with TaskID.
	HasTaskIDs bool
}

// Len returns the number of items, including omitted ones.
func (l List) Len() int { return len(l.Names) + l.OmittedCount }

func (l List) toMessages() []Message {
	parts := make([]Message, len(l.Names))
	for i, name := range l.Names {
		if l.HasTaskIDs {
			parts[i] = TaskID(name)
		} else {
			parts[i] = Verbatim(name)
		}
	}
	return parts
}

// Message formats the list as "5", "5 and 8", "1, 2 and 3" or "1, 2 and 9 more".
func (l List) Message() Message {
	parts := l.toMessages()
	lastIndex := len(parts) - 1
	switch {
	case l.OmittedCount > 0:
		return entry{"%s and %d more", "%s 及另外 %d 个"}.withArgs(JoinItems(parts...), l.OmittedCount)
	case lastIndex > 0:
		return entry{"%s and %s", "%s 和 %s"}.withArgs(JoinItems(parts[:lastIndex]...), parts[lastIndex])
	}
	return JoinItems(parts...)
}

// Localize formats the list in language.
func (l List) Localize(language Language) string { return l.Message().Localize(language) }

func (l List) String() string { return l.Localize(Script) }

// FormatAge formats d in its largest unit: "45s", "12m", "2h", "3d".
func FormatAge(d time.Duration) Message {
	switch {
	case d < time.Minute:
		return entry{"%ds", "%d 秒"}.withArgs(max(0, int(d.Seconds())))
	case d < time.Hour:
		return entry{"%dm", "%d 分钟"}.withArgs(int(d.Minutes()))
	case d < 48*time.Hour:
		return entry{"%dh", "%d 小时"}.withArgs(int(d.Hours()))
	}
	return entry{"%dd", "%d 天"}.withArgs(int(d.Hours() / 24))
}

// FormatTimeAgo formats d as a relative past time, such as "12m ago".
func FormatTimeAgo(d time.Duration) Message { return entry{"%s ago", "%s前"}.withArgs(FormatAge(d)) }

// TaskCount formats count as "1 task" or "3 tasks".
func TaskCount(count int) Message {
	return entry{"%d %s", "%[1]d 个任务"}.withArgs(count, pluralize(count, "task", "tasks"))
}

// WithLabel formats "label: text".
func WithLabel(label, text Message) Message { return entry{"%s: %s", "%s：%s"}.withArgs(label, text) }

// ErrAtLocation prefixes cause with location. The resulting error wraps cause.
func ErrAtLocation(location string, cause error) Message {
	return entry{"%s: %s", "%s：%s"}.withArgs(location, cause)
}

// WithParenthetical appends remark to text in parentheses.
func WithParenthetical(text, remark Message) Message {
	return entry{"%s (%s)", "%s（%s）"}.withArgs(text, remark)
}
