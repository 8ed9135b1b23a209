package i18n

// DemoCommandHelp is the help text of the demo command.
var DemoCommandHelp = CommandHelp{
	Short: entry{
		"Watch scripted agents work on a sample plan",
		"观看模拟智能体执行示例计划",
	}.withArgs(),
	Long: entry{
		`Open the board on a temporary git repository, where scripted agents work for about a minute.
One waits for permission and follows a note. Then a run verifies each task's work and merges
it after review. The demo presses the keys until you press one.

It needs git, but no coding agent and no network. The repository is removed afterwards.`,
		`在临时 git 仓库上打开看板，由模拟智能体工作约一分钟：先是等待授权、按备注调整做法，
再由 run 验证每个任务的改动，经审阅后合并。演示会自动按键，按任意键即可接管。

只需要 git，无需安装编程智能体，也无需联网。结束后临时仓库会被删除。`,
	}.withArgs(),
}

// DemoTitle is displayed instead of the directory name.
var DemoTitle = entry{"shop", "商城"}.withArgs()

// DemoTask is the text of a task of the demo's plan.
type DemoTask struct{ Subject, Description, Result Message }

func newDemoTask(subject, description, result entry) DemoTask {
	return DemoTask{subject.withArgs(), description.withArgs(), result.withArgs()}
}

// ListDemoTasks returns the tasks of the demo's plan, in id order.
func ListDemoTasks() []DemoTask {
	return []DemoTask{
		newDemoTask(
			entry{"Design the schema", "设计数据表"},
			entry{"Tables for products, carts and orders.", "商品、购物车和订单三张表。"},
			entry{"The tables are in `db/schema.sql`.", "表结构见 `db/schema.sql`。"}),
		newDemoTask(
			entry{"Write the API contract", "编写接口文档"},
			entry{"One OpenAPI file for the server and the pages.", "前后端共用一份 OpenAPI 定义。"},
			entry{"The routes are in `openapi.yaml`.", "接口定义见 `openapi.yaml`。"}),
		newDemoTask(
			entry{"Compute cart totals", "计算购物车总价"},
			entry{"Add up the items, tax and shipping.", "合计商品金额、税费和运费。"},
			entry{"`computeTotal` is in `src/cart.js`.", "`computeTotal` 位于 `src/cart.js`。"}),
		newDemoTask(
			entry{"Build the catalog API", "开发商品接口"},
			entry{"List, filter and page through products.", "支持商品列表、筛选和分页。"},
			entry{"`GET /products` filters and pages.", "`GET /products` 已支持筛选和分页。"}),
		newDemoTask(
			entry{"Connect payments", "接入支付网关"},
			entry{"Charge the cart's total through the gateway.", "通过支付网关按购物车总价扣款。"},
			entry{"`chargeCart` reads its key from `GATEWAY_KEY`.", "`chargeCart` 从 `GATEWAY_KEY` 读取密钥。"}),
		newDemoTask(
			entry{"Build the cart page", "开发购物车页面"},
			entry{"Show the items and the total.", "显示商品明细和总价。"},
			entry{"The page lists the items and the total.", "页面已显示商品明细和总价。"}),
		newDemoTask(
			entry{"Test the checkout", "测试下单流程"},
			entry{"Place an order from the cart page.", "从购物车页面完整地下一单。"},
			entry{"An order goes through. Nothing had to change.", "下单成功，无需修改。"}),
	}
}

// The to-do items of the scripted agents.
var (
	DemoStepRead      = entry{"Read the existing code", "阅读现有代码"}.withArgs()
	DemoStepImplement = entry{"Write the code", "编写代码"}.withArgs()
	DemoStepInstall   = entry{"Install the test runner", "安装测试工具"}.withArgs()
	DemoStepFloats    = entry{"Sum prices as floats", "用浮点数累加价格"}.withArgs()
	DemoStepTest      = entry{"Run the tests", "运行测试"}.withArgs()
)

