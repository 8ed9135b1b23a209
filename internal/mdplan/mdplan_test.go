package mdplan_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"taskboard/internal/mdplan"
	"taskboard/model"
)

// formatPlan renders plan on one line: each task's subject, its flags, "<" before each blocker's subject, and its
// description. The flags are x (completed), ~ (cancelled), > (in progress), G (group) and ? (optional).
func formatPlan(plan *mdplan.Plan) string {
	var tasks []string
	for _, task := range plan.Tasks {
		line := task.Subject + map[model.Status]string{model.Completed: " x", model.Cancelled: " ~", model.InProgress: " >"}[task.Status]
		if task.IsGroup {
			line += " G"
		}
		if task.IsOptional {
			line += " ?"
		}
		for _, blocker := range task.Blockers {
			line += " <" + plan.Tasks[blocker].Subject
		}
		if task.Description != "" {
			line += fmt.Sprintf(" %q", task.Description)
		}
		tasks = append(tasks, line)
	}
	return strings.Join(tasks, "; ")
}

func mustParse(t *testing.T, document string, options mdplan.Options) *mdplan.Plan {
	t.Helper()
	plan, err := mdplan.Parse(document, options)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

type interpretationCase struct{ document, expected string }

// assertInterpretations checks that each document in cases has the expected unambiguous interpretation, with LF and
// CRLF line endings, and that each of its words is in a subject, a description or the context.
func assertInterpretations(t *testing.T, cases map[string]interpretationCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			for _, document := range []string{c.document, strings.ReplaceAll(c.document, "\n", "\r\n")} {
				plan := mustParse(t, document, mdplan.Options{})
				if got := formatPlan(plan); got != c.expected || len(plan.CandidateUnits) > 0 {
					t.Fatalf("got      %s %v\nexpected %s", got, plan.CandidateUnits, c.expected)
				}
				retainedText := plan.Context
				for _, task := range plan.Tasks {
					retainedText += task.Subject + task.Description
				}
				for word := range strings.FieldsFuncSeq(document, func(r rune) bool { return r < 'a' || r > 'z' }) {
					if word != "x" && !strings.Contains(retainedText, word) {
						t.Errorf("%q was dropped", word)
					}
				}
			}
		})
	}
}

