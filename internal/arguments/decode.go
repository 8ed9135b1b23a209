// Package arguments leniently decodes tool arguments, as models and their clients write them, into structs that also
// define the JSON schema. A field is optional if its tag has omitzero.
package arguments

import (
	"cmp"
	"encoding"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// Clearable is a string argument for which "" is meaningful. For every other type, "" is treated as absent.
type Clearable struct {
	Text    string
	IsBlank bool
}

// Decode decodes the arguments of a tool call from raw. Extra arguments injected by the client are ignored.
func Decode[Args any](raw []byte) (args Args, err error) {
	if len(raw) == 0 {
		raw = []byte("{}")
	}
	err = decodeObject(raw, reflect.ValueOf(&args).Elem(), isLikelyToolArgument)
	return args, err
}

// decodeObject decodes raw into the struct target. It rejects an unknown name for which shouldReject is true, because
// ignoring "blocked_by" would silently drop a dependency.
func decodeObject(raw jsontext.Value, target reflect.Value, shouldReject func(name string, knownFields []field) bool) error {
	fields := listFields(target.Type())
	var valueByName map[string]jsontext.Value
	if err := json.Unmarshal(unwrapEncodedJSON(raw), &valueByName); err != nil {
		return i18n.ErrExpectedJSONObject(formatUsage(fields)).Err()
	}
	for _, name := range slices.Sorted(maps.Keys(valueByName)) {
		isKnown := slices.ContainsFunc(fields, func(f field) bool { return f.name == name })
		if !isKnown && !isEmpty(valueByName[name]) && shouldReject(name, fields) {
			return i18n.ErrUnknownArgument(name, formatUsage(fields)).Err()
		}
	}
	for _, f := range fields {
		value := valueByName[f.name]
		destination := target.FieldByIndex(f.index)
		switch {
		case isEmpty(value) && f.isRequired:
			return i18n.ErrRequiredArgumentMissing(f.name, formatUsage(fields)).Err()
		case isEmpty(value) && destination.Type() != reflect.TypeFor[Clearable]():
			continue
		}
		if err := decodeValue(value, destination); err != nil {
			return i18n.ErrAtLocation(f.name, err).Err()
		}
	}
	return nil
}

func decodeValue(raw jsontext.Value, target reflect.Value) error {
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return decodeValue(raw, target.Elem())
	case reflect.Slice:
		return decodeList(raw, target)
	}
	scalarText, isScalar := decodeScalar(raw)
	switch destination := target.Addr().Interface().(type) {
	case *Clearable:
		*destination = Clearable{Text: strings.TrimSpace(scalarText), IsBlank: raw.Kind() == '"' && isEmpty(raw)}
		return checkValue(isScalar || isEmpty(raw), i18n.ErrExpectedString, raw)
	case *model.ID:
		*destination = model.ID(strings.TrimSpace(scalarText))
		return checkValue(isScalar, i18n.ErrExpectedTaskID, raw)
	case *string:
		*destination = scalarText
		return checkValue(isScalar, i18n.ErrExpectedString, raw)
	case *int:
		count, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimSpace(scalarText), ".0"), 10, 31)
		*destination = int(count)
		return checkValue(err == nil, i18n.ErrExpectedNonNegativeInteger, raw)
	case *bool:
		value, err := strconv.ParseBool(strings.TrimSpace(cmp.Or(scalarText, string(raw))))
		*destination = value
		return checkValue(err == nil, i18n.ErrExpectedBoolean, raw)
	case encoding.TextUnmarshaler:
		return destination.UnmarshalText([]byte(cmp.Or(scalarText, string(raw))))
	}
	// Clients inject extra arguments only at the top level, so reject every unknown name in a nested object.
	return decodeObject(raw, target, func(string, []field) bool { return true })
}

func checkValue(ok bool, newMessage func(value string) i18n.Message, raw jsontext.Value) error {
	if ok {
		return nil
	}
	return newMessage(string(raw)).Err()
}

func decodeList(raw jsontext.Value, target reflect.Value) error {
	items, err := splitListItems(unwrapEncodedJSON(raw))
	if err != nil {
		return i18n.ErrExpectedArray(string(raw)).Err()
	}
	if target.Type() == reflect.TypeFor[[]PlannedTask]() && len(items) > MaxTasks {
		return i18n.ErrPlanTooLarge(len(items), MaxTasks).Err()
	}
	for i, item := range items {
		if isEmpty(item) {
			continue
		}
		element := reflect.New(target.Type().Elem()).Elem()
		if err := decodeValue(item, element); err != nil {
			return i18n.ErrInArrayItem(i+1, err).Err()
		}
		target.Set(reflect.Append(target, element))
	}
	return nil
}

// splitListItems returns the elements of a JSON array. It also accepts a single value as a one-element list, and a
// comma-separated string.
func splitListItems(raw jsontext.Value) (items []jsontext.Value, err error) {
	text, _ := decodeScalar(raw)
	switch {
	case raw.Kind() == '[' || strings.HasPrefix(text, "["):
		err = json.Unmarshal(raw, &items)
		return items, err
	case raw.Kind() != '"':
		return []jsontext.Value{raw}, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		item, _ := jsontext.AppendQuote(nil, part) // cannot fail: part was decoded as valid UTF-8
		items = append(items, item)
	}
	return items, nil
}

// unwrapEncodedJSON returns the array or object encoded in the JSON string raw, or otherwise raw unchanged.
func unwrapEncodedJSON(raw jsontext.Value) jsontext.Value {
	text, _ := decodeScalar(raw)
	if inner := jsontext.Value(text); (inner.Kind() == '[' || inner.Kind() == '{') && inner.IsValid() {
		return inner
	}
	return raw
}

// decodeScalar returns the value of a JSON string, or the literal text of a number so that no precision is lost.
func decodeScalar(raw jsontext.Value) (scalarText string, ok bool) {
	if raw.Kind() == '0' {
		return string(raw), true
	}
	ok = raw.Kind() == '"' && json.Unmarshal(raw, &scalarText) == nil
	return scalarText, ok
}

// isEmpty reports whether raw is absent, null or a blank string, which clients send for unset arguments.
func isEmpty(raw jsontext.Value) bool {
	scalarText, isScalar := decodeScalar(raw)
	return len(raw) == 0 || raw.Kind() == 'n' || isScalar && strings.TrimSpace(scalarText) == ""
}
