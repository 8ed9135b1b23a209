package format

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/store/internal/taskfile"
)

// Kode is the format of Kode's task lists: Claude Code's files with a different lock protocol.
var Kode = registerFormat(&Format{
	Name:        "kode",
	Program:     "Kode",
	rank:        135,
	matchesDir:  kodeConfigDir.isListDir,
	markerFiles: []string{tombstonesFileName},
	hasMarkers:  func(dir string) bool { return pathExists(dir, tombstonesFileName) },
	baseFormat:  List,
	findProjectPlans: func(string) []Location {
		return kodeConfigDir.resolveList(getTrimmedEnv("KODE_TASK_LIST_ID"), getTrimmedEnv(ClaudeListEnvVar))
	},
	findGlobalPlans: kodeConfigDir.findAllLists,
	lock:            &exclusiveFileLock{staleTimeout: 10 * time.Second, buildContents: buildKodeLockContents},
	newID:           allocateKodeID,
	beforeDelete:    recordKodeDeletion,
	fileNamePattern: "*.json",
	conventions: taskfile.Conventions{
		AfterPatch:     ensureVisibleToKode,
		Template:       listTemplate,
		HasFixedSchema: true,
	},
})

// tombstonesFileName is the file that maps each id that Kode hides to its deletion time.
const tombstonesFileName = ".tombstones.json"

var kodeConfigDir = configDir{envVar: "KODE_CONFIG_DIR", name: ".kode"}

func buildKodeLockContents(now time.Time) []byte {
	return fmt.Appendf(nil, "%d %d\n", os.Getpid(), now.UnixMilli())
}

// getClaudeListDir returns the Claude Code list with the same name as dir. Kode overlays its own tasks on that list.
func getClaudeListDir(dir string) string { return filepath.Join(ClaudeTasksDir(), filepath.Base(dir)) }

func allocateKodeID(allocator *IDAllocator) (model.ID, model.Message) {
	maxNumber := max(allocator.computeIDStats().maxNumber, readHighWaterMark(allocator.Dir), readHighWaterMark(getClaudeListDir(allocator.Dir)))
	names, _ := safefile.ReadNames(getClaudeListDir(allocator.Dir))
	for _, name := range names {
		_, number := splitNumericSuffix(ParseFileNameID(name))
		maxNumber = max(maxNumber, number)
	}
	return allocator.allocateAscendingID("", maxNumber), model.Message{}
}

func readTombstones(dir string) map[model.ID]float64 {
	tombstones := map[model.ID]float64{}
	readOptionalJSON(filepath.Join(dir, tombstonesFileName), &tombstones)
	return tombstones
}

// recordKodeDeletion raises the high-water mark. It writes a tombstone only if Claude Code's list has the same id and
// would become visible, so that other deletions can be undone.
func recordKodeDeletion(dir string, ids []model.ID) error {
	tombstones := map[model.ID]float64{}
	for _, id := range ids {
		if isAllDigits(string(id)) && pathExists(getClaudeListDir(dir), string(id)+".json") {
			tombstones[id] = float64(time.Now().UnixMilli())
		}
	}
	if err := raiseHighWaterMark(dir, ids); err != nil || len(tombstones) == 0 {
		return err
	}
	maps.Copy(tombstones, readTombstones(dir))
	raw, err := json.Marshal(tombstones, json.Deterministic(true))
	if err == nil {
		err = safefile.Overwrite(filepath.Join(dir, tombstonesFileName), raw)
	}
	if err != nil {
		return i18n.ErrWriteFailed(tombstonesFileName, safefile.UnwrapPathError(err)).Err()
	}
	return nil
}

// ensureVisibleToKode rejects a task that has a tombstone or an empty description, since Kode hides both. A new task's
// description defaults to its subject.
func ensureVisibleToKode(p taskfile.Patch) error {
	if _, hasTombstone := readTombstones(p.Dir)[p.Task.ID]; hasTombstone {
		return i18n.ErrFileIDTombstoned(tombstonesFileName).Err()
	}
	if strings.TrimSpace(p.Task.Description) != "" || !p.HasField(model.DescriptionField) || p.IsReverted(model.DescriptionField) {
		return nil
	}
	if !p.IsNewFile {
		return i18n.ErrFileDescriptionRequired.Err()
	}
	p.SetText("description", model.EscapeNotes(p.Task.Subject))
	return nil
}
