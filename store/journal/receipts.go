package journal

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/model/history"
)

// MaxReceiptLogSize is the size in bytes above which the older half of the receipt log is removed.
var MaxReceiptLogSize int64 = 8 << 20

const (
	// A receipt larger than MaxReceiptLogSize/largeReceiptDivisor is stored in a separate file, so that it evicts no
	// other receipt.
	largeReceiptDivisor = 8
	// largeReceiptQuotaFactor limits the total size of those files, as a multiple of MaxReceiptLogSize. The newest file
	// is always kept.
	largeReceiptQuotaFactor = 32
)

// Receipt records an applied edit and the data needed to undo it.
type Receipt struct {
	model.Outcome
	// Serial uniquely identifies the receipt.
	Serial uint64 `json:"serial"`
	// Originals holds each task's file as it was before the edit.
	Originals map[model.ID][]byte `json:"originals,omitempty"`
	// Permissions holds the mode and owner of each file that the edit deleted.
	Permissions map[model.ID]*safefile.Permissions `json:"access,omitempty"`
	// UndoneSerial is the Serial of the edit that this one reverted or, if this one has no steps, skipped.
	UndoneSerial uint64 `json:"undoes,omitzero"`
}

// RestoreTaskIDs sets the ID of each task in a decoded receipt, which JSON stores only in the step.
func (r *Receipt) RestoreTaskIDs() {
	for _, step := range r.Steps {
		for _, t := range []*model.Task{step.Before, step.After} {
			if t != nil {
				t.ID = step.ID
			}
		}
	}
}

// receiptLine is a receipt as it is stored.
type receiptLine struct {
	Version int `json:"v"`
	// IsLarge is true if the line is only a reference to a separate file.
	IsLarge bool `json:"large,omitzero"`
	Receipt
}

func (line receiptLine) encode() []byte {
	line.Version = historyVersion
	raw, _ := json.Marshal(line, lenientOptions...) // on error the line is invalid, and readers skip it
	return append(raw, '\n')
}

func getLargeReceiptFileName(serial uint64) string { return fmt.Sprintf("edit-%d.json", serial) }

// SaveReceipt stores the receipt of a user's edit for undo.
func (w *Writer) SaveReceipt(receipt Receipt) {
	if w.err != nil {
		return
	}
	line := receiptLine{Receipt: receipt}.encode()
	isLarge := int64(len(line)) > MaxReceiptLogSize/largeReceiptDivisor
	if isLarge {
		// Append the reference even if this write fails, so that undo never silently reverts an earlier edit.
		_ = w.rewriteFile(getLargeReceiptFileName(receipt.Serial), newWriteFunc(line))
		line = receiptLine{IsLarge: true, Receipt: Receipt{Serial: receipt.Serial, UndoneSerial: receipt.UndoneSerial}}.encode()
	}
	w.appendLines(editsFileName, newWriteFunc(line))
	isLogFull := w.getFileSize(editsFileName) > MaxReceiptLogSize
	if isLogFull {
		w.SetError(w.pruneReceiptLog())
	}
	if isLarge || isLogFull {
		w.pruneLargeReceipts()
	}
}

func (w *Writer) pruneReceiptLog() error {
	var retained [][]byte
	var size int64
	scanLinesBackward(w.joinPath(editsFileName), func(line []byte) bool {
		size += int64(len(line))
		isWithinLimit := size < MaxReceiptLogSize/2
		if isWithinLimit {
			retained = append(retained, append(bytes.Clone(line), '\n'))
		}
		return isWithinLimit
	})
	slices.Reverse(retained)
	return w.rewriteFile(editsFileName, newWriteFunc(slices.Concat(retained...)))
}

// pruneLargeReceipts removes large receipt files that are unreferenced or exceed the quota.
func (w *Writer) pruneLargeReceipts() {
	retained := map[string]bool{}
	var size int64
	for line := range scanReceiptLines(w.dir, []byte(`"large":true`)) {
		name := getLargeReceiptFileName(line.Serial)
		size += w.getFileSize(name)
		retained[name] = len(retained) == 0 || size <= largeReceiptQuotaFactor*MaxReceiptLogSize
	}
	names, _ := safefile.ReadNames(w.dir)
	for _, name := range names {
		if isLarge, _ := filepath.Match("edit-*", name); isLarge && !retained[name] {
			_ = safefile.RemoveIfExists(w.joinPath(name))
		}
	}
}

