package taskfile

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// readSettings copies the file's priority, timeout and retries to t, where their values are unambiguous.
func (doc *Document) readSettings(t *model.Task) {
	if priority, ok := doc.parsePriority(); ok {
		t.Priority = priority
		doc.consumeValue(priorityRole)
	}
	if timeout, ok := doc.parseTimeout(); ok {
		t.Timeout = timeout
		doc.consumeValue(timeoutRole)
	}
	if retries, ok := doc.parseRetries(); ok {
		t.Retries = retries
		doc.consumeValue(retriesRole)
	}
}

// parsePriority returns the file's priority, and whether it is a recognized priority word.
func (doc *Document) parsePriority() (model.Priority, bool) {
	if value := doc.roleValue(priorityRole); value.Kind() == '"' {
		p, err := model.ParsePriority(unquote(value))
		return p, err == nil
	}
	return model.Normal, false
}

// timeoutUnits is the unit implied by each timeout key, indexed by the key's rank.
var timeoutUnits = [...]time.Duration{0, time.Millisecond, time.Second, time.Minute}

var unitReplacer = strings.NewReplacer(" ", "", "hours", "h", "hour", "h", "hrs", "h", "hr", "h", "小时", "h",
	"minutes", "m", "minute", "m", "mins", "m", "min", "m", "分钟", "m", "seconds", "s", "second", "s", "secs", "s", "sec", "s", "秒", "s")

// parseTimeout returns the file's timeout, and whether it is valid. The value or the key must specify a unit.
func (doc *Document) parseTimeout() (model.Duration, bool) {
	const maxTimeout = 1000 * time.Hour
	m := doc.findMember(timeoutRole)
	if m == nil {
		return 0, false
	}
	text, _ := parseText(doc.rawValue(m))
	if unit := float64(timeoutUnits[m.rank]); unit > 0 {
		count, err := strconv.ParseFloat(text, 64)
		return model.Duration(count * unit), err == nil && count >= 0 && count*unit <= float64(maxTimeout)
	}
	timeout, err := model.ParseDuration(unitReplacer.Replace(strings.ToLower(text)))
	return timeout, err == nil && text != "0"
}

func (doc *Document) parseRetries() (int, bool) {
	if doc.findMember(retriesRole) == nil {
		return 0, false
	}
	text, _ := parseID(doc.roleValue(retriesRole)) // parseID normalizes 2.0 to 2
	count, err := strconv.Atoi(string(text))
	return count, err == nil && count >= 0
}

// hasSetting reports whether the file has a valid value for role r. If not, the sidecar stores the setting.
func (doc *Document) hasSetting(r role) (ok bool) {
	switch r {
	case priorityRole:
		_, ok = doc.parsePriority()
	case timeoutRole:
		_, ok = doc.parseTimeout()
	case retriesRole:
		_, ok = doc.parseRetries()
	}
	return ok
}

func (doc *Document) encodeTimeout(timeout model.Duration) []byte {
	unit := timeoutUnits[doc.findMember(timeoutRole).rank]
	if unit == 0 {
		return strconv.AppendQuote(nil, timeout.String())
	}
	return doc.encodeNumber(timeoutRole, float64(timeout)/float64(unit))
}

// encodeNumber encodes number as a JSON string if the current value for role r is a string.
func (doc *Document) encodeNumber(r role, number float64) []byte {
	digits := strconv.FormatFloat(number, 'f', -1, 64)
	if doc.roleValue(r).Kind() == '"' {
		return strconv.AppendQuote(nil, digits)
	}
	return []byte(digits)
}

// encodePriority returns the directory's word for priority, or else a word with the same scale and letter case as doc's
// current value.
func (d *dialect) encodePriority(doc *Document, priority model.Priority) ([]byte, error) {
	if knownWord := d.priorityWords[priority]; knownWord != "" {
		return []byte(knownWord), nil
	}
	oldWord := strings.TrimSpace(unquote(doc.roleValue(priorityRole)))
	word := priority.String()
	usesNormal := strings.EqualFold(d.priorityWords[model.Normal], `"normal"`)
	usesUrgent := strings.EqualFold(d.priorityWords[model.Urgent], `"urgent"`)
	switch {
	case len(oldWord) == len("P1") && '0' <= oldWord[1] && oldWord[1] <= '9':
		return strconv.AppendQuote(nil, oldWord[:1]+strconv.Itoa(int(model.Urgent-priority))), nil
	case priority == model.Normal && !usesUrgent && (d.priorityWords[model.Low] != "" || d.priorityWords[model.Urgent] != ""):
		word = "medium"
	case priority == model.Urgent && !usesNormal, oldWord[0] >= utf8.RuneSelf:
		return nil, i18n.ErrFilePriorityWordUnknown(priority.Name()).Err()
	}
	if oldWord == strings.ToUpper(oldWord) {
		word = strings.ToUpper(word)
	} else if oldWord != strings.ToLower(oldWord) {
		word = strings.ToUpper(word[:1]) + word[1:]
	}
	return strconv.AppendQuote(nil, word), nil
}
