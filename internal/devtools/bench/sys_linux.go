package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// readCPUTime sums the nanosecond counters in each thread's schedstat, because the 10 ms ticks in stat are too coarse
// for an idle process.
func readCPUTime(pid int) (time.Duration, error) {
	schedstatPaths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	var total time.Duration
	for _, path := range schedstatPaths {
		content, err := os.ReadFile(path)
		if err != nil {
			continue // the thread has exited
		}
		var ns int64
		if _, err := fmt.Sscan(string(content), &ns); err != nil {
			return 0, fmt.Errorf("%s: %w", path, err)
		}
		total += time.Duration(ns)
	}
	if total == 0 {
		return 0, errors.New("no schedstat data for the process")
	}
	return total, nil
}

// readPeakMemory returns the peak resident set size (VmHWM) of pid in bytes.
func readPeakMemory(pid int) (int64, error) {
	value, err := readProcField(fmt.Sprintf("/proc/%d/status", pid), "VmHWM")
	if err != nil {
		return 0, err
	}
	var kib int64
	_, err = fmt.Sscan(value, &kib)
	return kib << 10, err
}

func readCPUModel() string {
	model, err := readProcField("/proc/cpuinfo", "model name")
	if err != nil {
		return runtime.GOARCH
	}
	return model
}

func readProcField(path, name string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(content)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s", path, name)
}

func syncFilesystem(dir string) error {
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer d.Close()
	return unix.Syncfs(int(d.Fd()))
}

// readFiles reads every file in dir on all cores without parsing, which is a lower bound on load time.
func readFiles(dir string) error {
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer d.Close()
	names, err := d.Readdirnames(-1)
	if err != nil {
		return err
	}
	fd := int(d.Fd())
	workerCount := runtime.GOMAXPROCS(0)
	errs := make([]error, workerCount)
	var wg sync.WaitGroup
	for w := range workerCount {
		wg.Go(func() {
			buf := make([]byte, 64<<10)
			for i := w; i < len(names) && errs[w] == nil; i += workerCount {
				if !strings.HasPrefix(names[i], ".") {
					errs[w] = readFileAt(fd, names[i], buf)
				}
			}
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}

func readFileAt(dirFD int, name string, buf []byte) error {
	fd, err := unix.Openat(dirFD, name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	for {
		if n, err := unix.Read(fd, buf); n < len(buf) {
			return err
		}
	}
}
