package model

import "taskboard/internal/i18n"

// Priority orders pending work. The zero value is Normal.
type Priority int8

// The priorities, lowest first.
const (
	Low Priority = iota - 1
	Normal
	High
	Urgent
)

func (p Priority) String() string { return [...]string{"low", "normal", "high", "urgent"}[p-Low] }

// ParsePriority parses a priority name. "medium" and "critical" mean Normal and Urgent, and "P0" to "P3" map to Urgent
// through Low.
func ParsePriority(text string) (Priority, error) {
	switch normalizeKeyword(text) {
	case "low", "p3", "p4", "低":
		return Low, nil
	case "normal", "medium", "p2", "中", "普通":
		return Normal, nil
	case "high", "p1", "高":
		return High, nil
	case "urgent", "critical", "p0", "紧急":
		return Urgent, nil
	}
	return Normal, i18n.ErrInvalidPriority(text).Err()
}

// MarshalText implements encoding.TextMarshaler.
func (p Priority) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Priority) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePriority(string(text))
	return err
}
