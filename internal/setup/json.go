package setup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"taskboard/internal/i18n"
)

const jsonWhitespace = " \t\r\n"

// jsonDocument is JSON with comments that is edited by splicing its text, so that all other bytes are preserved.
//
// A removal restores the text as it was before the insertion. For this purpose, a container that the document creates
// has whitespace between its brackets, whereas none is added to an existing "{}" or "[]". Only a container with
// whitespace is deleted when it becomes empty.
type jsonDocument struct {
	text, newline string
	root          *hujson.Value
}

// parseJSON parses text. If text has only comments and whitespace, an empty object is appended to it.
func parseJSON(text, newline string) (*jsonDocument, error) {
	// hujson requires a newline after a trailing line comment.
	if hujson.Extra(text + "\n").IsValid() {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += newline
		}
		text += "{" + newline + "}" + newline
	}
	d := &jsonDocument{newline: newline}
	if err := d.setText(text); err != nil {
		return nil, err
	}
	if !isObject(d.root) {
		return nil, i18n.ErrSettingsNotObject.Err()
	}
	return d, nil
}

func (d *jsonDocument) setText(text string) error {
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return i18n.ErrSettingsSyntax("JSON", strings.TrimPrefix(err.Error(), "hujson: ")).Err()
	}
	d.text, d.root = text, &root
	return nil
}

func isObject(v *hujson.Value) bool { return v != nil && v.Value.Kind() == '{' }

// findMember returns the value at the path keys below v, or nil. For a duplicate key it uses the last value, as the
// clients do.
func findMember(v *hujson.Value, keys ...string) *hujson.Value {
	if len(keys) == 0 {
		return v
	}
	if !isObject(v) {
		return nil
	}
	members := v.Value.(*hujson.Object).Members
	for i := range slices.Backward(members) {
		if getString(&members[i].Name) == keys[0] {
			return findMember(&members[i].Value, keys[1:]...)
		}
	}
	return nil
}

// getString returns the value of v if it is a string, its text if it is another literal, and otherwise "".
func getString(v *hujson.Value) string {
	if v != nil {
		if literal, ok := v.Value.(hujson.Literal); ok {
			return literal.String()
		}
	}
	return ""
}

// jsonElement is an array item or an object member. start is the offset of the item, or of the member's name.
type jsonElement struct {
	start int
	value *hujson.Value
}

// listElements returns the elements of container, which may be nil or a literal.
func listElements(container *hujson.Value) (elements []jsonElement) {
	if container == nil {
		return nil
	}
	switch v := container.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			elements = append(elements, jsonElement{v.Members[i].Name.StartOffset, &v.Members[i].Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			elements = append(elements, jsonElement{v.Elements[i].StartOffset, &v.Elements[i]})
		}
	}
	return elements
}

// listStrings returns the string v, or the strings in the array v.
func listStrings(v *hujson.Value) (items []string) {
	if v != nil && v.Value.Kind() == '"' {
		return []string{getString(v)}
	}
	for _, element := range listElements(v) {
		items = append(items, getString(element.value))
	}
	return items
}

// quoteString returns s as a string literal that is valid in both JSON and TOML.
func quoteString(s string) string {
	quotedText, _ := jsontext.AppendQuote(nil, s) // invalid UTF-8 is replaced
	return string(quotedText)
}

func formatStringArray(items []string) string {
	quotedItems := make([]string, len(items))
	for i, item := range items {
		quotedItems[i] = quoteString(item)
	}
	return "[" + strings.Join(quotedItems, ", ") + "]"
}

// getIndentAt returns the leading whitespace of the line that contains offset.
func (d *jsonDocument) getIndentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
}

// getElementIndent returns the indentation for a new element of container.
func (d *jsonDocument) getElementIndent(container *hujson.Value) string {
	if elements := listElements(container); len(elements) > 0 {
		return d.getIndentAt(elements[len(elements)-1].start)
	}
	indentUnit := ""
	if members := listElements(d.root); len(members) > 0 {
		indentUnit = strings.TrimPrefix(d.getIndentAt(members[0].start), d.getIndentAt(d.root.StartOffset))
	}
	return d.getIndentAt(container.StartOffset) + cmp.Or(indentUnit, "  ")
}

// findInsertOffset returns the offset after container's last element and any comment on it.
func (d *jsonDocument) findInsertOffset(container *hujson.Value) (offset int, isMultiline bool) {
	closeOffset := container.EndOffset - 1
	offset = len(strings.TrimRight(d.text[:closeOffset], jsonWhitespace))
	if !strings.Contains(d.text[offset:closeOffset], "\n") {
		return offset, false
	}
	return offset + strings.IndexAny(d.text[offset:], "\r\n"), true
}