// DemoStepFollowNote is the to-do item that a scripted agent makes of a note with text.
func DemoStepFollowNote(text string) Message {
	return entry{"Rework: %s", "返工：%s"}.withArgs(text)
}

// DemoNote is the note that the demo adds if the user adds none.
var DemoNote = entry{"Use integer cents", "金额用整数，单位为分"}.withArgs()

// DemoSecretFound is the output of the demo's verify command after the location of a key.
var DemoSecretFound = entry{"secret key in source code", "源代码中含有密钥"}.withArgs()

// Captions displayed during the demo.
var (
	DemoAgentsStarted  = entry{"Two agents share a plan. Hooks report each tool call", "两个智能体共用一份计划，钩子上报每次工具调用"}.withArgs()
	DemoGraphShown     = entry{"v switches between the board and the dependency graph", "按 v 在看板和依赖图之间切换"}.withArgs()
	DemoRunStarted     = entry{"taskboard run does the rest, one git worktree per task", "其余任务交给 taskboard run，每个任务一个 git 工作树"}.withArgs()
	DemoWaitingForUser = entry{"No task can start. Select one to see why", "没有任务可以开始。选中一个即可查看原因"}.withArgs()
	DemoTaskAssigned   = entry{"An agent works on the task that you gave it", "智能体正在处理你交给它的任务"}.withArgs()
	DemoFinished       = entry{"All done and merged. n adds a task, q quits", "全部完成并已合并。按 n 新建任务，按 q 退出"}.withArgs()
)

// DemoPermissionRequested is the caption shown while agent has a permission prompt open.
func DemoPermissionRequested(agent string) Message {
	return entry{"%s waits for permission in its own terminal", "%s 正在自己的终端里等待授权"}.withArgs(agent)
}

// DemoNoteNeeded is the caption that asks the user to add a note to the task id, which agent works on.
func DemoNoteNeeded(agent, id string) Message {
	return entry{"%s sums prices as floats. Select %s: m adds a note", "%s 用浮点数算金额。选中 %s，按 m 添加备注"}.withArgs(agent, TaskID(id))
}

// DemoNoteReceived is the caption shown once a hook has delivered a note to agent.
func DemoNoteReceived(agent string) Message {
	return entry{"%s gets the note mid-task and changes course", "%s 在任务中途收到备注，随即调整做法"}.withArgs(agent)
}

// DemoVerificationFailed is the caption shown while the job of the task id fixes a failed verification.
func DemoVerificationFailed(id string) Message {
	return entry{"%s fails verification, so its agent gets the output to fix", "%s 未通过验证，输出已交回智能体修复"}.withArgs(TaskID(id))
}

// DemoReviewNeeded is the caption shown while the task id is in review.
func DemoReviewNeeded(id string) Message {
	return entry{"%s passes. Select it: V shows the diff, Y approves, N rejects", "%s 已通过验证。选中后按 V 查看差异，Y 批准，N 驳回"}.withArgs(TaskID(id))
}

// ErrUnavailableInDemo reports an action that reads or writes outside the demo's directory.
var ErrUnavailableInDemo = entry{"not available in the demo; run taskboard in your project", "演示中不可用；请在你的项目里运行 taskboard"}.withArgs()

// ErrDemoRequiresGit reports that git is missing or older than minVersion.
func ErrDemoRequiresGit(minVersion string) Message {
	return entry{
		"the demo needs git %s or later on PATH. Install git, and run taskboard demo again",
		"演示需要 PATH 中有 git %s 或更高版本。请安装 git，然后重新运行 taskboard demo",
	}.withArgs(minVersion)
}

// ErrDemoStopped wraps cause, the error that terminated the demo's script.
func ErrDemoStopped(cause error) Message {
	return entry{"the demo stopped: %s", "演示已停止：%s"}.withArgs(cause)
}
