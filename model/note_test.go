package model_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "taskboard/model"
	. "taskboard/model/internal/modeltest"
)

func TestTextNeverCreatesOrRemovesNotes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fixture := NewFixture(Rules{}, "1")
		var expectedKinds []NoteKind
		for range 4 {
			fragments := []string{"\n", "\n\n", " ", "x", "[", "] ", "[answer 2026-03-01T09:00:00Z user] yes", "[result 2026-03-01T09:00:00Z", fixture.Graph.Task("1").Description}
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 6).Draw(t, "text"), "")
			if rapid.Bool().Draw(t, "isNote") {
				if _, err := fixture.TryApply(AddNote{ID: "1", Author: text, Text: text}); err == nil {
					expectedKinds = append(expectedKinds, PlainNote)
				}
			} else {
				before := fixture.Graph.Task("1").ParseNotes()
				_, err := fixture.TryApply(Amend{ID: "1", Description: &text})
				AssertEqual(t, err == nil && slices.Equal(fixture.Graph.Task("1").ParseNotes(), before), true)
			}
			AssertEqual(t, len(fixture.Graph.Task("1").ParseNotes()), len(expectedKinds))
			created, _ := fixture.TryApply(Create{Subject: "Copy", Description: text})
			AssertEqual(t, len(fixture.Graph.Task(created.Task).ParseNotes()), 0)
		}
	})
}

func TestKeySurvivesRenameAndDiffersForNewTask(t *testing.T) {
	fixture := NewFixture(Rules{}, "1")
	key := fixture.Graph.Task("1").Key()
	_, err := fixture.TryApply(Amend{ID: "1", Subject: new("Something else")})
	AssertEqual(t, err, nil)
	AssertEqual(t, fixture.Graph.Task("1").Key(), key)
	AssertEqual(t, (&Task{ID: "1", Subject: "Something else", StoredKey: "../../escape"}).Key() == key, false)
}
