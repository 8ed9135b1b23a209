package i18n

import "strings"

// Task field names, as used in messages.
var (
	FieldSubject       = entry{"subject", "标题"}.withArgs()
	FieldDescription   = entry{"description", "描述"}.withArgs()
	FieldStatus        = entry{"status", "状态"}.withArgs()
	FieldOwner         = entry{"owner", "负责人"}.withArgs()
	FieldBlockers      = entry{"blockers", "前置任务"}.withArgs()
	FieldBlocks        = entry{"blocks", "后续任务"}.withArgs()
	FieldPriority      = entry{"priority", "优先级"}.withArgs()
	FieldTimeout       = entry{"timeout", "时限"}.withArgs()
	FieldRetries       = entry{"retries", "重试次数"}.withArgs()
	FieldAttempts      = entry{"attempts", "已重试次数"}.withArgs()
	FieldActiveForm    = entry{"activeForm", "当前动作"}.withArgs()
	FieldHold          = entry{"hold", "暂缓状态"}.withArgs()
	FieldIDReplacement = entry{"id replacement", "编号替换状态"}.withArgs()
	FieldOtherFields   = entry{"other fields", "其他字段"}.withArgs()
)

// Labels of statuses, note kinds and priorities.
var (
	StatusPending    = entry{"pending", "待办"}.withArgs()
	StatusInProgress = entry{"in_progress", "进行中"}.withArgs()
	StatusCompleted  = entry{"completed", "已完成"}.withArgs()
	StatusBlocked    = entry{"blocked", "受阻"}.withArgs()
	StatusFailed     = entry{"failed", "已失败"}.withArgs()
	StatusCancelled  = entry{"cancelled", "已取消"}.withArgs()

	NoteKindPlain    = entry{"note", "备注"}.withArgs()
	NoteKindQuestion = entry{"question", "提问"}.withArgs()
	NoteKindAnswer   = entry{"answer", "答复"}.withArgs()
	NoteKindResult   = entry{"result", "结果"}.withArgs()
	NoteKindReopened = entry{"reopened", "重新打开"}.withArgs()
	NoteKindFailure  = entry{"failure", "失败原因"}.withArgs()

	PriorityLow    = entry{"low", "低"}.withArgs()
	PriorityNormal = entry{"normal", "普通"}.withArgs()
	PriorityHigh   = entry{"high", "高"}.withArgs()
	PriorityUrgent = entry{"urgent", "紧急"}.withArgs()
)

// Explanations of a task's state and readiness.
var (
	ExplanationDone           = entry{"Done.", "已完成。"}.withArgs()
	ExplanationCancelled      = entry{"Cancelled. Its dependents stay blocked.", "已取消，其后续任务仍然受阻。"}.withArgs()
	ExplanationReady          = entry{"Ready: any idle agent can claim it.", "已就绪：任何空闲的智能体都可以认领。"}.withArgs()
	ExplanationSelfDependency = entry{"Cannot start: it depends on itself.", "无法开始：它依赖自身。"}.withArgs()
	ExplanationMarkedBlocked  = entry{`Cannot start: its status is "blocked", but it has no blockers.`, "无法开始：状态为“blocked”，但没有前置任务。"}.withArgs()
)

func ExplanationUnknownStatus(status string) Message {
	return entry{"Unknown status %q: it cannot start, and its dependents stay blocked.", "未知状态“%s”：任务无法开始，其后续任务仍然受阻。"}.withArgs(status)
}

func ExplanationBlockerUnreadable(blocker string, cause Message) Message {
	return entry{"Cannot start: it waits for %s, and %s.", "无法开始：它在等待 %s，而 %s。"}.withArgs(TaskID(blocker), cause)
}

func ExplanationBlockerMissing(blocker string) Message {
	return entry{"Cannot start: its blocker %q does not exist.", "无法开始：前置任务“%s”不存在。"}.withArgs(blocker)
}

func ExplanationBlockerUnsatisfiable(blocker string, status Message) Message {
	return entry{"Cannot start: it waits for %s, which is %s.", "无法开始：它在等待 %s，而后者的状态是%s。"}.withArgs(TaskID(blocker), status)
}

