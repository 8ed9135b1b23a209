package setup

import (
	"io/fs"
	"os"
)

// copyOwnership is a no-op on Windows, where a new file inherits its directory's ACL.
func copyOwnership(*os.Root, string, fs.FileInfo) {}
