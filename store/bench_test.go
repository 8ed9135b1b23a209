package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"taskboard/internal/safefile"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/format"
	"taskboard/store/internal/sidecar"
	"taskboard/store/internal/taskfile"
	"taskboard/store/journal"
)

// writeBenchmarkPlan writes taskCount numbered tasks of typical size, in dependency chains of ten.
func writeBenchmarkPlan(b *testing.B, taskCount int) string {
	b.Helper()
	files := fileSet{}
	for id := 1; id <= taskCount; id++ {
		blockers := ""
		if id%10 != 1 {
			blockers = "\n    " + strconv.Itoa(id-1) + "\n  "
		}
		files[formatNumberedName(id)] = fmt.Sprintf("{\n  \"id\": %d,\n  \"subject\": \"Build part %d of the service\",\n  \"description\": \"Write it, test it and describe it.\",\n"+
			"  \"status\": \"pending\",\n  \"blockedBy\": [%s],\n  \"owner\": \"\"\n}", id, id, blockers)
	}
	return files.writeTempDir(b)
}

func forEachSize(b *testing.B, run func(b *testing.B, dir string)) {
	b.Helper()
	for _, taskCount := range []int{100, 10_000} {
		b.Run(strconv.Itoa(taskCount), func(b *testing.B) { b.ReportAllocs(); run(b, writeBenchmarkPlan(b, taskCount)) })
	}
}

// BenchmarkReadOnly measures the lower bound for a load: listing and reading the files on one core.
func BenchmarkReadOnly(b *testing.B) {
	forEachSize(b, func(b *testing.B, path string) {
		var buffer []byte
		for b.Loop() {
			dir, err := safefile.OpenDir(path)
			requireNoError(b, err)
			names, err := dir.ListNames(format.IsTaskFileName, format.MaxTasks)
			requireNoError(b, err)
			for _, name := range names {
				buffer, _, _ = dir.Read(name, buffer, taskfile.MaxSize)
			}
			requireNoError(b, dir.Close())
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	forEachSize(b, func(b *testing.B, dir string) {
		for b.Loop() {
			loadSnapshot(b, dir)
		}
	})
}

// BenchmarkUpdate measures the latency from an agent's write to the update of a board's graph.
func BenchmarkUpdate(b *testing.B) {
	forEachSize(b, func(b *testing.B, dir string) {
		board := newTestBoard(b, Open(dir, Options{}).Watch(b.Context()))
		for i := 0; b.Loop(); i++ {
			status := model.Phase(1 + i%2).Status()
			requireNoError(b, os.WriteFile(filepath.Join(dir, formatNumberedName(1)), []byte(formatNumberedTask(1, status)), 0o666))
			board.waitForStatus("1", status)
		}
	})
}

// BenchmarkEdit measures a CLI edit of a 10,000-task plan, excluding fsync. The "loads" metric is the ratio of edit
// time to load time.
func BenchmarkEdit(b *testing.B) {
	seedLongHistory := func(st *Store, g *model.Graph) {
		var events []history.Event
		for range 10 {
			for _, n := range g.Nodes() {
				events = append(events, history.Event{ID: n.ID, At: time.Now(), Source: history.SourceWatch, Task: n.Task})
			}
		}
		writer := st.history.OpenWriter(b.Context(), journal.EditLockTimeout)
		defer writer.Close()
		writer.RecordEvents(events)
		requireNoError(b, writer.Err())
	}
	seedFullSidecar := func(st *Store, g *model.Graph) {
		metadata := (&sidecar.Sidecar{Settings: sidecar.Settings{Numbering: format.IDsAscending}}).Clone()
		for _, n := range g.Nodes() {
			metadata.Tasks[n.ID] = &sidecar.Entry{Fingerprints: n.Task.Fingerprints(), IsAllocated: true, Priority: model.High}
		}
		raw, err := metadata.Encode()
		requireNoError(b, err)
		fileSet{sidecar.FileName: string(raw)}.writeTo(b, st.Dir())
	}
	edits := map[string]func(i int) model.Edit{
		"assign": func(i int) model.Edit { return model.Assign{ID: model.ID(strconv.Itoa(1 + i)), Owner: "bo"} },
		"add":    func(int) model.Edit { return model.Create{Subject: "New"} },
		"status": func(i int) model.Edit { return model.SetStatus{ID: "5001", Status: model.Phase(2 * (i % 2)).Status()} },
	}
	for name, prepare := range map[string]func(*Store, *model.Graph){"plain": func(*Store, *model.Graph) {}, "history": seedLongHistory, "sidecar": seedFullSidecar} {
		for kind, edit := range edits {
			b.Run(name+"/"+kind, func(b *testing.B) {
				st := Open(writeBenchmarkPlan(b, 10_000), Options{StateDir: b.TempDir()})
				prepare(st, loadSnapshot(b, st.Dir()).Graph)
				mustApply(b, st, model.Assign{ID: "10000", Owner: "ana"})
				var loadDuration time.Duration
				for i := 0; b.Loop(); i++ {
					mustApply(b, reopenStore(st), edit(i))
					b.StopTimer()
					startTime := time.Now()
					loadSnapshot(b, st.Dir())
					loadDuration += time.Since(startTime)
					b.StartTimer()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(loadDuration), "loads")
			})
		}
	}
}
