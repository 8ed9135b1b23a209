package model_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"taskboard/internal/i18n"
	. "taskboard/model"
	. "taskboard/model/internal/modeltest"

	"pgregory.net/rapid"
)

func TestIDCompareIsNaturalTotalOrder(t *testing.T) {
	sorted := ParseIDs("01,1,2,10,99999999999999999999,a,task_2,task_2b,task_10")
	shuffled := slices.Clone(sorted)
	slices.Reverse(shuffled)
	slices.SortFunc(shuffled, ID.Compare)
	AssertEqual(t, JoinIDs(shuffled), JoinIDs(sorted))

	idGenerator := rapid.Map(rapid.StringMatching(`[019a_/]{0,4}`), func(s string) ID { return ID(s) })
	rapid.Check(t, func(t *rapid.T) {
		a, b, c := idGenerator.Draw(t, "a"), idGenerator.Draw(t, "b"), idGenerator.Draw(t, "c")
		AssertEqual(t, a.Compare(b), -b.Compare(a))
		AssertEqual(t, a.Compare(b) == 0, a == b)
		AssertEqual(t, a.Compare(b) < 0 && b.Compare(c) < 0 && a.Compare(c) >= 0, false)
	})
}

func TestShortenAndResolveIDs(t *testing.T) {
	g := NewFixture(Rules{}, "7; task_6; task_0995f56f; task_1783745267_5084; task_1783745268_5084; task_aaaa1234; 1234").Graph
	for id, expectedShortID := range map[ID]string{
		"7": "7", "task_6": "task_6", "task_0995f56f": "f56f", "task_1783745267_5084": "7_5084", "task_aaaa1234": "a1234", "not a task": "not a task",
	} {
		AssertEqual(t, g.ShortenID(id), expectedShortID)
	}
	for inputID, expected := range map[ID]ID{" #7": "7", "7.0": "7", "6": "task_6", "#f56f": "task_0995f56f", "0995f56f": "task_0995f56f", "1234": "1234"} {
		id, _ := g.Resolve(inputID)
		AssertEqual(t, id, expected)
	}
	_, err := g.Resolve("5084")
	AssertEqual(t, fmt.Sprint(err), "the id 5084 is ambiguous: it matches 7_5084 and 8_5084; use a longer id")
	_, err = g.Resolve("56f")
	AssertEqual(t, fmt.Sprint(err), "there is no task 56f")
}

func TestEveryShortIDResolves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewGraph()
		for _, id := range rapid.SliceOfN(rapid.StringMatching(`(task_)?[a1_# 测]{0,6}(1111|a1\.0|1)`), 1, 12).Draw(t, "ids") {
			g.Apply(Change{ID(id), &Task{ID: ID(id)}})
			for _, n := range g.Nodes() {
				got, _ := g.Resolve(ID(g.ShortenID(n.ID)))
				AssertEqual(t, got, n.ID)
				AssertEqual(t, utf8.ValidString(g.ShortenID(n.ID)), true)
			}
		}
	})
}

func TestParseAndFormatValues(t *testing.T) {
	for input, expected := range map[string]Status{
		" In Progress ": InProgress, "in-progress": InProgress, "DONE": Completed, "todo": Pending, "open": Pending, "Blocked": Blocked, "Review": "Review",
	} {
		AssertEqual(t, ParseStatus(input), expected)
	}
	AssertEqual(t, Status("Cancelled").Phase(), FinishedPhase)
	AssertEqual(t, Status("Backlog").Phase(), PendingPhase)
	for input, expected := range map[string]string{"90s": "1m30s", "30m": "30m", "120m": "2h", "70m": "1h10m", "10s": "10s", "0": "0s", "-1s": "", "30": ""} {
		d, err := ParseDuration(input)
		AssertEqual(t, err != nil, expected == "")
		AssertEqual(t, d.String(), cmp.Or(expected, "0s"))
	}
	AssertEqual(t, NewGraph().FormatIDs(ParseIDs("1,2,3,4,5,6,7")).String(), "1, 2, 3, 4, 5 and 2 more")
}

