package sidecar

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/model"
)

// A process that edits a large plan repeatedly appends one patch line per edit, so that the cost of an edit does not
// grow with the task count. Any other write compacts the patches into the main object. A line holds only the fields
// that changed, because git can merge it with a change that another branch made to the same entry.

// MinPatchableSize is the minimum file size in bytes for appending patches. A smaller file is always a single JSON
// object.
var MinPatchableSize = 32 << 10

// objectTerminator ends the main JSON object. Patch lines follow it.
const objectTerminator = "\"\":null}}"

// Patch maps task IDs to replacement entries. A nil entry deletes the existing one.
type Patch map[model.ID]*Entry

// SetFileSize records the size of the file just written for s, and enables patching if size is at least
// MinPatchableSize.
func (s *Sidecar) SetFileSize(size int) {
	if size >= MinPatchableSize {
		s.fileSize = size
		s.compactionSize = min(2*size, MaxSize/2)
	}
}

// IsPatchable reports whether this process wrote the file last and its size is below the compaction threshold.
func (s *Sidecar) IsPatchable() bool { return s.fileSize < s.compactionSize }

// InvertPatch returns the patch that reverts patch.
func (s *Sidecar) InvertPatch(patch Patch) Patch {
	inverse := Patch{}
	for id := range patch {
		inverse[id] = s.Tasks[id]
	}
	return inverse
}

// AppendPatch passes the encoded patch to write, and returns the patched sidecar and the new file size. The result
// takes ownership of s.Tasks, so s must not be used again.
func (s *Sidecar) AppendPatch(patch Patch, write func(line []byte) error) (patched *Sidecar, size int64, err error) {
	line, err := s.encodePatch(patch)
	if err != nil {
		return nil, 0, err
	}
	line = append(line, '\n')
	if err := write(line); err != nil {
		return nil, 0, err
	}
	updatedSidecar := *s
	updatedSidecar.fileSize += len(line)
	for id, e := range patch {
		if e.affectsSummary() || s.Tasks[id].affectsSummary() {
			updatedSidecar.summary = nil
		}
	}
	updatedSidecar.applyPatch(patch)
	s.successor = &updatedSidecar
	s.patchedIDs = slices.Collect(maps.Keys(patch))
	return &updatedSidecar, int64(updatedSidecar.fileSize), nil
}

func (s *Sidecar) applyPatch(patch Patch) {
	for id, e := range patch {
		if e == nil {
			delete(s.Tasks, id)
		} else {
			s.Tasks[id] = e
		}
	}
}

// entryFields holds the JSON members of an Entry. In a patch line, a null value removes the member.
type entryFields map[string]jsontext.Value

const fingerprintsKey = "marks"

func splitEntry(e *Entry) (fields entryFields, err error) {
	raw, err := marshalJSON(cmp.Or(e, &Entry{}))
	if err != nil {
		return nil, err
	}
	return fields, json.Unmarshal(raw, &fields, jsontext.AllowInvalidUTF8(true))
}

// encodePatch returns the fields in which the entries of patch differ from those of s.
func (s *Sidecar) encodePatch(patch Patch) ([]byte, error) {
	changesByID := map[model.ID]entryFields{}
	for id, e := range patch {
		oldFields, oldErr := splitEntry(s.Tasks[id])
		changes, err := splitEntry(e)
		if err := cmp.Or(oldErr, err); err != nil {
			return nil, err
		}
		for key, oldValue := range oldFields {
			switch {
			case changes[key] == nil && (key == "key" || key == fingerprintsKey): // keep the identity fields, which a merged branch's settings depend on
			case changes[key] == nil:
				changes[key] = jsontext.Value("null")
			case bytes.Equal(changes[key], oldValue):
				delete(changes, key)
			}
		}
		changesByID[id] = changes
	}
	return marshalJSON(changesByID)
}

// applyPatchLine applies one line of a file with the given format version. In version 2, a line replaces whole entries.
func (s *Sidecar) applyPatchLine(line []byte, version int) error {
	var changesByID map[model.ID]entryFields
	if err := json.Unmarshal(line, &changesByID, jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	for id, changes := range changesByID {
		if version < 3 {
			delete(s.Tasks, id)
		}
		if changes == nil {
			continue
		}
		patchedEntry, err := patchEntry(s.Tasks[id], changes)
		if err != nil {
			return err
		}
		s.Tasks[id] = patchedEntry
	}
	return nil
}

func patchEntry(old *Entry, changes entryFields) (*Entry, error) {
	fields, err := splitEntry(old)
	if err != nil {
		return nil, err
	}
	maps.Copy(fields, changes)
	maps.DeleteFunc(fields, func(_ string, value jsontext.Value) bool { return value.Kind() == 'n' })
	raw, err := marshalJSON(fields)
	if err != nil {
		return nil, err
	}
	var patched Entry
	if err := json.Unmarshal(raw, &patched, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	if old != nil && changes["key"] == nil && changes[fingerprintsKey] != nil {
		// The key is unchanged, so keep the old fingerprints too: another branch may have renamed the task.
		patched.Fingerprints = slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Fingerprints, patched.Fingerprints))))
	}
	return &patched, nil
}

// splitPatchLines splits text into the main object and its patch lines. It ignores a truncated last line, which is safe
// because task files are written only after their patch is complete.
func splitPatchLines(text []byte) (object []byte, lines [][]byte) {
	end := bytes.LastIndex(text, []byte("\n"+objectTerminator))
	if end < 0 {
		return text, nil
	}
	end += len("\n" + objectTerminator)
	for line := range bytes.Lines(text[end:]) {
		if len(bytes.TrimSpace(line)) > 0 && bytes.HasSuffix(line, []byte("\n")) {
			lines = append(lines, line)
		}
	}
	return text[:end], lines
}