func TestParseReadsLists(t *testing.T) {
	assertInterpretations(t, map[string]interpretationCase{
		"numbered items are sequential":    {"1. a\n2. b\n2) c", "a; b <a; c <b"},
		"bullets are independent":          {"- a\n* b\n+ c", "a; b; c"},
		"parent depends on children":       {"- a\n  - b\n  - c\n- d", "a G <b <c; b; c; d"},
		"children depend on earlier steps": {"1. a\n2. b\n   - c\n   - d\n3. e", "a; b G <c <d; c <a; d <a; e <b"},
		"two-column indent nests":          {"1. a\n  - b\n2. c\n  1. d\n  2. e", "a G <b; b; c G <d <e; d <a; e <d"},
		"tabs nest":                        {"- a\n\t- b\n\t\t- c", "a G <b; b G <c; c"},
		"descriptions": {
			"1. a\n   one\n\n   ```\n   - two\n     three\n   ```\n   - b\n   four\n\nprose",
			`a <b "one\n\n` + "```" + `\n- two\n  three\n` + "```" + `"; b "four"`,
		},
		"numbering continues across headings": {"# Plan\nWhy.\n\n1. a\n\n## Next\n1. b\n\n**Last**\n3. c\n\nEnd.", "a; b <a; c <b"},
		"literal blocks hold no tasks":        {"---\ntags:\n  - no\n---\n```\n- no\n```\n> - no\n\n<!--\n- no\n-->\n* * *\n- a", "a"},
		"numbers after bullets":               {"- 1. a\n- 2. b", "a; b <a"},
		"quantity is not a step number":       {"1. a\n- 1.5 GB", "a; 1.5 GB"},
		"bold and headings":                   {"1. **a**: b\n2. ### c\n3. `__init__` **/*.go", "a: b; c <a: b; `__init__` **/*.go <c"},
		"input method markers":                {"1、甲\n2.乙\n\u3000• 丙\n3）丁", "甲; 乙 G <丙; 丙 <甲; 丁 <乙"},
		"common indentation":                  {"    1.\u00a0a\n       b\n    2. c\n", `a "b"; c <a`},
		"empty items":                         {"1. a\n2.\n3. b", "a; b <a"},
		"phases wait for each other":          {"## Phase 1\n1. a\n2. b\n## Phase 2\n- c\n- d\n## Phase 3\n1. e", "a; b <a; c <b; d <b; e <c <d"},
		"Chinese phases":                      {"## 第一阶段\n- 甲\n- 乙\n## 阶段二：上线\n- 丙", "甲; 乙; 丙 <甲 <乙"},
		"unindented text between steps":       {"1. a\n\nwhy\n- so\n\n```\nb\n```\n2. c\n\n```\nd\n```", "a \"why\\n- so\\n\\n```\\nb\\n```\"; c <a \"```\\nd\\n```\""},
		"struck item blocks nothing":          {"1. a\n2. ~~b~~\n3. c\n4. ~~old~~ new", "a; b ~ <a; c <a; ~~old~~ new <c"},
		"replacement after struck text":       {"- ~~a~~ PG 建表\n- ~~b~~ → c\n- ~~d~~ `e`\n- ~~f~~ REMOVED", "~~a~~ PG 建表; ~~b~~ → c; ~~d~~ `e`; f REMOVED ~"},
		"steps among context": {
			"# Export\n## Context\n- slow\n## Steps\n1. a\n   - detail\n2. b\n## Files to modify\n1. api.go\n## Risks\n- size\n## Out of scope\n- c",
			`a "- detail"; b <a`,
		},
		"captions classify lists":  {"Steps:\n1. a\n2. b\n\n**Out of scope:**\n- c", "a; b <a"},
		"steps outrank changes":    {"## 改动\n### 1. 甲\n### 2. 乙\n## 实施步骤\n1. 丙\n2. 丁", "丙; 丁 <丙"},
		"bullets under a bold one": {"1. **a**\n   - detail\n2. **b**", `a "- detail"; b <a`},
		"underlined headings":      {"Steps\n-----\n1. a\n\nOut of scope\n------------\n- b", "a"},
		"unclosed fence":           {"1. a\n   ```\n2. b", "a \"```\"; b <a"},
	})
}

