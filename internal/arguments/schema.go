package arguments

import (
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// Status is a task status that an agent may request.
type Status model.Status

var allowedStatuses = []any{model.Pending, model.InProgress, model.Completed, model.Failed, model.Cancelled}

// UnmarshalText accepts any spelling that model.ParseStatus maps to one of allowedStatuses.
func (s *Status) UnmarshalText(text []byte) error {
	parsed := model.ParseStatus(string(text))
	if !slices.Contains(allowedStatuses, any(parsed)) {
		return i18n.ErrInvalidToolStatus(string(text)).Err()
	}
	*s = Status(parsed)
	return nil
}

// BuildSchema returns the JSON schema of Args, using only keywords that every model provider supports.
func BuildSchema[Args any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Args](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Clearable]():      {Type: "string"},
		reflect.TypeFor[Status]():         {Type: "string", Enum: allowedStatuses},
		reflect.TypeFor[model.Priority](): {Type: "string", Enum: []any{model.Low, model.Normal, model.High, model.Urgent}},
		reflect.TypeFor[model.Duration](): {Type: "string"},
	}})
	if err != nil {
		panic(err) // Args is known at compile time, so any test detects this
	}
	simplifySchema(schema)
	return schema
}

func simplifySchema(schema *jsonschema.Schema) {
	// Pointers and slices produce a list of types that includes null.
	if types := slices.DeleteFunc(schema.Types, func(t string) bool { return t == "null" }); len(types) > 0 {
		schema.Type = types[0]
	}
	schema.Types = nil
	// A client that validates calls against the schema must accept its own extra arguments.
	schema.AdditionalProperties = nil
	for _, property := range schema.Properties {
		simplifySchema(property)
	}
	if schema.Items != nil {
		simplifySchema(schema.Items)
	}
}
