package mcp

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"taskboard/store"
)

// assertPortableSchema checks that the schema raw uses only keywords that every model provider supports.
func assertPortableSchema(t *testing.T, schemaPath string, raw json.RawMessage) {
	t.Helper()
	var keywords map[string]json.RawMessage
	requireNoError(t, json.Unmarshal(raw, &keywords))
	for keyword := range keywords {
		if !slices.Contains([]string{"type", "description", "enum", "items", "properties", "required"}, keyword) {
			t.Errorf("%s has %s", schemaPath, keyword)
		}
	}
	var schema struct {
		Type       string
		Items      json.RawMessage
		Properties map[string]json.RawMessage
	}
	requireNoError(t, json.Unmarshal(raw, &schema))
	if schema.Type == "" || (schema.Type == "array") != (schema.Items != nil) {
		t.Errorf("%s needs one type, and items if it is an array: %s", schemaPath, raw)
	}
	if schema.Items != nil {
		assertPortableSchema(t, schemaPath+"[]", schema.Items)
	}
	for name, property := range schema.Properties {
		assertPortableSchema(t, schemaPath+"."+name, property)
	}
}

func TestToolSchemasListExpectedArguments(t *testing.T) {
	c, _ := startEmptyServer(t)
	expected := map[string]string{
		"task_create":         "subject | blockedBy description owner priority retries timeout",
		"task_import":         "tasks | ",
		"task_update":         "task_id | addBlockedBy addBlocks description owner priority reason reconnect release removeBlockedBy retries status subject timeout",
		"task_get":            "task_id | ",
		"task_complete":       "task_id | owner result",
		"task_list":           " | after limit owner query ready status",
		"task_add_dependency": "task_id blocks_id | ",
		"task_claim":          "owner | task_id wait",
		"task_note":           "task_id text | author",
		"task_ask":            "task_id text | owner wait",
	}
	got := map[string]string{}
	for tool, err := range c.Tools(t.Context(), nil) {
		requireNoError(t, err)
		raw, err := json.Marshal(tool.InputSchema)
		requireNoError(t, err)
		assertPortableSchema(t, tool.Name, raw)
		var schema jsonschema.Schema
		requireNoError(t, json.Unmarshal(raw, &schema))
		isRequired := func(name string) bool { return slices.Contains(schema.Required, name) }
		optional := slices.DeleteFunc(slices.Sorted(maps.Keys(schema.Properties)), isRequired)
		got[tool.Name] = strings.Join(schema.Required, " ") + " | " + strings.Join(optional, " ")
	}
	if !maps.Equal(got, expected) {
		t.Errorf("tool arguments are %q", got)
	}
}

func TestToolListIsUnderSizeLimit(t *testing.T) {
	cmd := newServerCommand(t, newTaskDir(t))
	cmd.Stdin = strings.NewReader(handshake + `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	out, err := cmd.Output()
	requireNoError(t, err)
	_, list, _ := strings.Cut(string(out), "\n")
	t.Log(len(list), "bytes")
	if !strings.Contains(list, "task_update") || len(list) >= 8000 {
		t.Errorf("tool list size is %d bytes: %s", len(list), list)
	}
}

func TestReadOnlyServerListsNoWriteTools(t *testing.T) {
	c := startInProcessServer(t, store.Open(newTaskDir(t), store.Options{ReadOnly: true}))
	var toolNames []string
	for tool, err := range c.Tools(t.Context(), nil) {
		requireNoError(t, err)
		toolNames = append(toolNames, tool.Name)
	}
	if !slices.Equal(toolNames, []string{"task_get", "task_list"}) || strings.Contains(c.InitializeResult().Instructions, "task_claim") {
		t.Errorf("tools are %q, instructions are %s", toolNames, c.InitializeResult().Instructions)
	}
	c.assertCallFails(`task_create {"subject":"X"}`)
}

func TestArgumentsAreCoercedToSchemaTypes(t *testing.T) {
	c, _ := startEmptyServer(t)
	c.createDiamondPlan()
	c.assertCallSucceeds(`task_create {"subject":"Docs","description":"All of it","owner":"bo","blockedBy":1,"priority":"","timeout":"5m","wait_for_previous":true}`)
	c.assertCallSucceeds(`task_update {"task_id":5,"addBlockedBy":"[2, 3]","description":"","subject":" ","status":"","owner":"","priority":null,
		"timeout":"","retries":"","reason":"","release":false,"addBlocks":[],"removeBlockedBy":[""]}`)
	c.assertResponseLines(`task_get {"task_id":"5","explanation":"To check"}`, `{"id":"5","subject":"Docs","description":"All of it","status":"pending","owner":"bo",`+
		`"blockedBy":["1","2","3"],"waitingOn":["1","2","3"],"ready":false,"timeout":"5m","blocks":[]}`)
	c.assertCallSucceeds(`task_list {"limit":"2","ready":"false","after":"","status":""}`, "3 more")
	c.assertResponseLines(`task_list {"ready":"true"}`, "[ ] 1 Schema", "Ready: task 1", "Plan: 5 pending, 0 in progress, 0 done")
	c.assertCallSucceeds(`task_claim {"owner":"ada","task_id":""}`, "1 claimed")
	c.assertCallSucceeds(`task_ask {"task_id":1,"text":"Why?","wait":"0","wait_for_previous":false}`, "No answer yet")
}