// appendElement adds source, an item or a member, at the end of container.
func (d *jsonDocument) appendElement(container *hujson.Value, source string) error {
	offset, isMultiline := d.findInsertOffset(container)
	before, after := d.text[:offset], d.text[offset:]
	if isMultiline {
		source = d.newline + d.getElementIndent(container) + source
	} else if container.EndOffset-container.StartOffset > len("{}") {
		source = " " + source
	}
	if elements := listElements(container); len(elements) > 0 {
		lastValue := elements[len(elements)-1].value
		if hasTrailingComma := lastValue.AfterExtra != nil; hasTrailingComma {
			source += ","
		} else {
			before = before[:lastValue.EndOffset] + "," + before[lastValue.EndOffset:]
		}
	}
	return d.setText(before + source + after)
}

// ensureContainer returns the value at path, and first creates it and its parents if they are missing. brackets is "{}"
// or "[]".
func (d *jsonDocument) ensureContainer(brackets string, path ...string) (*hujson.Value, error) {
	if container := findMember(d.root, path...); container != nil {
		if container.Value.Kind() != hujson.Kind(brackets[0]) {
			return nil, i18n.ErrSettingType(strings.Join(path, "."), brackets).Err()
		}
		return container, nil
	}
	parent, err := d.ensureContainer("{}", path[:len(path)-1]...)
	if err != nil {
		return nil, err
	}
	padding := " "
	if _, isMultiline := d.findInsertOffset(parent); isMultiline {
		padding = d.newline + d.getElementIndent(parent)
	}
	err = d.appendElement(parent, quoteString(path[len(path)-1])+": "+brackets[:1]+padding+brackets[1:])
	return findMember(d.root, path...), err
}

// ensureMember adds key with the value source to the object at path, unless the object has that key.
func (d *jsonDocument) ensureMember(path []string, key, source string) error {
	object, err := d.ensureContainer("{}", path...)
	if err != nil || findMember(object, key) != nil {
		return err
	}
	return d.appendElement(object, quoteString(key)+": "+source)
}

// appendItem adds source to the array at path.
func (d *jsonDocument) appendItem(path []string, source string) error {
	array, err := d.ensureContainer("[]", path...)
	if err != nil {
		return err
	}
	return d.appendElement(array, source)
}

// removeValue deletes target, and each ancestor that then contains only whitespace. If the root is deleted, no element
// may be added afterwards. A nil target is ignored.
func (d *jsonDocument) removeValue(target *hujson.Value) error {
	if target == d.root {
		d.text = d.text[:target.StartOffset] + strings.TrimPrefix(d.text[target.EndOffset:], d.newline)
		d.root = &hujson.Value{Value: &hujson.Object{}}
		return nil
	}
	for parent := range d.root.All() {
		elements := listElements(parent)
		index := slices.IndexFunc(elements, func(e jsonElement) bool { return e.value == target })
		if index < 0 {
			continue
		}
		text := d.cutElement(elements, index)
		contents := text[parent.StartOffset+1 : parent.EndOffset-1-(len(d.text)-len(text))]
		if contents != "" && strings.Trim(contents, jsonWhitespace) == "" {
			return d.removeValue(parent)
		}
		return d.setText(text)
	}
	return nil
}

// cutElement returns the text without elements[index], its leading whitespace and one comma.
func (d *jsonDocument) cutElement(elements []jsonElement, index int) string {
	target := elements[index].value
	before, after := d.text[:elements[index].start], d.text[target.EndOffset:]
	endsLine := strings.HasPrefix(strings.TrimLeft(after, ", \t\r"), "\n")
	if unindentedPrefix := strings.TrimRight(before, " \t"); endsLine && strings.HasSuffix(unindentedPrefix, d.newline) {
		before = strings.TrimSuffix(unindentedPrefix, d.newline)
	} else {
		before = strings.TrimSuffix(before, " ")
	}
	if hasOwnComma := index < len(elements)-1 || target.AfterExtra != nil; hasOwnComma {
		return before + string(target.AfterExtra) + after[len(target.AfterExtra)+1:]
	}
	if index > 0 {
		previousValue := elements[index-1].value
		commaOffset := previousValue.EndOffset + len(previousValue.AfterExtra)
		before = before[:commaOffset] + before[commaOffset+1:]
	}
	return before + after
}
