package taskfile

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"taskboard/model"
)

func loadSeedFiles(f *testing.F) (seeds [][]byte) {
	f.Helper()
	paths, _ := filepath.Glob(filepath.Join("..", "..", "..", "testdata", "families", "*", "*.json"))
	assertEqual(f, "sample files exist", len(paths) > 0, true)
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		requireNoError(f, err)
		seeds = append(seeds, raw)
	}
	return append(seeds,
		[]byte(`{"owner":"a","task_id":1e0,"title":"\ud83d","status":"Done","blocked_by":7,"priority":"low","x":1,"x":[]}`),
		[]byte("\xff\xfe{\x00}\x00"))
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertEqual[T comparable](t testing.TB, label string, got, expected T) {
	t.Helper()
	if got != expected {
		t.Fatalf("%s:\n got %v\nexpected %v", label, got, expected)
	}
}

func readTask(raw []byte) (*Document, *model.Task) {
	p := new(Parser)
	if doc, err := p.Parse(raw); err == nil {
		if task, err := p.DecodeTask(doc); err == nil {
			return doc, task
		}
	}
	return nil, nil
}

func FuzzDecoder(f *testing.F) {
	for _, seed := range loadSeedFiles(f) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		doc, task := readTask(raw)
		if task == nil {
			return
		}
		assertEqual(t, "valid JSON", jsontext.Value(bytes.TrimSpace(doc.text)).IsValid(lenientOptions...), true)
		assertEqual(t, "has an id and a status", task.ID != "" && task.Status != "", true)
		assertEqual(t, "is UTF-8", utf8.ValidString(task.Subject+task.Description+task.Owner+string(task.ID)), true)
		assertEqual(t, "unknown fields read back", len(ListExtraFields(task)) > 0, task.Extra != "")
		_, truncatedTask := readTask(doc.text[:bytes.LastIndexByte(doc.text, '}')])
		assertEqual(t, "a truncated file decodes as a task", truncatedTask != nil, false)
	})
}

// FuzzSplicer checks that a patch changes only the edited fields, and that undo restores the original bytes.
func FuzzSplicer(f *testing.F) {
	for i, seed := range loadSeedFiles(f) {
		f.Add(seed, "名 \"🚀\"\n", []string{"", "bo"}[i%2], "7")
	}
	defaultDialect := inferDialect(Directory{})
	f.Fuzz(func(t *testing.T, raw []byte, subject, owner, blocker string) {
		original, before := readTask(raw)
		if before == nil || !utf8.ValidString(subject+" "+owner+" "+blocker) {
			return
		}
		after := *before
		after.Subject, after.Owner, after.Status = subject, strings.TrimSpace(owner), model.InProgress
		if id := model.ID(strings.TrimSpace(blocker)); id != "" && !slices.Contains(after.BlockedBy, id) {
			after.BlockedBy = append(slices.Clip(after.BlockedBy), id)
		}
		applyEdit := func(raw []byte, p *patcher, from, to *model.Task) ([]byte, error) {
			written, err := p.applyEdit(raw, func(doc *Document) error { return p.patchFields(doc, to, model.Diff(from, to)) })
			return written.Contents, err
		}
		edited, err := applyEdit(raw, &patcher{dialect: defaultDialect}, before, &after)
		if err != nil {
			return
		}
		_, got := readTask(edited)
		assertEqual(t, "edited to "+string(edited), model.Equal(got, &after), true)
		undone, err := applyEdit(edited, &patcher{dialect: defaultDialect, original: original}, &after, before)
		requireNoError(t, err)
		_, got = readTask(undone)
		assertEqual(t, "undone to "+string(undone), model.Equal(got, before), true)
		if isKeyRemoved := before.Owner != "" && after.Owner == ""; !isKeyRemoved {
			assertEqual(t, "bytes after undo", string(undone), string(raw))
		}
	})
}
