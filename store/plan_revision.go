package store

import (
	"io/fs"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/format"
	"taskboard/store/internal/cache"
)

// NewImportPlan returns the edit that imports items and context from the plan file at path, which is empty for standard
// input.
func (s *Store) NewImportPlan(path, context string, items model.Import) model.ImportPlan {
	edit := model.ImportPlan{Context: context, Items: items, LoadRevision: s.loadRevision}
	if path != "" {
		absolutePath, _ := filepath.Abs(path)
		source, err := filepath.Rel(safefile.ResolveSymlinks(s.dir), safefile.ResolveSymlinks(absolutePath))
		if err != nil {
			source = absolutePath
		}
		edit.Source = filepath.ToSlash(source)
	}
	return edit
}

// loadRevision returns the stored revision, or nil if it is missing or unreadable.
func (s *Store) loadRevision(id model.RevisionID) (revision *model.PlanRevision) {
	if !id.IsValid() {
		return nil
	}
	raw, err := safefile.ReadFile(filepath.Join(s.dir, cache.RevisionDirName), string(id), format.MaxPlanFileSize)
	if err != nil || json.Unmarshal(raw, &revision) != nil {
		return nil
	}
	return revision
}

// saveRevision stores the revision and context of an ImportPlan, before any task refers to them. It does nothing for
// other edits.
func (tx *transaction) saveRevision() error {
	edit, isImport := tx.Edit.(model.ImportPlan)
	if !isImport {
		return nil
	}
	revision := edit.BuildRevision()
	raw, err := json.Marshal(revision)
	if err != nil {
		return err
	}
	dir := filepath.Join(tx.dir, cache.RevisionDirName)
	path := filepath.Join(dir, string(revision.ComputeID()))
	err = safefile.MkdirAll(dir)
	for path, contents := range map[string][]byte{path: raw, path + cache.ContextSuffix: []byte(edit.Context)} {
		if err == nil && len(contents) > 0 {
			err = safefile.Overwrite(path, contents)
		}
	}
	if err != nil {
		return i18n.ErrWriteFailed(cache.RevisionDirName, safefile.UnwrapPathError(err)).Err()
	}
	safefile.SyncDir(dir)
	return nil
}

// NewImportFrom returns the edit that imports the written plan of the store source into s.
func (s *Store) NewImportFrom(source *Store) (edit model.ImportPlan, err error) {
	err = source.Read(func(snapshot Snapshot) error {
		name, _ := format.SplitFileTag(source.options.PlanSelector)
		writtenPlan := source.cache.WrittenPlan()
		switch {
		case len(snapshot.FileErrors) > 0:
			return &snapshot.FileErrors[0]
		case writtenPlan == nil:
			return i18n.ErrImportFailed(i18n.Verbatim(name), fs.ErrNotExist).Err()
		}
		edit = s.NewImportPlan(filepath.Join(source.dir, name), writtenPlan.Context, writtenPlan.ToImport())
		return nil
	})
	return edit, err
}
