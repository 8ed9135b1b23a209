package stress

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"taskboard/internal/fakeagent"
	"taskboard/model"
	"taskboard/store"
)

const (
	counterFileEnv  = "STRESS_COUNTER_FILE"
	counterPauseEnv = "STRESS_COUNTER_PAUSE"
)

func getIncrementCount() int { return selectByTestMode(500, 10_000) }

// incrementCounter simulates an agent that takes no lock: it repeatedly reads the task at path, increments its counter
// field and rewrites the file in place.
func incrementCounter(path string) error {
	maxPause, err := time.ParseDuration(os.Getenv(counterPauseEnv))
	if err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range getIncrementCount() {
		task, err := readJSONObject(path)
		if err != nil {
			return err
		}
		counter, _ := strconv.Atoi(string(task["counter"]))
		task["counter"] = []byte(strconv.Itoa(counter + 1))
		raw, err := json.Marshal(task)
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, raw, 0o666); err != nil {
			return err
		}
		time.Sleep(time.Duration(rng.Int64N(int64(maxPause))))
	}
	return nil
}

func readJSONObject(path string) (object map[string]json.RawMessage, err error) {
	raw, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(raw, &object)
	}
	return object, err
}

func TestConcurrentEditsPreserveUnlockedAgentWrites(t *testing.T) {
	for _, pause := range []string{"4ms", "1ms", "1ns"} {
		t.Run("pausing up to "+pause, func(t *testing.T) {
			f := newFixture(t)
			f.writeChain(1)
			agent := f.newCommand(os.Args[0])
			agent.Dir, agent.Stderr = "", os.Stderr
			agent.Env = append(os.Environ(), counterFileEnv+"="+f.taskPath(1), counterPauseEnv+"="+pause)
			requireNoError(t, agent.Start())
			exited := make(chan error, 1)
			go func() { exited <- agent.Wait() }()
			st, editCount := store.Open(f.taskDir, store.Options{}), 0
			for len(exited) == 0 {
				_, err := st.Apply(t.Context(), store.Request{Edit: model.Assign{ID: "1", Owner: strconv.Itoa(editCount)}})
				if err == nil {
					editCount++
				} else if !strings.Contains(err.Error(), "try again") {
					t.Error(err)
				}
			}
			requireNoError(t, <-exited)
			task, err := readJSONObject(f.taskPath(1))
			requireNoError(t, err)
			t.Logf("the counter is %s after %d rounds, with %d concurrent edits", task["counter"], getIncrementCount(), editCount)
			if string(task["counter"]) != strconv.Itoa(getIncrementCount()) {
				t.Error("a write was lost")
			}
		})
	}
}

func TestConcurrentReaderNeverReadsPartialFile(t *testing.T) {
	f := newFixture(t)
	f.writeChain(1)
	var reader sync.WaitGroup
	stop, readCount := make(chan struct{}, 1), 0
	reader.Go(func() {
		for ; len(stop) == 0; readCount++ {
			if _, err := fakeagent.New(f.taskDir, fakeagent.Numbered, "reader").ListTasks(); err != nil {
				t.Error(err)
				return
			}
		}
	})
	editCount := selectByTestMode(10, 500)
	defer func() {
		stop <- struct{}{}
		reader.Wait()
		t.Logf("%d reads with %d concurrent edits", readCount, editCount)
	}()
	for i := range editCount {
		if i%10 == 0 {
			f.runTaskboard("add", "New")
		} else {
			f.runTaskboard("edit", "1", "--description", strings.Repeat("x", i*200))
		}
	}
}

func TestConcurrentProcessesLoseNoClaimsOrNotes(t *testing.T) {
	const workerCount = 8
	tasksPerWorker := selectByTestMode(1, 25)
	for _, format := range formats {
		t.Run(string(format), func(t *testing.T) {
			f := newFixture(t)
			agent := fakeagent.New(f.taskDir, format, "ada")
			ids := make([]string, workerCount*tasksPerWorker)
			for i := range ids {
				var err error
				ids[i], err = agent.CreateTask(fmt.Sprint("Task ", i))
				requireNoError(t, err)
			}
			claimedIDs := make([]string, len(ids))
			var wg sync.WaitGroup
			for worker := range workerCount {
				wg.Go(func() {
					for i := worker * tasksPerWorker; i < (worker+1)*tasksPerWorker; i++ {
						out, err := f.newCommand(binaryPath, "claim", "--as", fmt.Sprint("w", worker)).Output()
						claimedIDs[i] = string(bytes.TrimSpace(out))
						if noteErr := f.newCommand(binaryPath, "note", ids[0], fmt.Sprintf("<%d>", i)).Run(); err != nil || noteErr != nil {
							t.Error(err, noteErr)
						}
					}
				})
			}
			wg.Wait()
			if !slices.Equal(slices.Sorted(slices.Values(claimedIDs)), slices.Sorted(slices.Values(ids))) {
				t.Errorf("each task should be claimed once, got %v", claimedIDs)
			}
			showOutput := f.runTaskboard("show", ids[0])
			for i := range ids {
				if got := strings.Count(showOutput, fmt.Sprintf("<%d>", i)); got != 1 {
					t.Errorf("note %d occurs %d times, expected 1", i, got)
				}
			}
		})
	}
}
