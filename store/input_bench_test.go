package store

import (
	"fmt"
	"strings"
	"testing"

	"taskboard/store/format"
)

// BenchmarkLoadFormat loads 10,000 tasks in dependency chains of ten. Use MB/s to compare formats with different file
// sizes.
func BenchmarkLoadFormat(b *testing.B) {
	const taskCount = 10_000
	buildNumberedTemplate := func(description string) string {
		return `{"id": %[1]d, "subject": "Build part %[1]d", "description": "` + description + `", "status": "pending", "blockedBy": [%[3]s], "owner": ""}`
	}
	const subjectAndDescription = `"Build part %[1]d of the service", "description": "Write it, test it and describe it."`
	for _, c := range []struct{ name, fileNameTemplate, idTemplate, taskTemplate, planTemplate string }{
		{"numbered", "task_%s.json", "%d", `{"id": %[1]d, "subject": ` + subjectAndDescription + `, "status": "pending", "blockedBy": [%[3]s], "owner": ""}`, ""},
		{"long English", "task_%s.json", "%d", buildNumberedTemplate(strings.Repeat("Test it. ", 200)), ""},
		{"long Chinese", "task_%s.json", "%d", buildNumberedTemplate(strings.Repeat(`\u5b9e\u73b0\u7528\u6237\u767b\u5f55`, 50)), ""},
		{"long raw Chinese", "task_%s.json", "%d", buildNumberedTemplate(strings.Repeat(`实现用户登录`, 100)), ""},
		{"gemini", "%s.json", `"%06x"`, `{"title": ` + subjectAndDescription + `, "type": "task", "status": "open", "dependencies": [%[3]s], "id": %[2]s}`, ""},
		{"openagent", "%s.json", `"T-%08x-0000-4000-8000-000000000000"`,
			`{"id": %[2]s, "subject": ` + subjectAndDescription + `, "status": "pending", "blocks": [], "blockedBy": [%[3]s], "threadID": "ses_1"}`, ""},
		{"clawteam", "task-%s.json", `"%08x"`, `{"id": %[2]s, "subject": ` + subjectAndDescription + `, "status": "pending", "priority": "medium", "owner": "", ` +
			`"lockedBy": "", "lockedAt": "", "blocks": [], "blockedBy": [%[3]s], "startedAt": "", "createdAt": "2026-01-01T00:00:00Z", "metadata": {}}`, ""},
		{"oh-my-claudecode", "task-%s.json", `"%d"`,
			`{"id": %[2]s, "subject": ` + subjectAndDescription + `, "status": "pending", "depends_on": [%[3]s], "version": 1, "created_at": "2026-01-01T00:00:00Z"}`, ""},
		{"plain", "", "%d", `{"id": %[1]d, "title": ` + subjectAndDescription + `, "status": "pending", "dependencies": [%[3]s]}`, `{"tasks": [%s]}`},
		{"taskmaster", "", "%d", `{"id": %[1]d, "title": ` + subjectAndDescription + `, "status": "pending", "dependencies": [%[3]s], "subtasks": []}`, `{"master": {"tasks": [%s]}}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			files := fileSet{}
			var encodedTasks []string
			for number := 1; number <= taskCount; number++ {
				id := fmt.Sprintf(c.idTemplate, number)
				blocker := ""
				if number%10 != 1 {
					blocker = fmt.Sprintf(c.idTemplate, number-1)
				}
				encodedTasks = append(encodedTasks, fmt.Sprintf(c.taskTemplate, number, id, blocker))
				files[fmt.Sprintf(c.fileNameTemplate, strings.Trim(id, `"`))] = encodedTasks[number-1]
			}
			if c.planTemplate != "" {
				files = fileSet{format.PlanFileName: fmt.Sprintf(c.planTemplate, strings.Join(encodedTasks, ","))}
			}
			dir := files.writeTempDir(b)
			b.SetBytes(int64(len(strings.Join(encodedTasks, ""))))
			b.ReportAllocs()
			for b.Loop() {
				assertEqual(b, "tasks", len(loadSnapshot(b, dir).Graph.Nodes()), taskCount)
			}
		})
	}
}
