package i18n

import (
	"fmt"
	"time"
)

// Labels of problem kinds. Each English label equals the kind's JSON value.
var (
	ProblemKindOverwritten       = entry{"overwritten", "修改被覆盖"}.withArgs()
	ProblemKindUnreadable        = entry{"unreadable", "无法读取"}.withArgs()
	ProblemKindDuplicateID       = entry{"duplicate-id", "编号重复"}.withArgs()
	ProblemKindCycle             = entry{"cycle", "循环依赖"}.withArgs()
	ProblemKindMissingBlocker    = entry{"missing-blocker", "前置任务缺失"}.withArgs()
	ProblemKindStaleBlocker      = entry{"stale-blocker", "前置任务未清除"}.withArgs()
	ProblemKindOverdue           = entry{"overdue", "已超时"}.withArgs()
	ProblemKindAsymmetricEdge    = entry{"one-sided", "单向依赖"}.withArgs()
	ProblemKindQuestion          = entry{"question", "提问"}.withArgs()
	ProblemKindFailed            = entry{"failed", "已失败"}.withArgs()
	ProblemKindMixedFormats      = entry{"mixed-families", "格式混用"}.withArgs()
	ProblemKindNoActiveTeammates = entry{"nobody-left", "队友都已离开"}.withArgs()
	ProblemKindOwnerGone         = entry{"owner-gone", "负责人已离开"}.withArgs()
	ProblemKindMessageQueued     = entry{"delivery-owed", "消息待发送"}.withArgs()
	ProblemKindMessageUnread     = entry{"not-picked-up", "消息未读"}.withArgs()
	ProblemKindMarkedBlocked     = entry{"marked-blocked", "无故受阻"}.withArgs()
	ProblemKindStalled           = entry{"stalled", "停滞"}.withArgs()
	ProblemKindUnstarted         = entry{"unstarted", "迟迟未开始"}.withArgs()
)

func ProblemCycle(cycle Message) Message {
	return entry{"These tasks form a dependency cycle, so none can start: %s.", "这些任务形成循环依赖，都无法开始：%s。"}.withArgs(cycle)
}

func ProblemSelfCycle(task string) Message {
	return entry{"%s depends on itself (a cycle), so it cannot start.", "%s 依赖自身（循环依赖），无法开始。"}.withArgs(TaskID(task))
}

func ProblemMissingBlocker(task, blocker string) Message {
	return entry{"%s waits for %q, which does not exist.", "%s 的前置任务“%s”不存在。"}.withArgs(TaskID(task), blocker)
}

func ProblemUnsatisfiableBlocker(task, blocker string, status Message) Message {
	return entry{"%s waits for %s, which is %s and will never complete.", "%s 在等待 %s，而后者的状态是%s，不会再完成。"}.withArgs(TaskID(task), TaskID(blocker), status)
}

func ProblemStaleBlockers(task string, blockers List) Message {
	return entry{
		"%s still lists %s, which %s done; agents here wait for an empty list.",
		"%[1]s 仍列着已完成的 %[2]s；这里的智能体要等列表清空才会开始。",
	}.withArgs(TaskID(task), blockers, pluralize(blockers.Len(), "is", "are"))
}

func ProblemAsymmetricEdge(task, dependent string) Message {
	return entry{"%s lists %s as a dependent, but %[2]s does not list it as a blocker.", "%s 把 %s 列为后续任务，但 %[2]s 未将其列为前置任务。"}.withArgs(TaskID(task), TaskID(dependent))
}

func ProblemMissingDependent(task, dependent string) Message {
	return entry{"%s lists the dependent %q, which does not exist.", "%s 的后续任务“%s”不存在。"}.withArgs(TaskID(task), dependent)
}

func ProblemOverdue(task string, elapsed time.Duration, timeout fmt.Stringer) Message {
	return entry{"%s has run for %s, past its timeout of %s.", "%s 已进行 %s，超过了时限 %s。"}.withArgs(TaskID(task), FormatAge(elapsed), timeout)
}

func ProblemStalled(task string, idleDuration time.Duration) Message {
	return entry{"%s is in progress, with no change for %s.", "%s 进行中，但已有 %s没有变动。"}.withArgs(TaskID(task), FormatAge(idleDuration))
}

func ProblemUnstarted(task string, idleDuration time.Duration, owner string) Message {
	return entry{"%s has been ready for %s, but %s has not started it.", "%s 已就绪 %s，但 %s 还没有开始。"}.withArgs(TaskID(task), FormatAge(idleDuration), owner)
}

func ProblemOverwritten(description Message, isRepeated bool) Message {
	message := entry{"An agent overwrote your edit: %s.", "智能体覆盖了你的修改：%s。"}.withArgs(description)
	if !isRepeated {
		return message
	}
	return JoinSentences(message, entry{"This has happened twice. Restart the agent so that it reloads the tasks.", "这已是第二次。请重启智能体，使其重新加载任务。"}.withArgs())
}

func OverwrittenID(task, subject string) Message {
	return entry{"it reused the id %s of your task %q", "它占用了你的任务“%[2]s”的编号 %[1]s"}.withArgs(task, subject)
}

func OverwrittenField(field Message, task string) Message {
	return entry{"the %s of %s was reverted", "%[2]s 的%[1]s被还原"}.withArgs(field, TaskID(task))
}

