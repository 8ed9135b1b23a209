package i18n

// Summaries of applied edits.

var NothingToChange = entry{"nothing to change", "无需修改"}.withArgs()

func OmittedChangeCount(count int) Message {
	return entry{"%d more changes", "另有 %d 项修改"}.withArgs(count)
}

func TasksUnblocked(tasks List) Message {
	return entry{"%s %s ready", "%[1]s 已就绪"}.withArgs(tasks, pluralize(tasks.Len(), "is", "are"))
}

func TaskAdded(tasks List) Message { return entry{"%s added", "已添加 %s"}.withArgs(tasks) }

func TaskCancelled(task string) Message {
	return entry{"%s cancelled", "已取消 %s"}.withArgs(TaskID(task))
}

func TaskConverted(task, newID string) Message {
	return entry{"%s is now %s", "%s 已转换为 %s"}.withArgs(TaskID(task), TaskID(newID))
}

func TaskFailed(task string) Message {
	return entry{"%s failed", "%s 已失败"}.withArgs(TaskID(task))
}

func TaskFailedAndRetried(task string, attempt, maxRetries int) Message {
	return entry{"%s failed, and is pending for retry %d of %d", "%s 失败，等待第 %d 次重试（共 %d 次）"}.withArgs(TaskID(task), attempt, maxRetries)
}

func TasksHeld(tasks List) Message {
	if tasks.Len() == 0 {
		return entry{"nothing is left to hold", "没有可暂缓的任务"}.withArgs()
	}
	return entry{"%s on hold", "已暂缓 %s"}.withArgs(tasks)
}

func TasksResumed(tasks List) Message {
	if tasks.Len() == 0 {
		return entry{"nothing is on hold", "没有暂缓中的任务"}.withArgs()
	}
	return entry{"%s resumed", "%s 已解除暂缓"}.withArgs(tasks)
}

func TaskNotHeld(task string) Message {
	return entry{"%s was not on hold", "%s 并未暂缓"}.withArgs(TaskID(task))
}

func QuestionAsked(task string) Message {
	return entry{"question asked on %s", "已就 %s 提问"}.withArgs(TaskID(task))
}

func QuestionAnswered(task string) Message {
	return entry{"question on %s answered", "已答复 %s 的提问"}.withArgs(TaskID(task))
}

// MessageSent confirms a message to recipient. An empty recipient means the whole team.
func MessageSent(recipient string) Message {
	if recipient == "" {
		return entry{"message sent to the team", "已向团队发送消息"}.withArgs()
	}
	return entry{"message sent to %s", "已向 %s 发送消息"}.withArgs(recipient)
}

func UnreadNote(author, text string) Message {
	return entry{"since the claim, %s wrote: %s", "认领之后，%s 留下了备注：%s"}.withArgs(author, text)
}

func TasksStillBlocked(tasks List, cancelledBlocker string) Message {
	return entry{"%s %s blocked by %s", "%[1]s 仍在等待 %[3]s"}.withArgs(tasks, pluralize(tasks.Len(), "stays", "stay"), TaskID(cancelledBlocker))
}

func WarnBlockerAddedAfterStart(task string, status Message) Message {
	return entry{"%s is already %s, so its new blocker does not stop it", "%s 的状态已是%s，不受新的前置任务影响"}.withArgs(TaskID(task), status)
}

func TaskDeleted(task string) Message {
	return entry{"%s deleted", "已删除 %s"}.withArgs(TaskID(task))
}

func TaskRestored(task string) Message {
	return entry{"%s restored", "已恢复 %s"}.withArgs(TaskID(task))
}

func TaskStarted(task string) Message {
	return entry{"%s started", "%s 已开始"}.withArgs(TaskID(task))
}

func TaskDone(task string) Message { return entry{"%s done", "%s 已完成"}.withArgs(TaskID(task)) }

func TaskReopened(task string) Message {
	return entry{"%s reopened", "已重新打开 %s"}.withArgs(TaskID(task))
}

func TaskResetToPending(task string) Message {
	return entry{"%s back to pending", "%s 已退回待办"}.withArgs(TaskID(task))
}

func TaskReleased(task string) Message {
	return entry{"%s released", "已释放 %s"}.withArgs(TaskID(task))
}

func TaskRetried(task string) Message {
	return entry{"%s released for another try", "已释放 %s，等待重试"}.withArgs(TaskID(task))
}

func TaskAlreadyDone(task string) Message {
	return entry{"%s was already done", "%s 此前已完成"}.withArgs(TaskID(task))
}

func TaskAlreadyInProgress(task string) Message {
	return entry{"%s was already in progress", "%s 已在进行中"}.withArgs(TaskID(task))
}

func TaskAlreadyPending(task string) Message {
	return entry{"%s was already pending", "%s 已是待办"}.withArgs(TaskID(task))
}

