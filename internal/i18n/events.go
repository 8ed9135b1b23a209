package i18n

// Descriptions of history events. They omit the task ID.
var (
	EventDeleted   = entry{"deleted", "已删除"}.withArgs()
	EventRewritten = entry{"rewritten", "已重写"}.withArgs()
	EventReleased  = entry{"released", "已释放"}.withArgs()
	EventPending   = entry{"back to pending", "退回待办"}.withArgs()
	EventUnblocked = entry{"unblocked", "已解锁"}.withArgs()
	EventReopened  = entry{"reopened", "重新打开"}.withArgs()
)

func EventAdded(subject string) Message { return entry{"added: %s", "新增：%s"}.withArgs(subject) }

func EventDiscovered(status Message, subject string) Message {
	return entry{"found %s: %s", "发现时为%s：%s"}.withArgs(status, subject)
}

func EventReplaced(subject string) Message {
	return entry{"replaced by a new task: %s", "被新任务取代：%s"}.withArgs(subject)
}

func EventStarted(actor string) Message {
	if actor == "" {
		return entry{"started", "已开始"}.withArgs()
	}
	return entry{"started by %s", "由 %s 开始"}.withArgs(actor)
}

func EventDone(actor string) Message {
	if actor == "" {
		return entry{"done", "已完成"}.withArgs()
	}
	return entry{"done by %s", "由 %s 完成"}.withArgs(actor)
}

func EventStatusChanged(status Message) Message {
	return entry{"marked %s", "状态改为%s"}.withArgs(status)
}

func EventBlockersAdded(blockers List) Message {
	return entry{"waits for %s", "等待 %s"}.withArgs(blockers)
}

func EventBlockersRemoved(blockers List) Message {
	return entry{"no longer waits for %s", "不再等待 %s"}.withArgs(blockers)
}

func EventNoteAdded(kind Message, author, text string) Message {
	return entry{"%s from %s: %s", "%[2]s 的%[1]s：%[3]s"}.withArgs(kind, NoteAuthor(author), text)
}

// NoteAuthor returns the display name of a note's author. The user's notes are stored with the author "user", which
// agents read and which is localized here.
func NoteAuthor(name string) Message {
	if name == "user" {
		return entry{"user", "用户"}.withArgs()
	}
	return Verbatim(name)
}

func EventHoldChanged(isHeld bool) Message {
	if isHeld {
		return entry{"put on hold", "已暂缓"}.withArgs()
	}
	return entry{"resumed", "已解除暂缓"}.withArgs()
}

func EventTombstoned(successor string) Message {
	if successor == "" {
		return entry{"withdrawn", "已撤回"}.withArgs()
	}
	return entry{"handed over, and goes on as %s", "已移交，改用编号 %s 继续"}.withArgs(TaskID(successor))
}

func EventRenamed(subject string) Message {
	return entry{"renamed %q", "标题改为“%s”"}.withArgs(subject)
}

func EventAssigned(owner string) Message {
	if owner == "" {
		return entry{"assigned to no one", "清除负责人"}.withArgs()
	}
	return entry{"assigned to %s", "指派给 %s"}.withArgs(owner)
}

// EventFieldSet describes a field and its new value.
func EventFieldSet(field, value Message) Message {
	return entry{"%s %s", "%s：%s"}.withArgs(field, value)
}

func EventRetry(attempt int) Message { return entry{"retry %d", "第 %d 次重试"}.withArgs(attempt) }

func EventActiveFormChanged(activeForm string) Message {
	return entry{"now: %s", "正在：%s"}.withArgs(activeForm)
}

func EventFieldChanged(field Message) Message {
	return entry{"%s changed", "%s有变动"}.withArgs(field)
}

func EventUnobserved(description Message) Message {
	return entry{"%s (while nobody watched)", "%s（无人查看期间）"}.withArgs(description)
}

func EventByUser(description Message) Message {
	return entry{"%s (you)", "%s（你）"}.withArgs(description)
}
