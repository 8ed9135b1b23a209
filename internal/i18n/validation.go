package i18n

// Validation errors for rejected edits.
var (
	ErrNothingToClaim       = entry{"no task is ready to claim", "没有可认领的任务"}.withArgs()
	ErrClaimNameRequired    = entry{"a claim needs an agent name", "认领时需要提供智能体名称"}.withArgs()
	ErrSubjectRequired      = entry{"a task needs a subject", "任务需要标题"}.withArgs()
	ErrNoteTextRequired     = entry{"the note text is empty", "备注不能为空"}.withArgs()
	ErrMessageIncomplete    = entry{"a message needs a recipient and text", "消息需要收件人和内容"}.withArgs()
	ErrCannotUndoMessage    = entry{"a sent message cannot be recalled", "已发出的消息无法撤回"}.withArgs()
	ErrNegativeRetries      = entry{"retries cannot be negative", "重试次数不能为负"}.withArgs()
	ErrTaskNotInHistory     = entry{"that task is not in the history", "历史记录中没有这个任务"}.withArgs()
	ErrReleaseOwnerRequired = entry{"the owner name is empty; specify whose tasks to release", "负责人名称为空；请指定要释放谁的任务"}.withArgs()
)

func ErrInvalidDuration(input string) Message {
	return entry{"%q is not a duration; use a value such as 90s, 30m or 2h", "“%s”不是有效的时长；请写成 90s、30m 或 2h"}.withArgs(input)
}

func ErrInvalidPriority(input string) Message {
	return entry{"%q is not a priority; use low, normal, high or urgent", "“%s”不是有效的优先级；请使用 low、normal、high 或 urgent"}.withArgs(input)
}

func ErrInvalidStatus(input string) Message {
	return entry{"%q is not a status; use pending, in_progress or completed", "“%s”不是有效的状态；请使用 pending、in_progress 或 completed"}.withArgs(input)
}

func ErrTaskNotFound(id string) Message {
	if id == "" {
		return entry{"the id is empty", "编号为空"}.withArgs()
	}
	return entry{"there is no task %s", "没有任务 %s"}.withArgs(TaskID(id))
}

func ErrSubjectUsedAsID(subject, id string) Message {
	return entry{`"%s" is a subject, not an id; that task's id is %s`, "“%s”是标题而不是编号；该任务的编号是 %s"}.withArgs(subject, id)
}

func ErrAmbiguousID(input string, matches List) Message {
	return entry{"the id %s is ambiguous: it matches %s; use a longer id", "编号 %s 有歧义：可匹配 %s；请给出更完整的编号"}.withArgs(input, matches)
}

func ErrSelfDependency(task string) Message {
	return entry{"%s cannot wait for itself: that would create a cycle", "%s 不能等待自己：会形成循环依赖"}.withArgs(TaskID(task))
}

func ErrDependencyCycle(task, blocker string, cycle Message) Message {
	return entry{"%s cannot wait for %s: that would create the cycle %s", "%s 不能等待 %s：会形成循环依赖 %s"}.withArgs(TaskID(task), TaskID(blocker), cycle)
}

func ErrTaskDeleted(task string) Message {
	return entry{"%s has been deleted", "%s 已被删除"}.withArgs(TaskID(task))
}

func ErrTaskReplaced(task, subject string) Message {
	return entry{"%s is now a different task, %q", "%s 现在是另一个任务“%s”"}.withArgs(TaskID(task), subject)
}

func ErrIDInUse(task, subject string) Message {
	return entry{"the id %s is now used by %q", "编号 %s 已被“%s”占用"}.withArgs(task, subject)
}

func ErrConcurrentFieldEdit(field Message, task string) Message {
	return entry{"the %s of %s changed while you were editing", "在你修改期间，%[2]s 的%[1]s已变化"}.withArgs(field, TaskID(task))
}

// ErrFieldChangedSinceEdit reports that field was modified after an edit. itemCount is the grammatical number of the
// field name, and selects "has" or "have".
func ErrFieldChangedSinceEdit(field Message, itemCount int, task string) Message {
	return entry{"the %s of %s %s changed since", "此后 %[2]s 的%[1]s又有变动"}.withArgs(field, TaskID(task), pluralize(itemCount, "has", "have"))
}

