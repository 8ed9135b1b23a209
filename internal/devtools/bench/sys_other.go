//go:build !linux

package main

import (
	"errors"
	"runtime"
	"time"
)

func readCPUTime(int) (time.Duration, error) { return 0, errors.ErrUnsupported }
func readPeakMemory(int) (int64, error)      { return 0, errors.ErrUnsupported }
func readCPUModel() string                   { return runtime.GOARCH }
func syncFilesystem(string) error            { return errors.ErrUnsupported }
func readFiles(string) error                 { return errors.ErrUnsupported }
