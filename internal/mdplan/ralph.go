package mdplan

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// ErrNoStories is returned for JSON that is not a list of stories.
var ErrNoStories = i18n.ErrImportNoStories.Err()

// Keys of prd.json, each list in order of precedence.
var (
	storyListKeys  = []string{"userStories", "stories", "user_stories", "features", "tasks"}
	titleKeys      = []string{"title", "name", "description"}
	completionKeys = []string{"passes", "complete", "completed", "done"}
	dependencyKeys = []string{"dependsOn", "depends_on", "dependencies", "blockedBy"}
)

// member is an entry of a JSON object or array. An array's entries have no name.
type member struct {
	name  string
	value jsontext.Value
	// offset is the position of value in the document.
	offset int
}

// listMembers returns the entries of m's value, which must be valid JSON, or nil if it is a scalar.
func (m member) listMembers() (members []member) {
	kind := m.value.Kind()
	if kind != '{' && kind != '[' {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(m.value), jsontext.AllowDuplicateNames(true))
	for _, _ = decoder.ReadToken(); decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; {
		var entry member
		if kind == '{' {
			name, _ := decoder.ReadToken()
			entry.name = name.String()
		}
		value, _ := decoder.ReadValue()
		end := int(decoder.InputOffset())
		entry.value, entry.offset = m.value[end-len(value):end], m.offset+end-len(value)
		members = append(members, entry)
	}
	return members
}

// formatText returns m's value as Markdown: a string unquoted, and an array as a list.
func (m member) formatText() string {
	switch m.value.Kind() {
	case 0, 'n':
		return ""
	case '"':
		text, _ := jsontext.AppendUnquote(nil, m.value)
		return string(text)
	case '[':
		var list strings.Builder
		for _, entry := range m.listMembers() {
			text := string(entry.value)
			if entry.value.Kind() == '"' {
				text = entry.formatText()
			}
			list.WriteString("\n- " + text)
		}
		return list.String()
	}
	return string(m.value)
}

// object is the members of a JSON object that have not been consumed yet.
type object []member

// consume removes and returns the first member whose name is in names and whose kind is in kinds.
func (o *object) consume(names []string, kinds string) (member, bool) {
	for _, name := range names {
		if i := slices.IndexFunc(*o, func(m member) bool { return m.name == name && strings.IndexByte(kinds, byte(m.value.Kind())) >= 0 }); i >= 0 {
			matchedMember := (*o)[i]
			*o = slices.Delete(*o, i, i+1)
			return matchedMember, true
		}
	}
	return member{}, false
}

