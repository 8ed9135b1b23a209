package mdplan

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"taskboard/model"
)

// role classifies the lists under a heading or caption.
type role uint8

const (
	neutralRole role = iota
	// changesRole marks a description of code changes. It becomes stepsRole unless the document also has a section of
	// steps.
	changesRole
	// stepsRole marks a section whose lists are tasks.
	stepsRole
	// backgroundRole marks a section whose plain lists are context. Its checkboxes are tasks only if checkboxes are the
	// plan's unit.
	backgroundRole
	// referenceRole marks a section whose checkboxes are also context, unless they are numbered like the plan's tasks.
	referenceRole
	// excludedRole marks a section that contains no tasks, such as "Out of scope".
	excludedRole
)

func (r role) isContext() bool { return r >= backgroundRole }

// termsByRole lists the heading terms of each role, separated by "|". A term is in lower case, with spaces for
// punctuation.
var termsByRole = [...]string{
	changesRole: `plan|implementation|implementation details|implementation order|build order|changes|approach|solution|fix|fixes|next steps|
		计划|計劃|計畫|方案|实施|实现|實作|改动|变更|修改|修改内容|改动点|改动清单|实施顺序|下一步`,
	stepsRole: `steps|step by step|tasks|task list|breakdown|todo|todos|to do|work items|action items|roadmap|phases|milestones|
		步骤|步驟|任务|任務|任务清单|任务列表|任务分解|任务拆分|待办|待办事项|路线图`,
	backgroundRole: `context|background|overview|summary|goal|objective|purpose|problem|problem statement|motivation|
		current state|root cause|analysis|findings|scope|architecture|design|decisions|tech stack|structure|data flow|
		files|file map|files changed|file changes|considerations|edge cases|results|estimates|effort|timeline|strategy|rollout plan|
		verification|verification steps|verification plan|validation|testing|tests|test plan|testing plan|testing steps|review|checklist|benefits|
		背景|概述|概要|摘要|总结|目标|目的|现状|问题|分析|范围|架构|设计|决策|依据|技术栈|结构|文件|文件清单|文件改动|工作量|策略|
		验证|驗證|验证步骤|验证方式|验证方案|验证计划|测试|測試|测试计划|检查清单|影响`,
	referenceRole: `requirements|goals|objectives|notes|note|criteria|acceptance|definition of done|done when|success metrics|validation checklist|completeness checklist|self review|dependencies|
		execution order|prerequisites|assumptions|constraints|risks|risk|mitigations|questions|alternatives|alternatives considered|
		references|format|legend|conventions|examples|example|rollback|rollback plan|future|future work|future enhancements|
		future improvements|deferred|known issues|
		需求|备注|備註|说明|注意事项|注意事項|注意|验收|验收标准|驗收標準|成功标准|完成标准|依赖|依赖关系|前置条件|假设|约束|风险|風險|待确认|
		参考|参考资料|格式|示例|回滚|回滚方案|后续优化|后续扩展|未来`,
	excludedRole: `out of scope|not in scope|non goals|non goal|nongoals|not doing|won t do|will not do|not included|not changing|
		not to do|do not|not changed|no changes|unchanged|exclusions|excluded|
		不做|不做的事|不做什么|非目标|非目標|范围外|范围之外|不在范围|不在本次|不包含|不包括|不涉及|不实施|不实现|无需修改|不需要修改|不改动|不修改|排除项`,
}

// termIndex is the lookup table that classifyTitle uses, built from termsByRole.
type termIndex struct {
	roleByTerm    map[string]role
	excludedTerms []string
}

var getTermIndex = sync.OnceValue(func() termIndex {
	index := termIndex{roleByTerm: map[string]role{}}
	for r, terms := range termsByRole {
		for term := range strings.SplitSeq(terms, "|") {
			term = strings.TrimSpace(term)
			index.roleByTerm[term] = role(r)
			if role(r) == excludedRole {
				index.excludedTerms = append(index.excludedTerms, term)
			}
		}
	}
	return index
})

