package sidecar

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/go-json-experiment/json"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/format"
)

const currentVersion = 3

// versionedFile is the on-disk schema of every supported version.
type versionedFile struct {
	Sidecar
	// RetiredIDs is version 1's list of deleted or lost IDs.
	RetiredIDs []model.ID `json:"retired"`
}

// Parse decodes a sidecar file. The caller must prefix error messages with the file name.
func Parse(raw []byte) (*Sidecar, error) {
	text, err := format.Encoding{}.Decode(nil, raw)
	if err != nil {
		return nil, i18n.ErrSidecarCorrupt.Err()
	}
	merged := &Sidecar{Tasks: map[model.ID]*Entry{}}
	for _, side := range splitConflictSides(text) {
		var file versionedFile
		object, patchLines := splitPatchLines(side)
		err := json.Unmarshal(object, &file, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		switch {
		case file.Version > currentVersion:
			return nil, i18n.ErrSidecarVersionUnsupported(file.Version).Err()
		case err != nil || file.Version < 1:
			return nil, i18n.ErrSidecarCorrupt.Err()
		}
		merged.mergeFrom(file.migrate())
		for _, line := range patchLines {
			if err := merged.applyPatchLine(line, file.Version); err != nil {
				return nil, i18n.ErrSidecarCorrupt.Err()
			}
		}
	}
	return merged, nil
}

// splitConflictSides returns text or, if it contains git conflict markers, both versions of it: theirs, then ours.
func splitConflictSides(text []byte) [][]byte {
	if !bytes.Contains(text, []byte("\n=======")) {
		return [][]byte{text}
	}
	var ours, theirs []byte
	inOurs, inTheirs := true, true
	for line := range bytes.Lines(text) {
		switch string(line[:min(len(line), len("======="))]) {
		case "<<<<<<<":
			inOurs, inTheirs = true, false
		case "|||||||":
			inOurs, inTheirs = false, false
		case "=======":
			inOurs, inTheirs = false, true
		case ">>>>>>>":
			inOurs, inTheirs = true, true
		default:
			if inOurs {
				ours = append(ours, line...)
			}
			if inTheirs {
				theirs = append(theirs, line...)
			}
		}
	}
	return [][]byte{theirs, ours}
}

func (f *versionedFile) migrate() *Sidecar {
	result := &f.Sidecar
	maps.DeleteFunc(result.Tasks, func(_ model.ID, e *Entry) bool { return e == nil })
	if f.Version > 1 {
		return result
	}
	result = result.Clone()
	for _, e := range result.Tasks {
		// Version 1 also stored ClaimedAt for claims made by agents, but only if the task had a timeout.
		if !e.ClaimedAt.IsZero() && e.Timeout == 0 {
			e.OwnerSource = model.ViaClaim
		}
	}
	for _, id := range f.RetiredIDs {
		result.Tasks[id] = &Entry{TombstoneState: Deleted}
	}
	return result
}

// mergeFrom merges other into s. Values in other take precedence.
func (s *Sidecar) mergeFrom(other *Sidecar) {
	s.Format = cmp.Or(other.Format, s.Format)
	s.Numbering = cmp.Or(other.Numbering, s.Numbering)
	s.StatusNames = s.MergeStatusNames(other.StatusNames)
	s.IsPaused = s.IsPaused || other.IsPaused
	s.Messages = other.Messages
	if len(s.Tasks) == 0 && other.Tasks != nil {
		s.Tasks = other.Tasks
		return
	}
	for id, e := range other.Tasks {
		if existing := s.Tasks[id]; existing != nil && existing.isSameTask(e) {
			e.Fingerprints = slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.Fingerprints, existing.Fingerprints))))
			e.Priority = cmp.Or(e.Priority, existing.Priority)
			e.Timeout = cmp.Or(e.Timeout, existing.Timeout)
			e.Retries = cmp.Or(e.Retries, existing.Retries)
		}
		s.Tasks[id] = e
	}
}

// isSameTask reports whether e and other, from two sides of a merge conflict, describe the same task.
func (e *Entry) isSameTask(other *Entry) bool {
	if e.Key != "" && other.Key != "" {
		return e.Key == other.Key
	}
	return slices.ContainsFunc(e.Fingerprints, func(f model.Fingerprint) bool { return slices.Contains(other.Fingerprints, f) })
}

// Encode returns the file contents, or nil if s is empty. Each task is on one line between blank lines, so that git
// merges changes to different tasks without conflicts.
func (s *Sidecar) Encode() ([]byte, error) {
	if !s.IsPaused && s.Format == "" && s.Numbering == "" && len(s.StatusNames) == 0 && len(s.Tasks) == 0 && len(s.Messages) == 0 {
		return nil, nil
	}
	settings := s.Settings
	settings.Version = currentVersion
	raw, err := marshalJSON(settings)
	if err != nil {
		return nil, err
	}
	messages, err := marshalJSON(s.Messages)
	if err != nil {
		return nil, err
	}
	raw = fmt.Appendf(raw[:len(raw)-1], ",\n\n\"messages\":%s,\n\n\"tasks\":{\n\n", messages)
	for _, id := range slices.SortedFunc(maps.Keys(s.Tasks), model.ID.Compare) {
		e := s.Tasks[id]
		if e.encodedLine == nil {
			e.encodedLine, err = marshalJSON(map[model.ID]*Entry{id: e})
		}
		if err != nil {
			return nil, err
		}
		raw = append(raw, e.encodedLine[1:len(e.encodedLine)-1]...)
		raw = append(raw, ",\n\n"...)
	}
	// The terminator's empty entry lets every task line end with a comma, so the JSON stays valid whichever lines a
	// merge keeps.
	return append(raw, objectTerminator+"\n"...), nil
}

func marshalJSON[T Settings | agent.Outbox | map[model.ID]*Entry | *Entry | entryFields | map[model.ID]entryFields](value T) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}
