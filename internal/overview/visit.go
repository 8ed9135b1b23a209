package overview

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"taskboard/internal/summary"
	"taskboard/store"
	"taskboard/store/format"
	"taskboard/store/journal"
	"taskboard/store/locate"
)

const (
	// visitFileName is stored in the history directory, so it has the same permissions, moves with the project, and is
	// cleared with the history.
	visitFileName     = "visit"
	visitVersion      = 1
	maxVisits         = 200
	maxVisitFileBytes = 64 << 10
)

// visitRecord records the last time that a board displayed a plan.
type visitRecord struct {
	Version int    `json:"v"`
	Dir     string `json:"dir"`
	Part    string `json:"part,omitzero"`
	// Encoding is the encoding that the plan was opened with. Its files may be unreadable without it.
	Encoding string `json:"encoding"`
	summary.Visit

	path string
}

// LoadLastVisit returns the last visit of a board to the plan in s. It returns the zero value if there is none or the
// history is disabled.
func LoadLastVisit(s *store.Store) summary.Visit {
	if s.History() == nil {
		return summary.Visit{}
	}
	v, _ := readVisit(filepath.Join(s.History().Dir(), visitFileName))
	return v.Visit
}

// RecordVisit saves lastVisit for the plan in s, and prunes the records of deleted plans and the oldest beyond
// maxVisits. It does nothing if the history is disabled.
func RecordVisit(ctx context.Context, s *store.Store, lastVisit summary.Visit) error {
	v := visitRecord{Version: visitVersion, Dir: s.Dir(), Part: s.Options().PlanSelector, Encoding: s.Options().Encoding.String(), Visit: lastVisit}
	if s.History() == nil || v.isPlanDeleted() {
		return nil
	}
	transaction := s.History().OpenWriter(ctx, journal.EditLockTimeout)
	err := transaction.Err()
	if err == nil {
		err = v.writeFile(filepath.Join(s.History().Dir(), visitFileName))
	}
	transaction.Close()
	return cmp.Or(err, pruneVisits(s.Options().StateDir))
}

// writeFile atomically replaces path with v. The caller must hold the history lock, so that the temporary file has one
// writer.
func (v visitRecord) writeFile(path string) error {
	raw, err := json.Marshal(v)
	if err != nil {
		return err
	}
	tempPath := path + ".new"
	if err := os.WriteFile(tempPath, raw, 0o600); err != nil {
		return err
	}
	return os.Rename(tempPath, path)
}

func pruneVisits(stateDir string) (err error) {
	keptCount := 0
	for _, v := range readVisits(stateDir) {
		if keptCount < maxVisits && !v.isPlanDeleted() {
			keptCount++
		} else if removeErr := os.Remove(v.path); !errors.Is(removeErr, fs.ErrNotExist) {
			err = cmp.Or(err, removeErr)
		}
	}
	return err
}

// readVisit parses the record at path. ok is false if the file is missing, corrupt or of another version.
func readVisit(path string) (v visitRecord, ok bool) {
	f, err := os.Open(path)
	if err != nil {
		return visitRecord{}, false
	}
	defer f.Close()
	if json.UnmarshalRead(io.LimitReader(f, maxVisitFileBytes), &v) != nil || v.Version != visitVersion || !filepath.IsAbs(v.Dir) {
		return visitRecord{}, false
	}
	v.path = path
	return v, true
}

// readVisits returns the records under stateDir, most recent first.
func readVisits(stateDir string) (visits []visitRecord) {
	if stateDir == "" {
		return nil
	}
	for _, pattern := range []string{"*", "parts/*/*"} {
		historyDirs, _ := fs.Glob(os.DirFS(stateDir), pattern)
		for _, historyDir := range historyDirs {
			if v, ok := readVisit(filepath.Join(stateDir, historyDir, visitFileName)); ok {
				visits = append(visits, v)
			}
		}
	}
	slices.SortFunc(visits, func(a, b visitRecord) int { return b.Time.Compare(a.Time) })
	return visits
}

func (v visitRecord) isPlanDeleted() bool {
	fileName, _ := format.SplitFileTag(v.Part)
	_, err := os.Stat(filepath.Join(v.Dir, fileName))
	return errors.Is(err, fs.ErrNotExist)
}

func newListing(dir, part string) locate.PlanInfo {
	if name, _ := format.SplitFileTag(part); format.IsWrittenPlanName(name) {
		return locate.DescribePlanFile(dir, part)
	}
	return locate.PlanInfo{Name: cmp.Or(part, filepath.Base(dir)), Dir: dir, PlanFile: part, Format: format.DetectByPath(dir)}
}
