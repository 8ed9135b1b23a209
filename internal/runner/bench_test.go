package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store"
)

type noopObserver struct{}

func (noopObserver) OnJobStarted(*model.Task) {}
func (noopObserver) OnJobEnded(JobReport)     {}
func (noopObserver) OnProgress(Progress)      {}
func (noopObserver) OnMessage(i18n.Message)   {}

// BenchmarkRun executes a plan of b.N tasks, for profiling. Set the size with -benchtime, such as 10000x.
func BenchmarkRun(b *testing.B) {
	for _, topology := range []string{"independent", "chain"} {
		b.Run(topology, func(b *testing.B) {
			dir := b.TempDir()
			for id := 1; id <= b.N; id++ {
				blockers := ""
				if topology == "chain" && id > 1 {
					blockers = fmt.Sprint(id - 1)
				}
				task := fmt.Appendf(nil, `{"id": %d, "subject": "Step %[1]d", "description": "", "status": "pending", "blockedBy": [%s], "owner": ""}`, id, blockers)
				if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("task_%d.json", id)), task, 0o600); err != nil {
					b.Fatal(err)
				}
			}
			b.ResetTimer()
			summary, err := Run(b.Context(), Options{
				Store:    store.Open(dir, store.Options{StateDir: b.TempDir()}),
				Settings: Settings{Command: []string{"true"}, Dir: dir, InPlace: true, MaxJobs: 8},
				Observer: noopObserver{},
			})
			if err != nil || summary.Done != b.N {
				b.Fatal(summary, err)
			}
		})
	}
}