// maxTitleSize is the maximum size in bytes of a title that is classified. A longer one is treated as a sentence.
const maxTitleSize = 80

func normalizeTitle(title string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// classifyTitle returns the role of title, a heading or caption. If hasLabel is true, as for "2. Update dependencies",
// title may name a task, so it must match a term exactly.
func classifyTitle(title string, hasLabel bool) role {
	if isAlternativeTitle(title) {
		return referenceRole
	}
	if end := strings.IndexAny(title, ":：(（—"); end > 0 {
		if qualifier := strings.TrimPrefix(normalizeTitle(title[end:]), "本次"); getTermIndex().roleByTerm[qualifier] == excludedRole {
			return excludedRole
		}
		title = title[:end]
	}
	if len(title) > maxTitleSize {
		return neutralRole
	}
	index, name := getTermIndex(), normalizeTitle(title)
	if r, isTerm := index.roleByTerm[name]; isTerm || hasLabel {
		return r
	}
	if slices.ContainsFunc(index.excludedTerms, func(term string) bool { return containsExcludedTerm(name, term) }) {
		return excludedRole
	}
	// The noun that determines the role is usually last ("Global constraints"), and otherwise first ("Files to modify").
	for offset, r := range name {
		if suffixRole := index.roleByTerm[name[offset:]]; suffixRole != neutralRole && (r > unicode.MaxASCII || offset > 0 && name[offset-1] == ' ') {
			return suffixRole
		}
	}
	for _, conjunction := range []string{" and ", " to ", " for ", " of ", "与", "和", "及"} {
		if firstPhrase, _, isFound := strings.Cut(normalizeTitle(strings.ReplaceAll(title, "&", " and ")), conjunction); isFound {
			return classifyTitle(firstPhrase, false)
		}
	}
	return neutralRole
}

// containsExcludedTerm reports whether term occurs in the normalized title name. An English term must match whole words,
// and a single word must be first or last, because "Handle excluded paths" names a task.
func containsExcludedTerm(name, term string) bool {
	switch {
	case term[0] > unicode.MaxASCII:
		return strings.Contains(name, term)
	case strings.Contains(term, " "):
		return strings.Contains(" "+name+" ", " "+term+" ")
	}
	return strings.HasPrefix(name, term+" ") || strings.HasSuffix(name, " "+term)
}

// isAlternativeTitle reports whether title names one of several alternative approaches, such as "Option A" or
// "方案二".
func isAlternativeTitle(title string) bool {
	return slices.ContainsFunc([]string{"Option ", "Approach ", "Alternative ", "方案"}, func(word string) bool {
		rest, hasWord := strings.CutPrefix(strings.TrimLeftFunc(title, isDecoration), word)
		rest = trimIndent(rest)
		number, _ := cutAnyNumber(rest)
		return hasWord && (number != "" || isUpper(decodeFirstRune(rest)) && isWordBoundary(rest[1:]))
	})
}

// parsePriority returns the priority that title, such as "High Priority", assigns to the tasks under it.
func parsePriority(title string) (priority model.Priority, isFound bool) {
	name := normalizeTitle(title)
	switch {
	case strings.Contains(name, "high priority"), strings.Contains(name, "高优先级"):
		return model.High, true
	case strings.Contains(name, "low priority"), strings.Contains(name, "低优先级"):
		return model.Low, true
	}
	return model.Normal, false
}

// hasDoneMarker reports whether title contains a completion marker, such as "(done)".
func hasDoneMarker(title string) bool {
	return strings.Contains(title, "✅") || slices.ContainsFunc([]string{"(done)", "(DONE)", "[DONE]", "(completed)", "(COMPLETED)", "（已完成）", "(已完成)"},
		func(marker string) bool { return strings.HasSuffix(title, marker) })
}