func ExplanationInCycle(cycle Message) Message {
	return entry{"Cannot start: dependency cycle %s.", "无法开始：存在循环依赖 %s。"}.withArgs(cycle)
}

func ExplanationBlocked(blockers List) Message {
	return entry{"Can start once %s %s done.", "%[1]s 完成后即可开始。"}.withArgs(blockers, pluralize(blockers.Len(), "is", "are"))
}

func ExplanationBlockedTransitively(blockers List, rootBlockers Message) Message {
	return entry{"Can start once %s %s done; first %s.", "%[1]s 完成后即可开始；先要完成 %[3]s。"}.withArgs(blockers, pluralize(blockers.Len(), "is", "are"), rootBlockers)
}

func ExplanationStaleBlockers(staleBlockers List) Message {
	return entry{"Its blockers are done, but agents skip it until you unblock it from %s.", "前置任务已完成，但移除对 %s 的依赖之前，智能体会跳过它。"}.withArgs(staleBlockers)
}

func ExplanationReserved(owner string) Message {
	return entry{"Ready and assigned to %s. Idle agents skip tasks that have an owner.", "已就绪，指派给 %s。空闲的智能体会跳过有负责人的任务。"}.withArgs(owner)
}

// ExplanationInProgress describes an in-progress task. owner may be empty; blockers lists its unfinished blockers.
func ExplanationInProgress(owner string, blockers List) Message {
	statusText := entry{"In progress", "进行中"}.withArgs()
	if owner != "" {
		statusText = entry{"In progress with %s", "%s 正在处理"}.withArgs(owner)
	}
	if blockers.Len() == 0 {
		return AppendFullStop(statusText)
	}
	return entry{"%s, though it still waits for %s.", "%s，但仍在等待 %s。"}.withArgs(statusText, blockers)
}

// FormatCycle joins tasks with arrows. Each task is blocked by the next.
func FormatCycle(tasks ...Message) Message { return entry{" -> ", " -> "}.joinMessages(tasks) }

func CycleOmittedCount(taskCount int) Message {
	return entry{"(%d more)", "（另有 %d 个）"}.withArgs(taskCount)
}

// WithFileName prefixes the error message cause with the file name.
func WithFileName(file string, cause Message) Message {
	return entry{"%s %s", "%s %s"}.withArgs(file, cause)
}

func describeExternalBlocker(key, reason string) Message {
	if reason == "" {
		return entry{"its %q field may list blockers in an unsupported format", "其 %q 字段可能列有前置任务，但格式不受支持"}.withArgs(key)
	}
	return Verbatim(strings.TrimRight(reason, ".。"))
}

func ExplanationExternalBlocker(key, reason string) Message {
	return entry{"Cannot start: %s.", "无法开始：%s。"}.withArgs(describeExternalBlocker(key, reason))
}

func ErrTaskExternallyBlocked(task, key, reason string) Message {
	return entry{"%s is blocked: %s", "%s 受阻：%s"}.withArgs(TaskID(task), describeExternalBlocker(key, reason))
}

func ExplanationHeld(owner string) Message {
	if owner == "" {
		return entry{"On hold: no agent can claim it until it is resumed.", "已暂缓：解除之前，不会有智能体认领。"}.withArgs()
	}
	return entry{"On hold: it will be assigned to %s when resumed.", "已暂缓：解除后将指派给 %s。"}.withArgs(owner)
}

func ExplanationFailed(reason string) Message {
	if reason == "" {
		return entry{"Failed: no agent can claim it until it is retried.", "已失败：重试之前，不会有智能体认领。"}.withArgs()
	}
	return entry{"Failed: %s", "已失败：%s"}.withArgs(reason)
}

func ExplanationTombstone(successor string) Message {
	return AppendFullStop(EventTombstoned(successor))
}

func ExplanationOffered(teammate string) Message {
	return entry{"Offered to %s. Another idle teammate may claim it first.", "已通知 %s 来认领；其他空闲的队友可能抢先。"}.withArgs(teammate)
}

func ExplanationClaimedByOther(owner, intendedOwner string) Message {
	return entry{"In progress with %s, who claimed it before %s.", "%s 抢在 %s 之前认领，正在处理。"}.withArgs(owner, intendedOwner)
}
