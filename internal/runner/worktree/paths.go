package worktree

import (
	"context"
	"strings"

	"taskboard/internal/git"
)

// pathSet holds slash-separated paths relative to the worktree root. A directory matches all paths below it.
type pathSet map[string]bool

func (s pathSet) add(paths ...string) pathSet {
	if s == nil {
		s = pathSet{}
	}
	for _, path := range paths {
		s[strings.TrimSuffix(path, "/")] = true
	}
	return s
}

func (s pathSet) contains(path string) bool {
	for path = strings.TrimSuffix(path, "/"); path != ""; path = path[:max(0, strings.LastIndexByte(path, '/'))] {
		if s[path] {
			return true
		}
	}
	return false
}

// statusEntry is one line of git status. The path of an ignored directory or a nested repository ends with a slash.
type statusEntry struct {
	path                           string
	isIgnored, isUntracked         bool
	isUnmerged, isChangedSubmodule bool
	// matchesIndex is true if the path has only staged changes.
	matchesIndex bool
}

func readStatus(ctx context.Context, client git.Client, flags ...string) (entries []statusEntry, err error) {
	output, err := client.Run(ctx, append([]string{"--no-optional-locks", "status", "--porcelain=v2", "-z", "--no-renames"}, flags...)...)
	fieldCountByKind := map[byte]int{'1': 9, 'u': 11, '?': 2, '!': 2}
	for _, line := range splitNUL(output) {
		kind := line[0]
		if fields := strings.SplitN(line, " ", fieldCountByKind[kind]); len(fields) > 1 {
			entries = append(entries, statusEntry{
				path:               fields[len(fields)-1],
				isIgnored:          kind == '!',
				isUntracked:        kind == '?',
				isUnmerged:         kind == 'u',
				isChangedSubmodule: kind == '1' && fields[2][0] == 'S',
				matchesIndex:       kind == '1' && fields[1][1] == '.',
			})
		}
	}
	return entries, err
}

const gitlinkMode = "160000"

// treeChange is one line of a raw diff.
type treeChange struct {
	path                           string
	oldMode, newMode, oldID, newID string
}

func (c treeChange) isAdded() bool { return c.oldMode == "000000" }

func listTreeChanges(ctx context.Context, client git.Client, oldTree, newTree string) (changes []treeChange, err error) {
	output, err := client.Run(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", oldTree, newTree)
	for fields := splitNUL(output); len(fields) >= 2; fields = fields[2:] {
		parts := strings.Fields(fields[0][1:])
		changes = append(changes, treeChange{path: fields[1], oldMode: parts[0], newMode: parts[1], oldID: parts[2], newID: parts[3]})
	}
	return changes, err
}
