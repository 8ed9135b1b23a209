package safefile

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// Dir is an open directory.
type Dir struct{ file *os.File }

func OpenDir(path string) (*Dir, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	return &Dir{f}, nil
}

func (d *Dir) Stat(name string) (FileStat, error) {
	info, err := os.Lstat(filepath.Join(d.file.Name(), name))
	if err != nil {
		return FileStat{}, WrapReadError(err)
	}
	modTime := info.ModTime().UnixNano()
	changeTime := modTime
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		changeTime = max(changeTime, data.CreationTime.Nanoseconds()) // a copied file keeps the original's mtime
	}
	return FileStat{Size: info.Size(), ModTime: modTime, ChangeTime: changeTime, Mode: info.Mode()}, nil
}

// Read reads the file called name into buffer. The FileStat is valid even if there is an error.
func (d *Dir) Read(name string, buffer []byte, maxSize int64) ([]byte, FileStat, error) {
	s, err := d.Stat(name)
	if err == nil {
		err = s.checkReadable(maxSize)
	}
	if err != nil {
		return buffer, s, err
	}
	f, err := Open(filepath.Join(d.file.Name(), name))
	if err != nil {
		return buffer, s, WrapReadError(err)
	}
	defer f.Close()
	contents := bytes.NewBuffer(buffer[:0])
	if _, err := contents.ReadFrom(io.LimitReader(f, maxSize+1)); err != nil {
		return buffer, s, WrapReadError(err)
	}
	return contents.Bytes(), s, nil
}
