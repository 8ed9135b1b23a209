package i18n

// Messages about nested tasks, and about groups: parents that have no description.
var (
	DetailsParents       = entry{"Part of", "所属任务"}.withArgs()
	ExplanationGroupDone = entry{"Done with its subtasks. It only groups them, so it needs no agent.", "已随子任务完成。它只用于分组，无需智能体处理。"}.withArgs()
	// GroupCompleted describes a completed group in the output of run and in the report.
	GroupCompleted = entry{"done with its subtasks, no agent ran", "随子任务完成，未运行智能体"}.withArgs()
)

// ExplanationGroupPending is the state of a group that waits for unmetBlockers.
func ExplanationGroupPending(unmetBlockers List) Message {
	return entry{
		"Completes with %s. It only groups its subtasks, so it goes to no agent.",
		"随 %s 一同完成。它只用于分组，不会交给智能体。",
	}.withArgs(unmetBlockers)
}

// ImportedGroups tells the user that the tasks in groupIDs are groups.
func ImportedGroups(groupIDs List) Message {
	return entry{
		"%s: a parent with no description completes with its subtasks and goes to no agent; to have it run, describe it in the file and import again",
		"%s：没有描述的父任务随子任务一同完成，不会交给智能体；如需运行，请在文件中为它添加描述后重新导入",
	}.withArgs(groupIDs)
}