// formatText returns one paragraph for each non-empty member.
func (o object) formatText() string {
	var paragraphs []string
	for _, m := range o {
		switch text := m.formatText(); {
		case text == "":
		case m.name == "description":
			paragraphs = append(paragraphs, text)
		case m.value.Kind() == '[':
			paragraphs = append(paragraphs, m.name+":"+text)
		default:
			paragraphs = append(paragraphs, m.name+": "+text)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

// story is a Task with the fields that determine its position.
type story struct {
	Task
	rank         float64
	dependencies []member
}

// ParseStories reads Ralph's prd.json. The stories run one at a time, in order of their "priority".
func ParseStories(document string) (*Plan, error) {
	if err := json.Unmarshal([]byte(document), new(jsontext.Value), jsontext.AllowDuplicateNames(true)); err != nil {
		return nil, i18n.ErrPlanInvalidJSON(err).Err()
	}
	list := member{value: jsontext.Value(document)}
	members := list.listMembers()
	plan := &Plan{Unit: Stories}
	if list.value.Kind() == '{' {
		root := object(members)
		list, _ = root.consume(storyListKeys, "[")
		plan.Context = root.formatText()
		for _, m := range root {
			plan.ContextHeadings = append(plan.ContextHeadings, m.name)
		}
		members = list.listMembers()
	}
	if len(members) > MaxTasks {
		return nil, i18n.ErrImportTooManyTasks(MaxTasks).Err()
	}
	stories := make([]story, len(members))
	isStoryList := slices.Contains(storyListKeys[:3], list.name)
	for i, entry := range members {
		stories[i] = parseStory(entry)
		isStoryList = isStoryList || len(stories[i].Checkboxes) > 0
	}
	if !isStoryList || len(stories) == 0 {
		return nil, ErrNoStories
	}
	if i := slices.IndexFunc(stories, func(s story) bool { return s.Name == "" }); i >= 0 {
		return nil, i18n.ErrImportStoryHasNoTitle(i + 1).Err()
	}
	slices.SortStableFunc(stories, func(a, b story) int { return cmp.Compare(a.rank, b.rank) })
	plan.addStories(stories)
	plan.assignIDs()
	return plan, nil
}

func parseStory(entry member) story {
	fields := object(entry.listMembers())
	s := story{Task: Task{Status: model.Pending}, rank: math.Inf(1)}
	id, _ := fields.consume([]string{"id"}, `"0`)
	title, _ := fields.consume(titleKeys, `"`)
	name, details, _ := strings.Cut(strings.TrimSpace(title.formatText()), "\n")
	s.Label, s.Name = id.formatText(), strings.TrimSpace(name)
	s.Subject = strings.TrimSpace(s.Label + " " + s.Name)
	if passes, isFound := fields.consume(completionKeys, "tf"); isFound {
		s.Checkboxes = []Span{{Start: passes.offset, End: passes.offset + len(passes.value)}}
		if passes.value.Kind() == 't' {
			s.Status = model.Completed
		}
	} else if status, isFound := fields.consume([]string{"status"}, `"`); isFound && model.ParseStatus(status.formatText()).IsKnown() {
		s.Status = model.ParseStatus(status.formatText())
	}
	if priority, isFound := fields.consume([]string{"priority"}, `"0`); isFound {
		s.rank = parseRank(priority.formatText())
	}
	dependencies, _ := fields.consume(dependencyKeys, "[")
	s.dependencies = dependencies.listMembers()
	s.Description = strings.TrimSpace(details + "\n\n" + fields.formatText())
	return s
}

// parseRank converts a priority such as 2, "P1" or "high" to a sort key. Stories run in ascending key order.
func parseRank(priority string) float64 {
	priority = strings.ToLower(priority)
	if rank, err := strconv.ParseFloat(strings.TrimPrefix(priority, "p"), 64); err == nil {
		return rank
	}
	if index := slices.Index([]string{"critical", "high", "medium", "low"}, priority); index >= 0 {
		return float64(index)
	}
	return math.Inf(1)
}

// addStories appends stories in topological order of their declared dependencies, and makes each depend on its
// predecessor.
func (p *Plan) addStories(stories []story) {
	indexByLabel := make(map[string]int, len(stories))
	for i := range stories {
		indexByLabel[stories[i].Label] = i
	}
	isVisited := make([]bool, len(stories))
	lastUnfinishedIndex := -1
	var addStory func(index int)
	addStory = func(index int) {
		if isVisited[index] {
			return
		}
		isVisited[index] = true
		for _, dependency := range stories[index].dependencies {
			if blocker, isFound := indexByLabel[dependency.formatText()]; isFound {
				addStory(blocker)
			}
		}
		task, previousIndex := stories[index].Task, len(p.Tasks)-1
		if lastUnfinishedIndex >= 0 {
			task.Blockers = []int{lastUnfinishedIndex}
		}
		if previousIndex >= 0 && p.Tasks[previousIndex].Status == model.Completed {
			task.Blockers = append(task.Blockers, previousIndex)
		}
		if !task.Status.IsFinished() {
			lastUnfinishedIndex = len(p.Tasks)
		}
		p.Tasks = append(p.Tasks, task)
	}
	for i := range stories {
		addStory(i)
	}
}
