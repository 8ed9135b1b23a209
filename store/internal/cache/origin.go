package cache

import (
	"path/filepath"

	"taskboard/internal/mdplan"
	"taskboard/internal/safefile"
	"taskboard/model"
)

// RevisionDirName is the subdirectory of the task directory that holds the imported revisions of plan files. Each has
// a file named by its ID, and one with ContextSuffix if it has a context.
const (
	RevisionDirName = ".taskboard-plans"
	ContextSuffix   = ".md"
)

// maxGroupDepth bounds the recursion through groups that block each other, which may form a cycle.
const maxGroupDepth = 64

// originState holds the cached contexts and derived group statuses of imported tasks.
type originState struct {
	// contextByRevision never needs invalidation, because a revision is immutable.
	contextByRevision map[model.RevisionID]string
	// isCompletedByGroup holds each group that is pending in its file, and whether it was last reported as completed.
	isCompletedByGroup map[model.ID]bool
}

// overlayOrigin returns t with its PlanContext set. It marks a group as completed if all its blockers are, because an
// agent that completes the last blocker by writing its task file does not update the group.
func (c *Cache) overlayOrigin(t *model.Task) *model.Task {
	if t.Origin.Revision == "" {
		return t
	}
	// t is the copy that Sidecar.Overlay made to add the Origin.
	t.PlanContext = c.loadContext(t.Origin.Revision)
	if isPendingGroup(t) {
		if c.origins.isCompletedByGroup == nil {
			c.origins.isCompletedByGroup = map[model.ID]bool{}
		}
		isCompleted := c.areBlockersCompleted(t, 0)
		c.origins.isCompletedByGroup[t.ID] = isCompleted
		if isCompleted {
			t.Status = model.Completed
		}
	}
	return t
}

func isPendingGroup(t *model.Task) bool {
	return t.IsGroup() && t.Status.Public() == model.Pending && !t.HasSentinelOwner
}

func (c *Cache) areBlockersCompleted(group *model.Task, depth int) bool {
	for _, id := range group.BlockedBy {
		blocker := c.lookupWithMetadata(id)
		if blocker == nil || blocker.Status != model.Completed && (!isPendingGroup(blocker) || depth == maxGroupDepth || !c.areBlockersCompleted(blocker, depth+1)) {
			return false
		}
	}
	return true
}

func (c *Cache) lookupWithMetadata(id model.ID) *model.Task {
	if f := c.fileByID[id]; f != nil {
		return c.sidecar.Overlay(c.resolveStatusName(f).ParsedFile, c.lookupStoredTask)
	}
	return nil
}

// listChangedGroups returns the groups whose derived status differs from the one last reported, now that the tasks in
// changedIDs have changed.
func (c *Cache) listChangedGroups(changedIDs []model.ID) (groupIDs []model.ID) {
	if len(changedIDs) == 0 {
		return nil
	}
	for id, wasCompleted := range c.origins.isCompletedByGroup {
		group := c.lookupWithMetadata(id)
		if group == nil || !isPendingGroup(group) {
			delete(c.origins.isCompletedByGroup, id)
		} else if c.areBlockersCompleted(group, 0) != wasCompleted {
			groupIDs = append(groupIDs, id)
		}
	}
	return groupIDs
}

func (c *Cache) loadContext(revision model.RevisionID) string {
	context, isLoaded := c.origins.contextByRevision[revision]
	if isLoaded || !revision.IsValid() {
		return context
	}
	raw, _ := safefile.ReadFile(filepath.Join(c.dir, RevisionDirName), string(revision)+ContextSuffix, mdplan.MaxSize)
	if c.origins.contextByRevision == nil {
		c.origins.contextByRevision = map[model.RevisionID]string{}
	}
	c.origins.contextByRevision[revision] = string(raw)
	return c.origins.contextByRevision[revision]
}