func TestExplainStateDescribesEachState(t *testing.T) {
	fileErrors := FileErrors{{Unreadable, "task_8.json", "8", i18n.Verbatim("is cut off")}}
	for plan, expected := range map[string]string{
		"1":                    "Ready: any idle agent can claim it.",
		"1 @al":                "Ready and assigned to al. Idle agents skip tasks that have an owner.",
		"1 <2; 2 done":         "Its blockers are done, but agents skip it until you unblock it from 2.",
		"1 <2,3; 2; 3 run":     "Can start once 2 and 3 are done.",
		"1 <2; 2 <3; 3 <1":     "Cannot start: dependency cycle 1 -> 2 -> 3 -> 1.",
		"1 <2; 2 <3; 3 <2":     "Can start once 2 is done.",
		"1 <1":                 "Cannot start: it depends on itself.",
		"1 <9":                 `Cannot start: its blocker "9" does not exist.`,
		"1 <8":                 "Cannot start: it waits for 8, and task_8.json is cut off.",
		"1 <2; 2 cancelled":    "Cannot start: it waits for 2, which is cancelled.",
		"1 blocked":            `Cannot start: its status is "blocked", but it has no blockers.`,
		"1 run @al <2; 2":      "In progress with al, though it still waits for 2.",
		"1 review":             `Unknown status "review": it cannot start, and its dependents stay blocked.`,
		"1 done <2; 2 blocked": "Done.",
	} {
		g := NewFixture(EdgeRemovalRules, plan).Graph
		AssertEqual(t, g.ExplainState(g.Node("1"), EdgeRemovalRules, fileErrors).String(), expected)
	}
}

func TestFilterMatchesQueryTerms(t *testing.T) {
	g := NewFixture(Rules{}, "1 done =Schema; 2 run @Dana =实现登录; 3 <2 =İstanbul; 12 =API; 21 blocked; task_0995f56f @bo").Graph
	for query, expected := range map[string]string{
		"": "1,2,3,12,21,task_0995f56f", "SCHEMA": "1", "登录": "2", "İst": "3", "api is:ready": "12", "@da": "2", "@": "2,task_0995f56f",
		"is:r": "12,task_0995f56f", "is:blocked": "3,21", "is:running": "2", "is:completed": "1", "is:x": "", "#1": "1,12", "#f56f": "task_0995f56f",
	} {
		filter := ParseFilter(query)
		AssertEqual(t, JoinIDs(CollectIDs(slices.DeleteFunc(slices.Clone(g.Nodes()), func(n *Node) bool { return !filter.Match(n) }))), expected)
	}
}

func TestIsSubsetOfImpliesPreviousFilterMatches(t *testing.T) {
	AssertEqual(t, ParseFilter("api is:ready").IsSubsetOf(ParseFilter("ap is:r")), true)
	AssertEqual(t, ParseFilter("ap").IsSubsetOf(ParseFilter("api")), false)
	g := NewFixture(Rules{}, "1 run @ab =is:run; 12 =ba; 21 done @b =i; task_0995f561").Graph
	fragmentGenerator := rapid.SampledFrom([]string{" ", "@", "#", "is", "is:", ":", "r", "u", "a", "b", "1", "2"})
	rapid.Check(t, func(t *rapid.T) {
		input := ""
		for range 6 {
			previous := ParseFilter(input)
			input += fragmentGenerator.Draw(t, "piece")
			for _, n := range g.Nodes() {
				current := ParseFilter(input)
				AssertEqual(t, current.IsSubsetOf(previous) && current.Match(n) && !previous.Match(n), false)
			}
		}
	})
}

func BenchmarkFilter(b *testing.B) {
	for name, sentence := range map[string]string{"english": "Move the Session store behind its interface, then test. ", "chinese": "实现用户登录并且接入支付网关 API。"} {
		tasks := make([]*Task, 10_000)
		for i := range tasks {
			tasks[i] = &Task{ID: ID(fmt.Sprint(i)), Subject: "Build API routes", Description: strings.Repeat(sentence, 4)}
		}
		g, filter := NewGraph(tasks...), ParseFilter("timeout")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				AssertEqual(b, slices.ContainsFunc(g.Nodes(), filter.Match), false)
			}
		})
	}
}

func TestFilterIgnoresCase(t *testing.T) {
	for query, subject := range map[string]string{"api": "Build API", "ÉTÉ": "été", "οδος": "ΟΔΟΣ", "登录 Api": "实现登录 API"} {
		AssertEqual(t, ParseFilter(query).Match(&Node{Task: &Task{Subject: subject}}), true)
	}
}
