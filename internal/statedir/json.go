package statedir

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ReadJSON decodes the file at path. isFound is false if the file is missing or invalid.
func ReadJSON[T any](path string) (value T, isFound bool) {
	raw, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(raw, &value) != nil {
		return *new(T), false
	}
	return value, true
}

// WriteJSON atomically replaces the file at path with value, and creates its directory if necessary.
func WriteJSON[T any](path string, value T) error {
	if path == "" {
		return os.ErrInvalid
	}
	raw, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".tmp")
	if err != nil {
		return err
	}
	_, err = file.Write(raw)
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