func OverwrittenStatus(task string, status Message) Message {
	return entry{"%s is no longer %s", "%s 的状态不再是%s"}.withArgs(TaskID(task), status)
}

func OverwrittenOwner(task, owner string) Message {
	return entry{"%s is no longer assigned to %s", "%s 不再指派给 %s"}.withArgs(TaskID(task), owner)
}

func OverwrittenBlockerRemoval(task string, blockers List) Message {
	return entry{"%s waits for %s again", "%s 又在等待 %s"}.withArgs(TaskID(task), blockers)
}

// Labels of repair actions.
var (
	RepairReapplyEdit     = entry{"apply it again", "重新应用"}.withArgs()
	RepairRemoveBlocker   = entry{"remove that blocker", "移除该前置任务"}.withArgs()
	RepairRemoveDependent = entry{"remove that dependent", "移除该后续任务"}.withArgs()
	RepairRelease         = entry{"release it", "释放"}.withArgs()
	RepairAnswer          = entry{"answer it", "答复"}.withArgs()
	RepairConvertFormat   = entry{"convert them", "转换格式"}.withArgs()
	RepairSendMessage     = entry{"send it", "立即发送"}.withArgs()
	RepairResetToPending  = entry{"make it pending", "改为待办"}.withArgs()
	RepairNotifyOwner     = entry{"notify its owner", "通知负责人"}.withArgs()
	RepairRetry           = entry{"retry it", "重试"}.withArgs()
)

func RepairRemoveEdge(task, blocker string) Message {
	return entry{"stop %s waiting for %s", "让 %s 不再等待 %s"}.withArgs(TaskID(task), TaskID(blocker))
}

func RepairAddEdge(task, blocker string) Message {
	return entry{"make %s wait for %s", "让 %s 等待 %s"}.withArgs(TaskID(task), TaskID(blocker))
}

func RepairRemoveStaleBlockers(blockerCount int) Message {
	if blockerCount == 1 {
		return entry{"remove that blocker", "移除该前置任务"}.withArgs()
	}
	return entry{"remove those blockers", "移除这些前置任务"}.withArgs()
}

func ProblemQuestion(asker, task, text string) Message {
	return entry{"%s asks, about %s: %s", "%s 就 %s 提问：%s"}.withArgs(asker, TaskID(task), text)
}

func ProblemFailed(task, reason string) Message {
	if reason == "" {
		return entry{"%s has failed.", "%s 已失败。"}.withArgs(TaskID(task))
	}
	return entry{"%s has failed: %s", "%s 已失败：%s"}.withArgs(TaskID(task), reason)
}

func ProblemMarkedBlocked(task string) Message {
	return entry{`%s has the status "blocked", but no blockers.`, "%s 的状态是“blocked”，但没有前置任务。"}.withArgs(TaskID(task))
}

func ProblemTombstonedBlocker(task, blocker, successor string) Message {
	return entry{"%s waits for %s, which was reassigned and replaced by %s.", "%s 在等待 %s，而后者已改派，新编号为 %s。"}.withArgs(TaskID(task), TaskID(blocker), TaskID(successor))
}

func ProblemMixedFormats(tasks List) Message {
	return entry{
		"taskboard created %s in a different format from the agents' files; agents may crash on reading %s.",
		"taskboard 创建的 %[1]s 与这里的智能体格式不同，可能使它们崩溃。",
	}.withArgs(tasks, pluralize(tasks.Len(), "it", "them"))
}

func ProblemNoActiveTeammates(readyTasks List) Message {
	return entry{
		"%s %s ready, but every teammate has exited; ask the lead to start more.",
		"%[1]s 已就绪，但队友都已退出；请让队长启动新的队友。",
	}.withArgs(readyTasks, pluralize(readyTasks.Len(), "is", "are"))
}

func ProblemOwnerGone(task, owner string) Message {
	return entry{"%s is assigned to %s, who is no longer active.", "%s 的负责人 %s 已离开。"}.withArgs(TaskID(task), owner)
}

func ProblemMessageQueued(recipient string, description Message) Message {
	return entry{"A message to %s is still queued: %s.", "给 %s 的消息仍在排队：%s。"}.withArgs(recipient, description)
}

func ProblemMessageUnread(recipient string, age time.Duration, description Message) Message {
	return entry{"%s has not read a message sent %s ago: %s.", "%s 尚未读取 %s前发送的消息：%s。"}.withArgs(recipient, FormatAge(age), description)
}

func ProblemOwnerNotNotified(task, owner string) Message {
	return entry{"%s is assigned to %s, who was not notified and will not start it.", "%s 已指派给 %s，但对方未收到通知，不会自行开始。"}.withArgs(TaskID(task), owner)
}

// ErrTaskCannotFinish explains why a wait for task is stalled. rootBlocker is the task that causes the stall and may
// equal task; reason describes its state.
func ErrTaskCannotFinish(task, rootBlocker string, reason Message) Message {
	if task == rootBlocker {
		return entry{"%s cannot finish without intervention. %s", "%s 需要人工处理才能完成。%s"}.withArgs(TaskID(task), reason)
	}
	return entry{"%s cannot finish without intervention, because it depends on %s. %s", "%s 依赖 %s，需要人工处理才能完成。%s"}.withArgs(TaskID(task), TaskID(rootBlocker), reason)
}