func ErrCannotClaim(cause error, reason Message) Message {
	return entry{"%s: %s", "%s：%s"}.withArgs(cause, reason)
}

// TaskStatusAndOwner describes the status of task, and its owner unless owner is empty.
func TaskStatusAndOwner(task string, status Message, owner string) Message {
	if owner == "" {
		return entry{"%s is %s", "%s 的状态是%s"}.withArgs(TaskID(task), status)
	}
	return entry{"%s is %s and owned by %s", "%s 的状态是%s，负责人是 %s"}.withArgs(TaskID(task), status, owner)
}

func ErrTaskNoLongerInProgress(task string) Message {
	return entry{"%s is no longer running", "%s 已不在进行中"}.withArgs(TaskID(task))
}

func ErrTaskMarkedBlocked(task string) Message {
	return entry{"%s is marked blocked", "%s 的状态是受阻"}.withArgs(TaskID(task))
}

func ErrDependencyNotFound(task, blocker string) Message {
	return entry{"%s does not wait for %s", "%s 并未等待 %s"}.withArgs(TaskID(task), TaskID(blocker))
}

func ErrOwnerMismatch(task, owner, actor string) Message {
	return entry{"%s is owned by %s, not by %s", "%s 的负责人是 %s，不是 %s"}.withArgs(TaskID(task), owner, actor)
}

func ErrReopenRequired(task string, status Message) Message {
	return entry{"%s is %s; reopen it first", "%s 的状态是%s；请先重新打开"}.withArgs(TaskID(task), status)
}

func ErrBlockerDeleted(task, blocker string) Message {
	return entry{"%s cannot wait for %s, which no longer exists", "%s 不能等待 %s：后者已不存在"}.withArgs(TaskID(task), TaskID(blocker))
}

func ErrBlockerCompleted(task, blocker string) Message {
	return entry{"%s cannot wait for %s, which has since been completed", "%s 不能等待 %s：后者此后已完成"}.withArgs(TaskID(task), TaskID(blocker))
}

func ErrTaskHasNewDependents(dependents List, task string) Message {
	return entry{"%s now %s for %s", "%[1]s 现在正等待 %[3]s"}.withArgs(dependents, pluralize(dependents.Len(), "waits", "wait"), TaskID(task))
}

func ErrTaskHeld(task string) Message {
	return entry{"%s is on hold", "%s 已暂缓"}.withArgs(TaskID(task))
}

func ErrCannotHold(task string, status Message) Message {
	return entry{"%s is %s, so it cannot be put on hold", "%s 的状态是%s，无法暂缓"}.withArgs(TaskID(task), status)
}

func ErrCannotCancelCompleted(task string) Message {
	return entry{"%s is completed; reopen it first to cancel it", "%s 已完成；如需取消，请先重新打开"}.withArgs(TaskID(task))
}

func ErrBlockersMustCompleteFirst(task string, blockers List) Message {
	return entry{"%s waits for %s, and this format requires blockers to be completed first", "%s 在等待 %s，而此格式要求先完成前置任务"}.withArgs(TaskID(task), blockers)
}

func ErrQuestionOnFinishedTask(task string, status Message) Message {
	return entry{"%s is %s, so a question on it would not be seen", "%s 的状态是%s，就它提问不会有人看到"}.withArgs(TaskID(task), status)
}

func ErrNoOpenQuestion(task string) Message {
	return entry{"%s has no open question", "%s 没有待答复的提问"}.withArgs(TaskID(task))
}

func ErrReservedOwnerName(name string) Message {
	return entry{"the name %q is reserved for tasks that agents must skip; use another name", "“%s”是保留名称，用于标记智能体应跳过的任务；请换一个名称"}.withArgs(name)
}

func ErrDuplicateTaskKey(key string) Message {
	return entry{"two tasks have the key %q", "有两个任务的 key 都是“%s”"}.withArgs(key)
}

func ErrTaskKeyCycle(keys List) Message {
	keys.HasTaskIDs = false
	return entry{"%s would create a dependency cycle", "%s 会形成循环依赖"}.withArgs(keys)
}

func ErrQuestionAlreadyOpen(task, asker, question string) Message {
	return entry{"%s has an open question from %s; wait for its answer first: %s", "%s 上 %s 的提问尚未答复，请等答复后再问：%s"}.withArgs(TaskID(task), asker, question)
}
