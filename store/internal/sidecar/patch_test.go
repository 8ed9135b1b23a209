package sidecar

import (
	"testing"

	"taskboard/model"
)

// A clean git merge combines one branch's rewritten entry with the other branch's appended line.
func TestAppendedLineKeepsSettingsOfAnotherBranch(t *testing.T) {
	base := Entry{Key: "0123456789ab", Fingerprints: []model.Fingerprint{1}, Owner: "ada"}
	edited := base
	edited.Priority, edited.Retries = model.Urgent, 3
	attempted := base
	attempted.Owner, attempted.Attempts = "", 1
	for expectedAttempts, replacement := range []*Entry{nil, &attempted} {
		merged, err := (&Sidecar{Tasks: map[model.ID]*Entry{"2": &edited}}).Encode()
		if err != nil {
			t.Fatal(err)
		}
		otherBranch := &Sidecar{Tasks: map[model.ID]*Entry{"2": &base}}
		if _, _, err := otherBranch.AppendPatch(Patch{"2": replacement}, func(line []byte) error {
			merged = append(merged, line...)
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		parsed, err := Parse(merged)
		if err != nil {
			t.Fatal(err)
		}
		got := parsed.Tasks["2"]
		if got.Priority != model.Urgent || got.Retries != 3 || got.Owner != "" || got.Attempts != expectedAttempts || len(got.Fingerprints) != 1 {
			t.Errorf("got %+v from %s", got, merged)
		}
	}
}
