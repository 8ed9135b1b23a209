package journal

import (
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"taskboard/internal/safefile"
	"taskboard/internal/statedir"
	"taskboard/store/internal/taskfile"
)

// identityFileName stores a history's statedir.Identity. Format version 1 has no such file.
const identityFileName = "home"

// readProjectIdentity returns the identity stored in historyDir, or nil if it is missing or invalid.
func readProjectIdentity(historyDir string) *statedir.Identity {
	var identity statedir.Identity
	raw, err := safefile.ReadFile(historyDir, identityFileName, taskfile.MaxSize)
	if err != nil || json.Unmarshal(raw, &identity, lenientOptions...) != nil || identity.Path == "" {
		return nil
	}
	return &identity
}

// saveIdentity writes the identity file in historyDir if it differs. Errors are ignored: without the file, fewer moves are
// detected.
func saveIdentity(identity statedir.Identity, historyDir string) {
	if stored := readProjectIdentity(historyDir); stored != nil && *stored == identity {
		return
	}
	if raw, err := json.Marshal(identity, lenientOptions...); err == nil {
		_ = writePrivateFile(filepath.Join(historyDir, identityFileName), raw)
	}
}

func writePrivateFile(path string, contents []byte) error {
	f, err := safefile.OpenPrivate(path, os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.Write(contents)
	return err
}
