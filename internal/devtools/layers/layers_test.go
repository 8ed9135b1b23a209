// Package layers tests which package may import which.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const moduleRoot = "../../.."

// importRule restricts the module-internal imports of the non-test files in one directory tree.
type importRule struct {
	tree string
	// allowed, if not nil, lists the only other trees that tree may import. denied lists trees that it may not.
	allowed, denied []string
}

var importRules = []importRule{
	{tree: "model", allowed: []string{"internal/i18n"}},
	{tree: "store", denied: []string{"ui", "internal/cli", "internal/mcp", "internal/runner"}},
	{tree: "internal/agent", denied: []string{"ui", "internal/cli", "internal/mcp", "internal/runner"}},
	{tree: "ui/canvas", allowed: []string{"internal/i18n", "internal/text"}},
	{tree: "ui", denied: []string{"internal/cli", "internal/mcp"}},
	{tree: "internal/mcp", denied: []string{"ui", "internal/cli"}},
	{tree: "internal/runner", denied: []string{"ui", "internal/cli"}},
}

func isInTree(pkg, tree string) bool { return pkg == tree || strings.HasPrefix(pkg, tree+"/") }

func isInAnyTree(pkg string, trees []string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return isInTree(pkg, tree) })
}

func isImportAllowed(pkg, importPath string) bool {
	imported, isInternal := strings.CutPrefix(importPath, "taskboard/")
	if !isInternal {
		isPure := isInTree(pkg, "model") && pkg != "model/internal/modeltest"
		return !isPure || importPath == "github.com/charlievieth/strcase" || !strings.Contains(importPath, ".") && !slices.Contains([]string{"os", "io/fs", "os/exec", "net"}, importPath)
	}
	if imported == "internal/agent/inbox" && !isInTree(pkg, "store") {
		return false // other packages use agent.Transport
	}
	return !slices.ContainsFunc(importRules, func(rule importRule) bool {
		applies := isInTree(pkg, rule.tree) && !isInTree(imported, rule.tree)
		return applies && (rule.allowed != nil && !isInAnyTree(imported, rule.allowed) || isInAnyTree(imported, rule.denied))
	})
}

func TestImportsFollowRules(t *testing.T) {
	importCount := 0
	err := fs.WalkDir(os.DirFS(moduleRoot), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || name[0] == '.' {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join(moduleRoot, name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			importCount++
			if !isImportAllowed(path.Dir(name), strings.Trim(spec.Path.Value, `"`)) {
				t.Errorf("%s must not import %s", name, spec.Path.Value)
			}
		}
		return nil
	})
	if err != nil || importCount == 0 {
		t.Fatalf("checked %d imports: %v", importCount, err)
	}
}