func TestParseReadsCheckboxes(t *testing.T) {
	assertInterpretations(t, map[string]interpretationCase{
		"marks":                             {"- [x] a\n- [ ] b\n- [X]c\n- [] d\n- [-] e\n-[ ] f\n\n[x](link)", "a x; b; c x; d; e >; f"},
		"completed step passes its blocker": {"1. [ ] a\n2. [x] b\n3. [ ] c", "a; b x <a; c <a <b"},
		"only some steps have a checkbox":   {"1. [x] a\n2. b\n   text\n   - c\n   - d\n3. e", `a x; b <c <d "text"; c <a; d <a; e <b`},
		"number nests without indentation":  {"- [ ] 1. a\n- [ ] 2. b\n- [ ] 2.1 c\n- [ ] 2.2 d", "1. a; 2. b G <2.1 c <2.2 d; 2.1 c <1. a; 2.2 d <2.1 c"},
		"spec-kit": {
			"## Phase 1: Setup\n- [ ] T001 a\n- [ ] T002 [P] b\n- [ ] T003 [P] c\n## Phase 2: Orders\n- [ ] T004 [US1] d\n- [ ] T005 [US1] e (depends on T004)\n## Notes\n- Commit after each task",
			"T001 a; T002 b <T001 a; T003 c <T001 a; T004 [US1] d <T002 b <T003 c; T005 [US1] e (depends on T004) <T004 [US1] d",
		},
		"no-break spaces":                  {"-\u00a0[\u00a0]\u00a0T001\u00a0[P]\u00a0a\n- [ ] T002\u00a0[P]\u00a0b", "T001 a; T002 b"},
		"parallel tasks stop at a heading": {"## Phase 1\n### Tests\n- [ ] T001 [P] a\n### Code\n- [ ] T002 [P] b", "T001 a; T002 b <T001 a"},
		"checklists beside ids":            {"## Phase 1\n- [ ] **T001** a\n- [ ] [T002] b\n- [ ] T003 c\n## Gate\n- [ ] no\n## Dependencies\n- [ ] D001 no", "T001 a; [T002] b <T001 a; T003 c <[T002] b"},
		"Kiro": {
			"- [ ] 1. cart\n  - [ ] 1.1 type\n    - cents\n    - _Requirements: 1.2_\n  - [ ]* 1.2 test\n- [ ] 2. pay",
			`1. cart G <1.1 type; 1.1 type "- cents\n- _Requirements: 1.2_"; 1.2 test ? <1.1 type; 2. pay <1. cart`,
		},
		"optional tests follow their parent": {"- [ ] 1. a\n  - [ ]* 1.1 b\n- [ ] 2. c", "1. a; 1.1 b ? <1. a; 2. c <1. a"},
		"group completes with its children":  {"- [ ] 1. a\n  - [x] 1.1 b\n  - [ ]* 1.2 c", "1. a x G <1.1 b; 1.1 b x; 1.2 c ? <1.1 b"},
		"OpenSpec":                           {"## 1. Code\n- [ ] 1.1 a\n- Note: no\n- [ ] 1.2 b\n## 2. Validation\n- [ ] 2.1 c", `1.1 a "- Note: no"; 1.2 b <1.1 a; 2.1 c <1.2 b`},
		"fix_plan":                           {"## High Priority\n- [ ] a\n- [ ] b\n## Low Priority\n- [ ] c\n## Completed\n- [x] d\n## Notes\n- no", "a; b; c; d x"},
		"acceptance bullets":                 {"- [ ] a\n  - Acceptance:\n    - fast\n    - [ ] small", `a "- Acceptance:\n  - fast\n  - [ ] small"`},
		"criteria beside plain steps":        {"## Steps\n1. a\n2. b\n## Verification\n- [ ] no\n## Success criteria\n- [ ] no", "a; b <a"},
		"requirements before steps":          {"## Requirements\n- [ ] no\n## Steps\n1. [ ] a\n2. [ ] b", "a; b <a"},
		"excluded checkboxes":                {"- [ ] 1. a\n## Out of scope\n- [ ] 2. no", "1. a"},
		"excluded term inside a title":       {"## Undo notifications\n- [ ] a\n## Handle excluded paths\n- [ ] b\n## What we do not change\n- [ ] no", "a; b"},
		"checkpoint after a list":            {"- [ ] T001 a\n\n**Checkpoint**: ready", "T001 a"},
	})
}

func TestParseReadsHeadings(t *testing.T) {
	assertInterpretations(t, map[string]interpretationCase{
		"steps stay inside their task": {
			"# Parser plan\nUse the library.\n### Task 1: Parser\n- Create: `parse.go`\n- [ ] **Step 1: Test**\n```go\n\tfunc  F() \n```\n### Task 2: Printer\n## Success criteria\n- [ ] Fast",
			"Task 1: Parser \"- Create: `parse.go`\\n- [ ] **Step 1: Test**\\n```go\\n\\tfunc  F() \\n```\"; Task 2: Printer <Task 1: Parser",
		},
		"status from steps":     {"## Task 1: a\n- [x] b\n## Task 2: c\n- [x] d\n- [ ] e", `Task 1: a x "- [x] b"; Task 2: c > <Task 1: a "- [x] d\n- [ ] e"`},
		"tasks after a context": {"## Constraints\n- no\n### Task 1: a\n### Task 2: b\n## Review\n### Task 1", "Task 1: a; Task 2: b <Task 1: a"},
		"quoted Markdown":       {"## Task 1: a\n```md\n```sh\nb\n```\n## Task 9: no\n```\n## Task 2: c", "Task 1: a \"```md\\n```sh\\nb\\n```\\n## Task 9: no\\n```\"; Task 2: c <Task 1: a"},
		"plan mode in Chinese": {
			"# 计划：导出订单\n## 背景\n- 只能查看\n## 实施步骤\n### 1. 接口\n- 修改 `api.go`\n### 2. 按钮\n## 不做\n- 删除报表",
			"1. 接口 \"- 修改 `api.go`\"; 2. 按钮 <1. 接口",
		},
		"bold steps":               {"**Step 1: a**\n- b\n\n**Step 2: c**", `Step 1: a "- b"; Step 2: c <Step 1: a`},
		"phases with prose":        {"## 1. Overview\n## 2. Roadmap\n### Phase 1 a\nwhy\n- b\n### Phase 1.5 c\nwhy", `Phase 1 a "why\n- b"; Phase 1.5 c <Phase 1 a "why"`},
		"partly numbered phases":   {"## Phase 1\n### 1a. a\n### 1b. b\n## Phase 2\nc", `Phase 1 "### 1a. a\n### 1b. b"; Phase 2 <Phase 1 "c"`},
		"unnumbered under changes": {"## Context\nwhy\n## Changes\n### api.go\na\n### ui.go\nb", `api.go "a"; ui.go <api.go "b"`},
	})
}

