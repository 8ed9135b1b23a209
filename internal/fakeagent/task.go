package fakeagent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Task is the content of a task file. Ids are strings, whatever their JSON type in the file.
type Task struct {
	ID, Subject, Description, Status, Owner string
	BlockedBy, Blocks                       []string

	rawFields map[string]json.RawMessage // as read, so that unknown keys are written back
}

func (t *Task) removeBlocker(blocker string) bool {
	previousCount := len(t.BlockedBy)
	t.BlockedBy = slices.DeleteFunc(slices.Clone(t.BlockedBy), func(id string) bool { return id == blocker })
	return len(t.BlockedBy) < previousCount
}

// keyOrderByFormat is the order in which each format writes its JSON keys.
var keyOrderByFormat = map[Format][]string{
	Numbered:  {"id", "subject", "description", "status", "blockedBy", "blocks", "owner"},
	Timestamp: {"id", "subject", "description", "status", "owner", "blockedBy"},
	Hex:       {"id", "subject", "description", "status", "owner", "blockedBy"},
	List:      {"id", "subject", "description", "status", "blocks", "blockedBy", "owner"},
}

// looseID is an id that decodes from either a JSON number or a JSON string.
type looseID string

func (id *looseID) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(id))
	}
	return json.Unmarshal(data, (*json.Number)(id))
}

func (f Format) decodeTask(data []byte) (Task, error) {
	var file struct {
		ID                                  looseID
		Subject, Description, Status, Owner string
		BlockedBy, Blocks                   []looseID
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return Task{}, err
	}
	t := Task{
		ID: string(file.ID), Subject: file.Subject, Description: file.Description, Status: file.Status, Owner: file.Owner,
		BlockedBy: convertIDsToStrings(file.BlockedBy), Blocks: convertIDsToStrings(file.Blocks),
	}
	if err := json.Unmarshal(data, &t.rawFields); err != nil {
		return Task{}, err
	}
	return t, f.validateFields(t.rawFields)
}

func convertIDsToStrings(ids []looseID) []string {
	var result []string
	for _, id := range ids {
		result = append(result, string(id))
	}
	return result
}

// validateFields returns an error for fields that crash the format's real agent or, for List, that it is not known to
// accept.
func (f Format) validateFields(fields map[string]json.RawMessage) error {
	requiredKeys := keyOrderByFormat[f]
	optionalKeys := []string{"worktree"}
	switch f {
	case Numbered:
		requiredKeys = []string{"id"}
	case List:
		requiredKeys = requiredKeys[:len(requiredKeys)-1]
		optionalKeys = []string{"owner", "activeForm", "metadata"}
	case Timestamp, Hex:
	}
	for _, key := range requiredKeys {
		if fields[key] == nil {
			return fmt.Errorf("missing key %q", key)
		}
	}
	if f == Numbered {
		return nil
	}
	for key := range fields {
		if !slices.Contains(requiredKeys, key) && !slices.Contains(optionalKeys, key) {
			return fmt.Errorf("unknown key %q", key)
		}
	}
	var blockers []string
	if fields["id"][0] != '"' || json.Unmarshal(fields["blockedBy"], &blockers) != nil || blockers == nil {
		return fmt.Errorf("id %s must be a string, and blockedBy %s a list of strings", fields["id"], fields["blockedBy"])
	}
	return nil
}

func (f Format) encodeTask(t Task) ([]byte, error) {
	fields := map[string]json.RawMessage{}
	maps.Copy(fields, t.rawFields)
	fields["id"] = f.encodeID(t.ID)
	fields["blockedBy"] = f.encodeIDs(t.BlockedBy)
	fields["subject"] = encodeString(t.Subject)
	fields["description"] = encodeString(t.Description)
	fields["status"] = encodeString(t.Status)
	if slices.Contains(keyOrderByFormat[f], "blocks") && (t.rawFields == nil || t.rawFields["blocks"] != nil) {
		fields["blocks"] = f.encodeIDs(t.Blocks)
	}
	switch {
	case t.Owner != "" || f == Numbered:
		fields["owner"] = encodeString(t.Owner)
	case f == List:
		delete(fields, "owner")
	default:
		fields["owner"] = json.RawMessage("null")
	}
	var members [][]byte
	for _, key := range slices.Concat(keyOrderByFormat[f], slices.Sorted(maps.Keys(fields))) {
		if value := fields[key]; value != nil {
			members = append(members, fmt.Appendf(nil, "%s:%s", encodeString(key), value))
			delete(fields, key)
		}
	}
	var out bytes.Buffer
	err := json.Indent(&out, fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), "", "  ")
	return out.Bytes(), err
}

func (f Format) encodeID(id string) json.RawMessage {
	if number, err := strconv.Atoi(id); err == nil && f == Numbered {
		return json.RawMessage(strconv.Itoa(number))
	}
	return encodeString(id)
}

func (f Format) encodeIDs(ids []string) json.RawMessage {
	items := make([][]byte, len(ids))
	for i, id := range ids {
		items[i] = f.encodeID(id)
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(items, []byte(",")))
}

func encodeString(s string) json.RawMessage {
	quoted, _ := json.Marshal(s) // a string always encodes
	return quoted
}
