//go:build !linux && !darwin

package safefile

import (
	"errors"
	"os"
)

func syncWithBarrier(f *os.File) error { return f.Sync() }

func exchangeFiles(_, _ string) error { return errors.ErrUnsupported }

func renameExclusive(_, _ string) error { return errors.ErrUnsupported }