func TestParseReadsDeclaredDependencies(t *testing.T) {
	assertInterpretations(t, map[string]interpretationCase{
		"among parallel tasks": {"- [ ] T001 [P] a\n- [ ] T002 [P] b\n- [ ] T003 [P] c\n  依赖 T001、T002", `T001 a; T002 b; T003 c <T001 a <T002 b "依赖 T001、T002"`},
		"range":                {"- [ ] T1 [P] a\n- [ ] T2 [P] b\n- [ ] T3 [P] c\n- [ ] T4 [P] Depends on: T1-T3", "T1 a; T2 b; T3 c; T4 Depends on: T1-T3 <T1 a <T2 b <T3 c"},
		"negated":              {"- [ ] T001 [P] a\n- [ ] T002 [P] 不再依赖 T001\n- [ ] T003 [P] 无需依赖 T001", "T001 a; T002 不再依赖 T001; T003 无需依赖 T001"},
		"on a later task":      {"1. a (depends on 3)\n2. b\n3. c", "a (depends on 3) <c; b; c <b"},
		"quantity":             {"1. a depends on 2 services\n2. b", "a depends on 2 services; b <a depends on 2 services"},
		"in a graph":           {"- [ ] T001 [P] a\n- [ ] T002 [P] b\n## Dependencies\n```mermaid\nT001 --> T002\n```", "T001 a; T002 b <T001 a"},
	})
}

func TestParseKeepsContext(t *testing.T) {
	plan := mustParse(t, "# Plan\nUse Go.\n### Task 1: a\nb\n### Task 2: c\n## Out of scope\n- d\n", mdplan.Options{})
	if expected := "# Plan\nUse Go.\n## Out of scope\n- d"; plan.Context != expected || !slices.Equal(plan.ContextHeadings, []string{"Out of scope"}) {
		t.Errorf("got %q under %q", plan.Context, plan.ContextHeadings)
	}
}

func TestParseReportsAmbiguousUnit(t *testing.T) {
	for document, expectedCounts := range map[string]map[mdplan.Unit]int{
		"## Task 1: a\n- [ ] 1.1 b\n- [ ] 1.2 c\n## Task 2: d\n- [ ] 2.1 e": {mdplan.Checkboxes: 3, mdplan.Headings: 2},
		"## Steps\n1. a\n2. b\n3. c\n## Launch\n- [ ] d":                    {mdplan.Checkboxes: 1, mdplan.ListItems: 3},
		"## Phase 1\nGoal.\n1. a\n2. b\n## Phase 2\nGoal.\n1. c":            {mdplan.Headings: 2, mdplan.ListItems: 3},
		"## Context\nSlow.\n## Solution\n- a\n- b":                          {mdplan.ListItems: 2},
		"## Goal\nFast.\n## Observations\n1. a\n2. b":                       {mdplan.ListItems: 2},
	} {
		units := mustParse(t, document, mdplan.Options{}).CandidateUnits
		if len(units) != len(expectedCounts) {
			t.Errorf("%q: plausible units are %v", document, units)
		}
		for _, unit := range units {
			if plan := mustParse(t, document, mdplan.Options{Unit: unit}); len(plan.Tasks) != expectedCounts[unit] || plan.CandidateUnits != nil {
				t.Errorf("%q by %s: got %s", document, unit, formatPlan(plan))
			}
		}
	}
}

