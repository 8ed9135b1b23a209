package git

import (
	"os"
	"path/filepath"
	"strings"
)

// TopLevelPrefix starts a path that is relative to the checkout root, as in a git pathspec.
const TopLevelPrefix = ":/"

// ExpandTopLevel replaces a leading TopLevelPrefix in path with the root of the working directory's checkout. Outside a
// checkout, the result is relative to the working directory.
func ExpandTopLevel(path string) string {
	relativePath, hasPrefix := strings.CutPrefix(path, TopLevelPrefix)
	if !hasPrefix {
		return path
	}
	workingDir, _ := os.Getwd()
	checkout, _ := FindCheckout(workingDir)
	return filepath.Join(checkout.Root, ".", relativePath)
}
