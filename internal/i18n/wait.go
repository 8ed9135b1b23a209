package i18n

func ErrAwaitedTaskBlockerCancelled(id, blockerID string) Message {
	return entry{
		"%s cannot start, because its blocker %s is cancelled; reopen the blocker or remove the dependency",
		"%s 无法开始，因为其前置任务 %s 已取消；请重新打开前置任务，或移除该依赖",
	}.withArgs(TaskID(id), TaskID(blockerID))
}