func TaskAlreadyReleased(task string) Message {
	return entry{"%s was already pending with no owner", "%s 已是待办，且没有负责人"}.withArgs(TaskID(task))
}

// TaskUpdated lists changes, which use the same messages as history events.
func TaskUpdated(task string, changes ...Message) Message {
	return entry{"%s %s", "%s %s"}.withArgs(TaskID(task), JoinClauses(changes...))
}

func TaskClaimed(task, owner string) Message {
	return entry{"%s claimed by %s", "%s 已由 %s 认领"}.withArgs(TaskID(task), owner)
}

func TaskAssigned(task, owner string) Message {
	if owner == "" {
		return entry{"%s has no owner", "%s 现在没有负责人"}.withArgs(TaskID(task))
	}
	return entry{"%s assigned to %s", "%s 已指派给 %s"}.withArgs(TaskID(task), owner)
}

func OwnerTasksReleased(tasks List, owner string) Message {
	if tasks.Len() == 0 {
		return entry{"%s holds nothing unfinished", "%s 名下没有未完成的任务"}.withArgs(owner)
	}
	return entry{"%s released from %s", "已释放 %[2]s 名下的 %[1]s"}.withArgs(tasks, owner)
}

func TaskBlockersSet(task string, blockers List) Message {
	if blockers.Len() == 0 {
		return entry{"%s waits for nothing", "%s 没有前置任务"}.withArgs(TaskID(task))
	}
	return entry{"%s waits for %s", "%s 等待 %s"}.withArgs(TaskID(task), blockers)
}

func TaskBlockersRemoved(task string, blockers List) Message {
	return entry{"%s no longer waits for %s", "%s 不再等待 %s"}.withArgs(TaskID(task), blockers)
}

func TaskStaleBlockersRemoved(task string, blockers List) Message {
	return entry{"%s no longer lists %s", "%s 不再列出 %s"}.withArgs(TaskID(task), blockers)
}

func TaskDependentRemoved(task, dependent string) Message {
	return entry{"%s no longer names %s", "%s 不再提及 %s"}.withArgs(TaskID(task), TaskID(dependent))
}

func NoteAdded(task string) Message {
	return entry{"note added to %s", "已为 %s 添加备注"}.withArgs(TaskID(task))
}

func EditUndone(edit Message) Message { return entry{`undid "%s"`, "已撤销“%s”"}.withArgs(edit) }

func EditRedone(edit Message) Message { return entry{`redid "%s"`, "已重做“%s”"}.withArgs(edit) }

// Notes about side effects of edits.

func OverdueTaskReclaimed(task, owner string, attempt, maxRetries int) Message {
	ownerLabel := Verbatim(owner)
	if owner == "" {
		ownerLabel = entry{"no owner", "无"}.withArgs()
	}
	return entry{"%s timed out with %s; this is retry %d of %d", "%s 已超时（负责人：%s）；这是第 %d 次重试，共 %d 次"}.withArgs(TaskID(task), ownerLabel, attempt, maxRetries)
}

func DoneBlockerSkipped(blocker string) Message {
	return entry{"%s is already done, so it was not added as a blocker", "%s 已完成，因此没有加为前置任务"}.withArgs(TaskID(blocker))
}

func EdgeNotAdded(cycle Message) Message {
	return entry{"dependency not added: it would create the cycle %s", "未添加该依赖：会形成循环依赖 %s"}.withArgs(cycle)
}

func EdgeNotRestored(task, blocker string) Message {
	return entry{"the dependency of %s on %s was not restored: it would create a cycle", "未恢复 %s 对 %s 的依赖：会形成循环依赖"}.withArgs(TaskID(task), TaskID(blocker))
}

func TasksBlockedAgain(tasks List, blocker string) Message {
	return entry{"%s %s for %s again", "%[1]s 重新等待 %[3]s"}.withArgs(tasks, pluralize(tasks.Len(), "waits", "wait"), TaskID(blocker))
}

func WarnOwnerNotNotified(owner string) Message {
	return entry{"%s was not notified and may still be working on the task", "未能通知 %s，对方可能仍在处理"}.withArgs(owner)
}

func WarnOwnedTasksSkipped(owner string) Message {
	return entry{"idle agents skip assigned tasks; %s starts this one only if it uses claim", "空闲的智能体会跳过已指派的任务；%s 须使用 claim 才会开始"}.withArgs(owner)
}

func TaskRangeAdded(count int, firstID, lastID string) Message {
	return entry{"%d tasks added, from %s to %s", "已添加 %d 个任务：%s 至 %s"}.withArgs(count, TaskID(firstID), TaskID(lastID))
}

var (
	RunStopsCommand    = entry{"the run will stop this task's command", "run 将终止该任务的命令"}.withArgs()
	RunRestartsCommand = entry{"the run will restart this task's command; hold the task to stop it", "run 将重启该任务的命令；如需停止，请暂缓任务"}.withArgs()
)
