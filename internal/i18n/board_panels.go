package i18n

// Labels of the board's panels.
var (
	ColumnFailed  = entry{"Failed", "失败"}.withArgs()
	PaneOutput    = entry{"Output", "输出"}.withArgs()
	KeyPanelTitle = entry{"Keys in this view", "当前视图的按键"}.withArgs()
	HintDiff      = entry{"diff", "差异"}.withArgs()
	HintAllKeys   = entry{"all keys", "全部按键"}.withArgs()
)

// PaneJobStage names the job that works on the selected task, and its stage.
func PaneJobStage(job string, stage Message) Message {
	return entry{"%s: %s", "%s：%s"}.withArgs(job, stage)
}

// PaneVerificationPassed reports that a job's work has passed the verify command.
func PaneVerificationPassed(command string) Message {
	return entry{"passed `%s`", "已通过 `%s`"}.withArgs(command)
}

// EventWithOutcome appends a task's result or failure reason to the description of its status change.
func EventWithOutcome(statusChange Message, outcome string) Message {
	return entry{"%s: %s", "%s：%s"}.withArgs(statusChange, outcome)
}
