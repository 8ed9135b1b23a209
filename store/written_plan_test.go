package store_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"taskboard/model"
	"taskboard/store"
	"taskboard/store/format"
)

func writePlanFile(t *testing.T, contents []byte) (path string) {
	path = filepath.Join(t.TempDir(), "tasks.md")
	if err := os.WriteFile(path, contents, 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCheckboxEditPreservesEncodingAndLineEnds(t *testing.T) {
	t.Parallel()
	const document = "# 计划\r\n- [ ] 1. 购物车  \r\n- [ ] 2. 支付"
	for name, charset := range map[string]encoding.Encoding{
		"utf-8": unicode.UTF8BOM, "gbk": simplifiedchinese.GBK, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	} {
		original, _ := charset.NewEncoder().Bytes([]byte(document))
		expected, _ := charset.NewEncoder().Bytes([]byte(strings.Replace(document, "[ ]", "[x]", 1)))
		path := writePlanFile(t, original)
		options := store.Options{PlanSelector: filepath.Base(path)}
		if name == "gbk" {
			options.Encoding, _ = format.ParseEncoding(name)
		}
		s := store.Open(filepath.Dir(path), options)
		receipt, err := s.Apply(t.Context(), store.Request{Edit: model.SetStatus{ID: "1", Status: model.Completed}})
		if got, _ := os.ReadFile(path); err != nil || !bytes.Equal(got, expected) {
			t.Errorf("%s: got %q (%v)", name, got, err)
		}
		_, err = s.Undo(t.Context(), receipt)
		if got, _ := os.ReadFile(path); err != nil || !bytes.Equal(got, original) {
			t.Errorf("%s: got %q after undo (%v)", name, got, err)
		}
	}
}

func TestConcurrentCheckboxEditsAreAllKept(t *testing.T) {
	t.Parallel()
	const taskCount = 12
	var document []byte
	for i := range taskCount {
		document = fmt.Appendf(document, "- [ ] Fix bug %d\n", i)
	}
	path := writePlanFile(t, document)
	var writers sync.WaitGroup
	for i := range taskCount {
		writers.Go(func() {
			s := store.Open(filepath.Dir(path), store.Options{PlanSelector: filepath.Base(path)})
			if _, err := s.Apply(t.Context(), store.Request{Edit: model.SetStatus{ID: model.ID(fmt.Sprint(i + 1)), Status: model.Completed}}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	entries, _ := os.ReadDir(filepath.Dir(path))
	if got, _ := os.ReadFile(path); !bytes.Equal(got, bytes.ReplaceAll(document, []byte("[ ]"), []byte("[x]"))) || len(entries) != 1 {
		t.Errorf("got %q in a directory with %v", got, entries)
	}
}

func TestUndoRejectsCheckboxThatMoved(t *testing.T) {
	t.Parallel()
	path := writePlanFile(t, []byte("- [ ] Add the cart\n"))
	s := store.Open(filepath.Dir(path), store.Options{PlanSelector: filepath.Base(path)})
	receipt, err := s.Apply(t.Context(), store.Request{Edit: model.SetStatus{ID: "1", Status: model.Completed}})
	const rewritten = "- [x] Remove old reports\n- [x] Add the cart\n"
	if err != nil || os.WriteFile(path, []byte(rewritten), 0o640) != nil {
		t.Fatal(err)
	}
	_, err = s.Undo(t.Context(), receipt)
	if got, _ := os.ReadFile(path); err == nil || string(got) != rewritten {
		t.Errorf("got %q (%v)", got, err)
	}
}

func TestLastSubtaskCompletesItsGroupInWrittenPlan(t *testing.T) {
	t.Parallel()
	const document = "- [ ] 1. Cart\n  - [ ] 1.1 Model\n- [ ] 2. Pay\n"
	path := writePlanFile(t, []byte(document))
	s := store.Open(filepath.Dir(path), store.Options{PlanSelector: filepath.Base(path)})
	receipt, err := s.Apply(t.Context(), store.Request{Edit: model.SetStatus{ID: "1.1", Status: model.Completed}})
	if got, _ := os.ReadFile(path); err != nil || fmt.Sprint(receipt.UnblockedIDs) != "[2]" || string(got) != strings.Replace(document, "[ ]", "[x]", 2) {
		t.Errorf("unblocked %v in %q (%v)", receipt.UnblockedIDs, got, err)
	}
	_, err = s.Undo(t.Context(), receipt)
	if got, _ := os.ReadFile(path); err != nil || string(got) != document {
		t.Errorf("got %q after undo (%v)", got, err)
	}
}
