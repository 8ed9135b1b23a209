package safefile

import (
	"cmp"
	"os"
)

// WriteTransient atomically replaces the private file path with contents, through the temporary file tempPath. The
// contents may be lost in a crash of the machine. It exchanges the two files where it can, because ext4 starts to write
// a file to disk when it is renamed over another, which takes about 0.5 ms.
func WriteTransient(path, tempPath string, contents []byte) error {
	file, err := OpenPrivate(tempPath, os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = file.Write(contents)
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	if exchangeFiles(tempPath, path) == nil {
		return RemoveIfExists(tempPath)
	}
	return RenameOver(tempPath, path)
}
