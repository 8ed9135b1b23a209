package i18n

// DiagramCriticalPath annotates a row on the critical path.
var DiagramCriticalPath = entry{"critical", "关键路径"}.withArgs()

// DiagramUndrawnBlockers lists the blockers whose edges are not drawn.
func DiagramUndrawnBlockers(ids []string) Message {
	return entry{"also after %s", "还需等待 %s"}.withArgs(verbatimItems(ids))
}

// DiagramMissingBlocker labels a blocker ID that matches no task.
func DiagramMissingBlocker(id string) Message {
	return entry{"%s (missing)", "%s（不存在）"}.withArgs(id)
}