func newWriteFunc(lines []byte) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := out.Write(lines)
		return err
	}
}

// scanReceiptLines yields, newest first, the receipt lines that contain any of substrings. It skips corrupt lines.
func scanReceiptLines(historyDir string, substrings ...[]byte) iter.Seq[receiptLine] {
	return func(yield func(receiptLine) bool) {
		scanLinesBackward(filepath.Join(historyDir, editsFileName), func(raw []byte) bool {
			if !slices.ContainsFunc(substrings, func(substring []byte) bool { return bytes.Contains(raw, substring) }) {
				return true
			}
			var line receiptLine
			err := json.Unmarshal(raw, &line, lenientOptions...)
			if isCorrupt := line.Version < 1 || err != nil && line.Version <= historyVersion; isCorrupt {
				return true
			}
			return yield(line)
		})
	}
}

// FindLastReceipt returns the receipt of the user's last edit that has not been undone, or nil.
func (h *History) FindLastReceipt() (*Receipt, error) {
	dir := h.Dir()
	undoneSerials := map[uint64]bool{}
	for line := range scanReceiptLines(dir, nil) {
		switch {
		case line.Version > historyVersion:
			return nil, i18n.ErrInHistory(errNewerHistory).Err()
		case undoneSerials[line.Serial]:
		case line.UndoneSerial != 0:
			undoneSerials[line.UndoneSerial] = true
		default:
			return line.loadReceipt(dir), nil
		}
	}
	return nil, nil
}

// loadReceipt returns the complete receipt for line. A large receipt whose file is missing has no steps.
func (line receiptLine) loadReceipt(historyDir string) *Receipt {
	if line.IsLarge {
		var stored receiptLine
		raw, _ := os.ReadFile(filepath.Join(historyDir, getLargeReceiptFileName(line.Serial)))
		if json.Unmarshal(raw, &stored, lenientOptions...) == nil {
			line = stored
		}
	}
	line.RestoreTaskIDs()
	line.OriginalReport = cmp.Or(line.OriginalReport, i18n.Verbatim(line.Summary).Translations())
	return &line.Receipt
}

// DeletedFile holds the recoverable data of a deleted task's file. Either field may be nil.
type DeletedFile struct {
	Contents    []byte                `json:"contents,omitzero"`
	Permissions *safefile.Permissions `json:"access,omitzero"`
}

// FindDeletedFile returns the file data of task id from the receipt of the deleting edit or, failing that, from its
// last event.
func (h *History) FindDeletedFile(id model.ID) (deleted DeletedFile) {
	if h == nil {
		return deleted
	}
	dir := h.Dir()
	quotedID := quoteID(id)
	isDeletedByUser := false
	scanLinesBackward(filepath.Join(dir, eventsFileName), func(line []byte) bool {
		if !bytes.Equal(extractEventID(line), quotedID) {
			return true
		}
		stored, err := parseLine(line)
		if err == nil && stored.Task == nil {
			isDeletedByUser = stored.Source == history.SourceUser
		} else if stored.Mode != 0 {
			deleted.Permissions = &safefile.Permissions{Mode: stored.Mode}
		}
		return stored.Task == nil
	})
	if !isDeletedByUser {
		return deleted
	}
	isDeleteStep := func(step model.Step) bool { return step.ID == id && step.After == nil }
	for line := range scanReceiptLines(dir, quotedID, []byte(`"large":true`)) {
		if receipt := line.loadReceipt(dir); slices.ContainsFunc(receipt.Steps, isDeleteStep) {
			return DeletedFile{Contents: receipt.Originals[id], Permissions: cmp.Or(receipt.Permissions[id], deleted.Permissions)}
		}
	}
	return deleted
}
