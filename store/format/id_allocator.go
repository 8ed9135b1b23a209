package format

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// idHeadroom is the number of tasks that an agent with a sequential counter can create before it reaches an id
// allocated by taskboard.
const idHeadroom = 500

// IDDirection is the direction in which taskboard numbers a directory's new tasks.
type IDDirection string

// IDDirection values. The empty string means that no id has been allocated.
const (
	IDsAscending  IDDirection = "up"
	IDsDescending IDDirection = "down"
)

// IDAllocator allocates, for one edit, ids that do not collide with those that agents allocate.
type IDAllocator struct {
	Dir    string
	Format *Format
	Now    time.Time
	// ExpectedCount is the number of tasks that the edit creates. It is used to keep their ids in ascending order.
	ExpectedCount int
	// IsSoleWriter is true if no agent with a sequential counter can be using the directory.
	IsSoleWriter bool
	// Direction is the current numbering direction. AllocateID may change it.
	Direction IDDirection
	// IDs yields each id in the directory, and whether taskboard allocated it.
	IDs iter.Seq2[model.ID, bool]
	// IsTaken reports whether an id belongs to an existing or deleted task, or is referenced as a blocker.
	IsTaken       func(model.ID) bool
	GetNewestTask func() *model.Task

	allocatedIDs map[model.ID]bool
	// randomPrefix and serial form a sequence of ids in formats whose ids are otherwise random.
	randomPrefix string
	serial       int
	// reservedIDs holds the unused ids from the last reserveDescendingIDs call.
	reservedIDs []model.ID
	cachedStats *idStats
}

// AllocateID returns a new id, and a notice for the user that is usually zero.
func (a *IDAllocator) AllocateID() (model.ID, model.Message) {
	id, notice := a.Format.newID(a)
	if a.allocatedIDs == nil {
		a.allocatedIDs = map[model.ID]bool{}
	}
	a.allocatedIDs[id] = true
	return id, notice
}

// HasAllocated reports whether AllocateID has returned id.
func (a *IDAllocator) HasAllocated(id model.ID) bool { return a.allocatedIDs[id] }

func (a *IDAllocator) isAvailable(id model.ID) bool { return !a.allocatedIDs[id] && !a.IsTaken(id) }

// findAvailableID calls generate until it returns an available id.
func (a *IDAllocator) findAvailableID(generate func() string) model.ID {
	for {
		if id := model.ID(generate()); a.isAvailable(id) {
			return id
		}
	}
}

// generateHex returns length hex digits. Within one edit they are a random prefix plus a decimal serial, so that ids
// ascend both lexicographically and in natural order.
func (a *IDAllocator) generateHex(length int) string {
	if a.ExpectedCount <= 1 {
		return generateRandomHex(length)
	}
	digitCount := min(len(strconv.Itoa(a.ExpectedCount)), length-1)
	a.serial++
	if a.randomPrefix == "" || len(strconv.Itoa(a.serial)) > digitCount {
		a.randomPrefix = generateRandomHex(length-digitCount-1) + string(rune('a'+rand.IntN(6)))
		a.serial = 0
	}
	return fmt.Sprintf("%s%0*d", a.randomPrefix, digitCount, a.serial)
}

func generateRandomHex(length int) string { return fmt.Sprintf("%016x", rand.Uint64())[:length] }

// splitNumericSuffix splits id into a prefix and its trailing number.
func splitNumericSuffix(id model.ID) (prefix string, number uint64) {
	prefix = strings.TrimRight(string(id), "0123456789")
	const maxDigits = 18
	if digits := string(id[len(prefix):]); len(digits) <= maxDigits {
		number, _ = strconv.ParseUint(digits, 10, 64)
	}
	return prefix, number
}

// idStats summarizes the numeric suffixes of a directory's ids.
type idStats struct {
	maxNumber, maxExternalNumber uint64
	// hasExternalIDs is true if another program created at least one task.
	hasExternalIDs bool
}

func (a *IDAllocator) computeIDStats() (stats idStats) {
	if a.cachedStats != nil {
		return *a.cachedStats
	}
	a.cachedStats = &stats
	for id, isOwnID := range a.IDs {
		_, number := splitNumericSuffix(id)
		stats.maxNumber = max(stats.maxNumber, number)
		if !isOwnID {
			stats.maxExternalNumber = max(stats.maxExternalNumber, number)
			stats.hasExternalIDs = true
		}
	}
	return stats
}

func (a *IDAllocator) allocateAscendingID(prefix string, maxNumber uint64) model.ID {
	return a.findAvailableID(func() string {
		a.serial++
		return prefix + strconv.FormatUint(maxNumber+uint64(a.serial), 10)
	})
}

// allocateNonCollidingID allocates an id for agents that read the highest id once, at startup, and then increment it,
// overwriting any existing file.
func (a *IDAllocator) allocateNonCollidingID(prefix string) (id model.ID, notice model.Message) {
	stats := a.computeIDStats()
	if !stats.hasExternalIDs && (a.Direction == IDsAscending || a.IsSoleWriter && a.Direction == "") {
		a.Direction = IDsAscending
		return a.allocateAscendingID(prefix, stats.maxNumber), notice
	}
	if len(a.reservedIDs) == 0 {
		a.reservedIDs = a.reserveDescendingIDs(prefix, stats.maxExternalNumber, max(1, a.ExpectedCount-len(a.allocatedIDs)))
	}
	highestID := a.reservedIDs[0]
	lastIndex := len(a.reservedIDs) - 1
	id = a.reservedIDs[lastIndex]
	a.reservedIDs = a.reservedIDs[:lastIndex]
	if a.Direction != IDsDescending {
		a.Direction = IDsDescending
		notice = i18n.WarnDescendingIDs(string(highestID))
	}
	return id, notice
}

// reserveDescendingIDs returns count available ids, highest first. It starts at the first of 999, 9999, ... that is at
// least idHeadroom above maxExternalNumber, and moves to the next bound if less than half of idHeadroom would remain.
func (a *IDAllocator) reserveDescendingIDs(prefix string, maxExternalNumber uint64, count int) []model.ID {
	for upperBound := uint64(999); ; upperBound = upperBound*10 + 9 {
		var ids []model.ID
		for number := upperBound; upperBound >= maxExternalNumber+idHeadroom && number > max(maxExternalNumber+idHeadroom/2, upperBound/10); number-- {
			if id := model.ID(prefix + strconv.FormatUint(number, 10)); a.isAvailable(id) {
				ids = append(ids, id)
			}
			if len(ids) == count {
				return ids
			}
		}
	}
}
