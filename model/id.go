package model

import (
	"cmp"
	"strings"
)

// ID identifies a task. It is an opaque string: the JSON number 7 and the string "7" are the same ID.
type ID string

// Compare orders ids naturally, so that 2 comes before 10.
func (id ID) Compare(other ID) int {
	a, b := string(id), string(other)
	for a != "" && b != "" {
		if !isDigit(a[0]) || !isDigit(b[0]) {
			if a[0] != b[0] {
				return cmp.Compare(a[0], b[0])
			}
			a, b = a[1:], b[1:]
			continue
		}
		var x, y string
		x, a = cutNumber(a)
		y, b = cutNumber(b)
		if len(x) != len(y) {
			return cmp.Compare(len(x), len(y))
		}
		if x != y {
			return strings.Compare(x, y)
		}
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(id, other))
}

// parseNumber returns the numeric value of id, or 0 if id is not a decimal number of at most 19 digits.
func (id ID) parseNumber() (value uint64) {
	const maxDigits = 19
	for i := range len(id) {
		if i == maxDigits || !isDigit(id[i]) {
			return 0
		}
		value = value*10 + uint64(id[i]-'0')
	}
	return value
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// cutNumber splits off the leading digits, without their leading zeros.
func cutNumber(s string) (number, rest string) {
	start := 0
	for start < len(s) && s[start] == '0' {
		start++
	}
	end := start
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	return s[start:end], s[end:]
}
