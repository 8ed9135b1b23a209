package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

type status string

const (
	pending    status = "pending"
	inProgress status = "in_progress"
	completed  status = "completed"
)

type task struct {
	id                          int
	subject, description, owner string
	status                      status
	// blockers holds every blocker ID, and unfinishedBlockers the subset that is not completed.
	blockers, unfinishedBlockers, dependents []int
}

// A plan holds the task with ID i+1 at index i. Blockers have lower IDs, so the graph is acyclic. Task 1 is the probe:
// it is first in the In Progress column, so a change to its subject is always visible.
type plan []task

// maxDependents keeps the file of a task that blocks all others below the file size limit.
const maxDependents = 10_000

// planShape defines the dependency structure and content of a generated plan.
type planShape struct {
	name string
	// populateTask sets the status and blockers of t, given the tasks with lower IDs.
	populateTask func(r *rand.Rand, t *task, previousTasks plan)
}

const (
	minSize = 20
	probeID = 1
	// Tasks 2 to lastFixedID are first in the Pending column, where j and k move the selection between them.
	lastFixedID = 3
	// probeSubjectFormat has a fixed width, so that no sequence number is a prefix of another.
	probeSubjectFormat = "Probe %06d"
)

var (
	mixedShape  = planShape{name: "mixed plan", populateTask: populateMixedTask}
	chainShape  = planShape{name: "one long chain", populateTask: func(_ *rand.Rand, t *task, _ plan) { t.blockers = []int{t.id - 1} }}
	fanOutShape = planShape{name: "one task blocking all", populateTask: func(_ *rand.Rand, t *task, _ plan) { t.blockers = []int{1} }}

	chineseShape = planShape{name: "long Chinese descriptions", populateTask: func(r *rand.Rand, t *task, previousTasks plan) {
		populateMixedTask(r, t, previousTasks)
		var text strings.Builder
		for range 60 {
			text.WriteString(pickRandom(r, chineseSentences))
		}
		t.description = text.String()
	}}

	// problemShape has long descriptions for the details view to scroll, and missing blockers for the problems view to
	// list.
	problemShape = planShape{name: "mixed plan with problems", populateTask: func(r *rand.Rand, t *task, previousTasks plan) {
		populateMixedTask(r, t, previousTasks)
		if t.id <= lastFixedID {
			for step := range 100 {
				t.description += fmt.Sprintf("\n\nStep %d: %s the %s.", step+1, pickRandom(r, verbs), pickRandom(r, nouns))
			}
		} else if t.status == pending && t.id%10 == 0 {
			t.unfinishedBlockers = []int{1_000_000_000 + t.id} // nonexistent task ID
		}
	}}
)

var (
	verbs  = []string{"Build", "Test", "Document", "Refactor", "Review", "Migrate", "Profile", "Deploy"}
	nouns  = []string{"checkout endpoint", "login form", "search index", "webhook queue", "rate limiter", "invoice export", "session store", "audit trail", "image resizer", "price rules"}
	owners = []string{"backend", "frontend", "data", "infra", "auth", "dana"}

	chineseSentences = []string{
		"实现用户登录接口，并校验令牌的有效期。", "接入支付网关，失败时按指数退避重试。", "为订单表增加索引，避免全表扫描。",
		"补充单元测试，覆盖所有边界情况。\n", "迁移旧数据之前，先完整备份数据库。", "记录每次请求的耗时，便于排查问题。\n",
	}
)

func pickRandom[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

func generatePlan(s planShape, size int, seed uint64) plan {
	r := rand.New(rand.NewPCG(seed, 0))
	p := make(plan, size)
	p[0] = task{id: probeID, subject: fmt.Sprintf(probeSubjectFormat, 0), description: "Shows when a write arrives.", status: inProgress, owner: owners[0]}
	for i := 1; i < size; i++ {
		t := &p[i]
		t.id = i + 1
		t.status = pending
		t.subject = fmt.Sprintf("%s %s %d", pickRandom(r, verbs), pickRandom(r, nouns), t.id)
		t.description = t.subject + ". Keep the public interface as it is, cover the failure paths with tests, and note anything left over."
		s.populateTask(r, t, p[:i])
		for _, id := range t.blockers {
			blocker := &p[id-1]
			if len(blocker.dependents) < maxDependents {
				blocker.dependents = append(blocker.dependents, t.id)
			}
			if blocker.status != completed {
				t.unfinishedBlockers = append(t.unfinishedBlockers, id)
			}
		}
	}
	return p
}

// populateMixedTask makes 35% of tasks completed and 5% in progress. Each task gets 0 to 3 blockers among the previous
// 40.
func populateMixedTask(r *rand.Rand, t *task, previousTasks plan) {
	if t.id <= lastFixedID {
		return
	}
	switch percent := r.IntN(100); {
	case percent < 35:
		t.status = completed
	case percent < 40:
		t.status = inProgress
	}
	if t.status != pending || r.IntN(10) == 0 {
		t.owner = pickRandom(r, owners)
	}
	var candidates []int
	for _, previous := range previousTasks[max(0, len(previousTasks)-40):] {
		// A started or completed task can have only completed blockers.
		if t.status == pending || previous.status == completed {
			candidates = append(candidates, previous.id)
		}
	}
	for n := r.IntN(4); n > 0 && len(candidates) > 0; n-- {
		index := r.IntN(len(candidates))
		t.blockers = append(t.blockers, candidates[index])
		candidates = slices.Delete(candidates, index, index+1)
	}
	slices.Sort(t.blockers)
}

// reviseDescription sets a description suffix that is unique to revision.
func (t *task) reviseDescription(revision int) {
	const separator = " Revision "
	base, _, _ := strings.Cut(t.description, separator)
	t.description = fmt.Sprint(base, separator, revision)
}

// simulateAgentEdit revises the description, then releases the task if it is in progress or claims it if it is ready.
func (t *task) simulateAgentEdit(revision int) {
	t.reviseDescription(revision)
	switch {
	case t.status == inProgress:
		t.status = pending
		t.owner = ""
	case t.status == pending && len(t.unfinishedBlockers) == 0:
		t.status = inProgress
		t.owner = owners[revision%len(owners)]
	}
}
