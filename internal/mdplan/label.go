package mdplan

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type labelKind uint8

const (
	noLabel labelKind = iota
	// numberLabel is "2." or "2.1".
	numberLabel
	// idLabel is "T001" or "US-3".
	idLabel
	// taskLabel is "Task 2", stepLabel "Step 2" or "第二步", and phaseLabel "Phase 2" or "阶段二".
	taskLabel
	stepLabel
	phaseLabel
)

// label is the number or id at the start of a heading or list item.
type label struct {
	kind labelKind
	// id is the label without its keyword and punctuation, such as "2.1" or "T001".
	id string
}

var labelKeywords = []struct {
	word string
	kind labelKind
}{
	{"task", taskLabel}, {"任务", taskLabel}, {"任務", taskLabel},
	{"step", stepLabel}, {"步骤", stepLabel}, {"步驟", stepLabel}, {"步", stepLabel},
	{"phase", phaseLabel}, {"stage", phaseLabel}, {"part", phaseLabel}, {"milestone", phaseLabel}, {"sprint", phaseLabel},
	{"wave", phaseLabel}, {"week", phaseLabel}, {"day", phaseLabel}, {"chunk", phaseLabel}, {"batch", phaseLabel},
	{"阶段", phaseLabel}, {"階段", phaseLabel}, {"里程碑", phaseLabel}, {"部分", phaseLabel}, {"周", phaseLabel},
}

// cutLabel returns the label at the start of title and the text after it, or the zero label and title.
func cutLabel(title string) (label, string) {
	text := strings.TrimLeftFunc(title, isDecoration)
	if id, rest := cutNumber(text); id != "" {
		if strings.Contains(id, ".") && isWordBoundary(rest) || hasNumberSuffix(rest) {
			return label{numberLabel, id}, rest
		}
		return label{}, title
	}
	if id, rest := cutChineseNumber(text); id != "" && strings.HasPrefix(rest, "、") {
		return label{numberLabel, id}, rest
	}
	if keywordLabel, rest := cutKeywordLabel(text); keywordLabel.kind != noLabel {
		return keywordLabel, rest
	}
	if id, rest := cutID(text); id != "" {
		return label{idLabel, id}, rest
	}
	return label{}, title
}

// isDecoration reports whether r is markup or an emoji that may precede a label.
func isDecoration(r rune) bool {
	return r == ' ' || r == '*' || r == '[' || r == '`' || r >= utf8.RuneSelf && !unicode.IsLetter(r)
}

func hasNumberSuffix(rest string) bool {
	suffix, size := utf8.DecodeRuneInString(rest)
	return strings.ContainsRune(".)、．）", suffix) && !isDigit(decodeFirstRune(rest[size:]))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isUpper(r rune) bool { return 'A' <= r && r <= 'Z' }

func isASCIILetter(r rune) bool { return isUpper(r) || 'a' <= r && r <= 'z' }

func isWordBoundary(rest string) bool {
	return !isASCIILetter(decodeFirstRune(rest)) && !isDigit(decodeFirstRune(rest))
}

// cutNumber cuts a number such as "2", "2.10" or "2b" from the start of text. Each part has at most maxDigits digits.
func cutNumber(text string) (number, rest string) {
	const maxDigits = 5
	rest = text
	for {
		afterDigits := strings.TrimLeftFunc(rest, isDigit)
		if digitCount := len(rest) - len(afterDigits); digitCount == 0 || digitCount > maxDigits {
			return "", text
		}
		rest = afterDigits
		if !strings.HasPrefix(rest, ".") || !isDigit(decodeFirstRune(rest[1:])) {
			break
		}
		rest = rest[1:]
	}
	if isASCIILetter(decodeFirstRune(rest)) && isWordBoundary(rest[1:]) {
		rest = rest[1:]
	}
	return text[:len(text)-len(rest)], rest
}

// cutChineseNumber cuts a numeral below 100 from the start of text, and returns it in decimal.
func cutChineseNumber(text string) (number, rest string) {
	const numerals, numeralSize = "零一二三四五六七八九十", len("零")
	value := 0
	for rest = text; len(rest) >= numeralSize && rest[0] >= utf8.RuneSelf; rest = rest[numeralSize:] {
		offset := strings.IndexRune(numerals, decodeFirstRune(rest))
		if offset < 0 {
			break
		}
		if digit := offset / numeralSize; digit == 10 {
			value = max(value, 1) * 10
		} else {
			value += digit
		}
	}
	if rest == text {
		return "", text
	}
	return strconv.Itoa(value), rest
}

func cutAnyNumber(text string) (number, rest string) {
	if number, rest = cutNumber(text); number != "" {
		return number, rest
	}
	return cutChineseNumber(text)
}

// cutKeywordLabel cuts a label such as "Task 2", "Phase B", "阶段二" or "第 2 步" from the start of text.
func cutKeywordLabel(text string) (label, string) {
	ordinal := ""
	if rest, isOrdinal := strings.CutPrefix(text, "第"); isOrdinal {
		ordinal, rest = cutAnyNumber(trimIndent(rest))
		text = trimIndent(rest)
	}
	for _, keyword := range labelKeywords {
		if len(text) < len(keyword.word) || text[0]|0x20 != keyword.word[0]|0x20 || !strings.EqualFold(text[:len(keyword.word)], keyword.word) {
			continue
		}
		rest := text[len(keyword.word):]
		if ordinal != "" {
			return label{keyword.kind, ordinal}, rest
		}
		value := strings.TrimLeft(rest, " #-")
		if id, rest := cutAnyNumber(value); id != "" {
			return label{keyword.kind, id}, rest
		}
		if id, rest := cutID(value); id != "" && value != rest {
			return label{keyword.kind, id}, rest
		}
		if isUpper(decodeFirstRune(value)) && len(value) < len(rest) && isWordBoundary(value[1:]) {
			return label{keyword.kind, value[:1]}, value[1:]
		}
	}
	return label{}, ""
}

// cutID cuts an id such as "T001", "T1.2" or "US-3" from the start of text. Names such as "S3", "ES6" and "UTF-8" are
// not ids.
func cutID(text string) (id, rest string) {
	const maxPrefixLength = 5
	afterPrefix := strings.TrimLeftFunc(text, isUpper)
	prefix := text[:len(text)-len(afterPrefix)]
	if prefix == "" || len(prefix) > maxPrefixLength {
		return "", text
	}
	number, rest := cutNumber(strings.TrimPrefix(afterPrefix, "-"))
	isID := prefix == "T" || prefix == "US" || strings.HasPrefix(number, "0") || prefix != "V" && strings.Contains(number, ".")
	if number == "" || !isID || !isWordBoundary(rest) {
		return "", text
	}
	return text[:len(text)-len(rest)], rest
}

// getPrefix returns the letters at the start of an id, such as "T".
func (l label) getPrefix() string { return l.id[:len(l.id)-len(strings.TrimLeftFunc(l.id, isUpper))] }

// isChildOf reports whether l is a number such as "2.1" and parent is "2".
func (l label) isChildOf(parent label) bool {
	rest, hasPrefix := strings.CutPrefix(l.id, parent.id)
	return parent.id != "" && hasPrefix && strings.HasPrefix(rest, ".")
}

// trimSeparator removes the punctuation between a label and its title.
func trimSeparator(rest string) string {
	rest = strings.TrimLeft(rest, ".)]:、．）】：")
	for _, dash := range []string{" - ", " – ", " — ", " · "} {
		rest = strings.TrimPrefix(rest, dash)
	}
	return trimIndent(rest)
}