func TestParseOrdersUnnumberedTasksInOpenSpecDirectory(t *testing.T) {
	if got := formatPlan(mustParse(t, "- [ ] a\n- [ ] b", mdplan.Options{Path: "openspec/changes/cart/tasks.md"})); got != "a; b <a" {
		t.Error(got)
	}
}

func TestParseStories(t *testing.T) {
	const document = `{"project": "Shop", "userStories": [
		{"id": "US-2", "title": "Pay", "acceptanceCriteria": ["Cards work"], "priority": 2, "passes": false, "notes": ""},
		{"id": "US-3", "title": "Ship", "priority": 0, "passes": false, "dependsOn": ["US-2"]},
		{"id": "US-1", "title": "Cart", "priority": -1, "passes": true}]}`
	plan, err := mdplan.ParseStories(document)
	if err != nil {
		t.Fatal(err)
	}
	if got := formatPlan(plan); got != `US-1 Cart x; US-2 Pay <US-1 Cart "acceptanceCriteria:\n- Cards work"; US-3 Ship <US-2 Pay` || plan.Context != "project: Shop" {
		t.Errorf("got %s with context %q", got, plan.Context)
	}
	if span := plan.Tasks[0].Checkboxes[0]; document[span.Start:span.End] != "true" {
		t.Errorf("passes is at %v", span)
	}
	if _, err := mdplan.ParseStories(`{"tasks": [{"subject": "a"}]}`); !errors.Is(err, mdplan.ErrNoStories) {
		t.Errorf("got %v for the JSON of task_import", err)
	}
}

func TestParseRejectsEmptyAndOversizedInput(t *testing.T) {
	var deepList strings.Builder
	for depth := range 40 {
		deepList.WriteString(strings.Repeat("  ", depth) + "- a\n")
	}
	for document, expected := range map[string]string{
		strings.Repeat("\n", 1<<20): "lines",
		"1. [x] a\n" + strings.Repeat("   - [ ] b\n", 400) + "2. c\n" + strings.Repeat("   - d\n", 400): "dependencies",
		"## Solution\n### Option A\n1. a\n### Option B\n1. b":                                           "context heading",
		"# Only prose":                  "no tasks",
		"# Plan\n## Notes\n- a":         "context heading",
		strings.Repeat("- a\n", 99_000): "more than 10000 tasks",
		deepList.String():               "nested",
		strings.Repeat(">", 1<<20):      "no tasks",
	} {
		if _, err := mdplan.Parse(document, mdplan.Options{}); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.20q: got %v", document, err)
		}
	}
}

func FuzzParseReturnsValidTasks(f *testing.F) {
	f.Add("1. [x] a\n   b\n  - c\n\t- [ ] 2.1 d\n```\n- e")
	f.Add("# P\n## Phase 1\n### Task 1: a\n- [ ] T001 [P] b (depends on T002)\n- [ ]* T002 ~~c~~\n## 第二步\nT001 -> T002\n---")
	f.Add(`{"stories": [{"id": 1, "title": "a", "passes": true, "dependsOn": [1]}]}`)
	f.Fuzz(func(t *testing.T, document string) {
		plan, err := mdplan.ParseStories(document)
		if err != nil {
			plan, err = mdplan.Parse(document, mdplan.Options{})
		}
		if err != nil {
			return
		}
		seenIDs := map[model.ID]bool{}
		for i, task := range plan.Tasks {
			if strings.TrimSpace(task.Subject) == "" || strings.Contains(task.Subject, "\n") || seenIDs[task.ID] || slices.Contains(task.Blockers, i) {
				t.Errorf("invalid task %+v", task)
			}
			seenIDs[task.ID] = true
			for _, span := range task.Checkboxes {
				if plan.Unit != mdplan.Stories && (document[span.Start-1] != '[' || document[span.End] != ']') {
					t.Errorf("no checkbox at %v", span)
				}
			}
		}
	})
}
