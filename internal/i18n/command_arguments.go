package i18n

// Validation errors for the JSON of a tool call or an imported plan.

// ErrPlanEmpty reports an empty task list.
var ErrPlanEmpty = entry{"the plan has no tasks", "计划中没有任务"}.withArgs()

// ErrPlanTooLarge reports that taskCount exceeds maxTasks, the limit for one import.
func ErrPlanTooLarge(taskCount, maxTasks int) Message {
	return entry{"the plan has %d tasks, and the limit for one import is %d", "计划中有 %d 个任务，一次最多导入 %d 个"}.withArgs(taskCount, maxTasks)
}

// ErrPlanInvalidJSON wraps cause, the JSON parser's error.
func ErrPlanInvalidJSON(cause error) Message {
	return entry{"the plan is not valid JSON: %s", "计划不是有效的 JSON：%s"}.withArgs(cause)
}

// ArgumentName formats one accepted argument name, with a suffix if isRequired.
func ArgumentName(name string, isRequired bool) Message {
	if isRequired {
		return entry{"%s (required)", "%s（必填）"}.withArgs(name)
	}
	return Verbatim(name)
}

// ErrExpectedJSONObject reports input that is not a single valid JSON object, and lists validNames.
func ErrExpectedJSONObject(validNames Message) Message {
	return entry{
		"expected one JSON object with valid Unicode and no duplicate keys; it accepts %s",
		"此处应为一个 JSON 对象，须是有效的 Unicode 且字段不重复；可用的字段有 %s",
	}.withArgs(validNames)
}

// ErrUnknownArgument reports that name is not one of validNames.
func ErrUnknownArgument(name string, validNames Message) Message {
	return entry{"there is no argument %.40q; use %s", "没有 %.40q 这个字段；可用的字段有 %s"}.withArgs(name, validNames)
}

// ErrRequiredArgumentMissing reports that the required argument name is missing or empty.
func ErrRequiredArgumentMissing(name string, validNames Message) Message {
	return entry{"%s is missing or empty; use %s", "%s 缺失或为空；可用的字段有 %s"}.withArgs(name, validNames)
}

// ErrInArrayItem prefixes cause with the 1-based itemNumber.
func ErrInArrayItem(itemNumber int, cause error) Message {
	return entry{"item %d: %s", "第 %d 项：%s"}.withArgs(itemNumber, cause)
}

// ErrExpectedString reports that value is not a JSON string.
func ErrExpectedString(value string) Message {
	return entry{"%.40s is not a JSON string", "%.40s 不是 JSON 字符串"}.withArgs(value)
}

// ErrExpectedTaskID reports that value is not a task ID, and gives an example.
func ErrExpectedTaskID(value string) Message {
	return entry{`%.40s is not a task id; send one such as "7"`, `%.40s 不是任务编号；请写成 "7" 这样的形式`}.withArgs(value)
}

// ErrExpectedNonNegativeInteger reports that value is negative or not an integer.
func ErrExpectedNonNegativeInteger(value string) Message {
	return entry{"%.40s is not a non-negative integer", "%.40s 不是非负整数"}.withArgs(value)
}

// ErrExpectedBoolean reports that value is not a boolean.
func ErrExpectedBoolean(value string) Message {
	return entry{"%.40s is not true or false", "%.40s 不是 true 或 false"}.withArgs(value)
}

// ErrExpectedArray reports that value is not a complete JSON array.
func ErrExpectedArray(value string) Message {
	return entry{"%.40s is not a JSON array", "%.40s 不是 JSON 数组"}.withArgs(value)
}

// ErrInvalidToolStatus reports an invalid status and lists the valid values.
func ErrInvalidToolStatus(status string) Message {
	return entry{
		"%.40q is not a status; use pending, in_progress, completed, failed or cancelled",
		"“%.40s”不是有效的状态；请使用 pending、in_progress、completed、failed 或 cancelled",
	}.withArgs(status)
}
