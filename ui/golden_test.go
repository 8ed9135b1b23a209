//go:build unix

package ui

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store"
	"taskboard/store/format"
	"taskboard/ui/canvas"
)

var updateGolden = flag.Bool("update", false, "rewrite the golden screens in testdata")

// planFixture holds the text of a test plan. All fixtures have the same graph and history.
type planFixture struct {
	name, filter               string
	subjects                   [12]string
	owners                     [3]string
	description, note          string
	activeForm                 string
	markdown, question, reason string
	language                   i18n.Language
}

var planFixtures = []planFixture{
	{
		name: "english", filter: "pay",
		subjects: [12]string{
			"Design the order schema", "Write the migrations", "Build the payment API with retries and idempotency keys", "Cart page",
			"Checkout flow", "Load test payments", "Launch", "Write the runbook", "Pick a mail provider", "Send receipts", "Drop the old cart", "Spike on coupons",
		},
		owners:      [3]string{"backend", "frontend", "qa"},
		description: "Join the cart to the payment API, so that a customer can pay in one step and sees a clear reason when a card is declined.\nKeep the old flow behind a flag.",
		note:        "Ask design about the error states first.",
		activeForm:  "Writing the refund handler",
		markdown:    "## Goal\n1. Hold **500 orders a second** for ten minutes, with `k6` and the staging database.\n   - Watch the queue\n\n> Not on Friday.",
		question:    "Should a cart expire?",
		reason:      "Staging is down",
	},
	{
		name: "chinese", filter: "支付",
		subjects: [12]string{
			"设计订单表结构", "编写数据库迁移脚本", "实现支付接口，支持失败重试与幂等键（API v2）", "购物车页面",
			"结算流程", "支付链路压测", "正式上线", "编写运维手册", "选择邮件服务商", "发送电子收据", "下线旧版购物车", "调研优惠券方案",
		},
		owners:      [3]string{"后端", "前端小王", "qa"},
		description: "把购物车接到支付接口上，让顾客一步完成付款；银行卡被拒时，要给出清楚的原因，并且保留已经填写的收货地址和发票信息。\n旧流程先用开关保留。",
		note:        "先和设计确认出错时的界面。",
		activeForm:  "正在编写退款逻辑",
		markdown:    "## 目标\n1. 用 `k6` 连接预发布环境的数据库，以**每秒五百单**的速度持续十分钟。\n   - 留意队列\n\n> 周五不要压测。",
		question:    "购物车要设有效期吗？",
		reason:      "预发布环境不可用",
	},
}

// buildHistory returns events that end shortly before now. They include a cycle, a stalled task, a removed dependency
// and a deleted task.
func (fixture planFixture) buildHistory(now time.Time) []history.Event {
	var events []history.Event
	taskByID := map[int]model.Task{}
	appendEvent := func(minutesAgo, id int, source history.Source, mutate func(*model.Task)) {
		task := taskByID[id]
		mutate(&task)
		task.ModTime = now.Add(-time.Duration(minutesAgo) * time.Minute)
		taskByID[id] = task
		events = append(events, history.Event{ID: formatID(id), At: task.ModTime, Source: source, Task: &task})
	}
	blockersByID := map[int][]model.ID{2: {"1"}, 3: {"2"}, 5: {"3", "4"}, 6: {"3"}, 7: {"5", "6"}, 9: {"10"}, 10: {"9"}}
	for i, subject := range fixture.subjects {
		id := i + 1
		appendEvent(90, id, history.SourceWatch, func(t *model.Task) {
			*t = model.Task{ID: formatID(id), Subject: subject, Status: model.Pending, BlockedBy: blockersByID[id], File: fmt.Sprintf("task_%d.json", id)}
		})
	}
	setStatus := func(minutesAgo, id int, status model.Status, owner string) {
		appendEvent(minutesAgo, id, history.SourceWatch, func(t *model.Task) {
			t.Status = status
			t.Owner = owner
		})
	}
	setStatus(80, 1, model.InProgress, fixture.owners[0])
	setStatus(62, 1, model.Completed, fixture.owners[0])
	appendEvent(62, 2, history.SourceWatch, func(t *model.Task) { t.BlockedBy = nil })
	setStatus(60, 2, model.InProgress, fixture.owners[0])
	setStatus(45, 4, model.InProgress, fixture.owners[1])
	setStatus(31, 2, model.Completed, fixture.owners[0])
	appendEvent(31, 3, history.SourceWatch, func(t *model.Task) { t.BlockedBy = nil })
	setStatus(25, 11, "cancelled", "")
	setStatus(20, 3, model.InProgress, fixture.owners[0])
	appendEvent(12, 3, history.SourceWatch, func(t *model.Task) { t.ActiveForm = fixture.activeForm })
	appendEvent(9, 6, history.SourceUser, func(t *model.Task) { t.Owner = fixture.owners[2] })
	appendEvent(8, 8, history.SourceUser, func(t *model.Task) { t.Priority = model.Low })
	appendEvent(6, 5, history.SourceUser, func(t *model.Task) {
		t.Priority = model.Urgent
		t.Timeout = model.Duration(30 * time.Minute)
		t.Retries = 2
		t.Description = fixture.description + "\n\n[note 1999-12-31T23:54:00Z dana] " + fixture.note
		t.Extra = `{"estimate":3}`
	})
	return append(events, history.Event{ID: "12", At: now.Add(-2 * time.Minute), Source: history.SourceWatch})
}

// appendAllStates extends events to cover the remaining task states. The last changes are recorded as found by a scan
// instead of observed live.
func (fixture planFixture) appendAllStates(events []history.Event, now time.Time) []history.Event {
	formatNote := func(kind model.NoteKind, author, text string) string {
		return fmt.Sprintf("\n\n[%s 1999-12-31T23:58:00Z %s] %s", kind, author, text)
	}
	events = appendTaskChange(events, now, history.SourceAgent, "4", func(t *model.Task) {
		t.Description = formatNote(model.QuestionNote, fixture.owners[1], fixture.question)
	})
	events = appendTaskChange(events, now, history.SourceAgent, "6", func(t *model.Task) {
		t.Status = model.Failed
		t.Description = fixture.markdown + formatNote(model.QuestionNote, "qa", fixture.question) + formatNote(model.AnswerNote, "dana", fixture.note) + formatNote(model.FailureNote, "qa", fixture.reason)
		t.Extra = `{"seen_at":946684200,"closed_at":"0001-01-01T00:00:00Z","branch":null,"tags":["a","b"],"ci":{"run":7}}`
	})
	events = appendTaskChange(events, now, history.SourceUser, "8", func(t *model.Task) { t.HasSentinelOwner = true })
	events = appendTaskChange(events, now, history.SourceUser, "9", func(t *model.Task) {
		t.BlockedBy = nil
		t.Owner = fixture.owners[1]
	})
	events = appendTaskChange(events, now, history.SourceScan, "10", func(t *model.Task) {
		t.ExternalBlocker = model.ExternalBlocker{Key: "blockers", Reason: fixture.reason}
	})
	events = appendTaskChange(events, now, history.SourceScan, "7", func(t *model.Task) { t.Priority = model.High })
	return appendTaskChange(events, now, history.SourceScan, "3", func(t *model.Task) {
		t.Owner = fixture.owners[2]
		t.IntendedOwner = fixture.owners[0]
	})
}

// appendCompletions extends events by completing every unfinished task.
func (fixture planFixture) appendCompletions(events []history.Event, now time.Time) []history.Event {
	for i, id := range []model.ID{"3", "4", "5", "6", "7", "8", "9", "10"} {
		events = appendTaskChange(events, now.Add(time.Duration(i-8)*10*time.Second), history.SourceWatch, id, func(t *model.Task) {
			t.Status = model.Completed
			t.Owner = cmp.Or(t.Owner, fixture.owners[i%3])
		})
	}
	return events
}

// appendTaskChange appends an event that applies mutate to the latest state of task id.
func appendTaskChange(events []history.Event, timestamp time.Time, source history.Source, id model.ID, mutate func(*model.Task)) []history.Event {
	var task model.Task
	for _, event := range events {
		if event.ID == id {
			task = *event.Task
		}
	}
	mutate(&task)
	task.ModTime = timestamp
	return append(events, history.Event{ID: id, At: timestamp, Source: source, IsEstimated: source == history.SourceScan, Task: &task})
}

// buildStoreUpdate returns the update that a store would send after events.
func buildStoreUpdate(events []history.Event, taskFormat *format.Format) store.Update {
	update := store.Update{IsLoaded: true, State: store.State{Exists: true, Format: taskFormat}, Events: events}
	seen := map[model.ID]bool{}
	for _, e := range slices.Backward(events) {
		if !seen[e.ID] && e.Task != nil {
			update.Changes = append(update.Changes, model.Change{ID: e.ID, Task: e.Task})
		}
		seen[e.ID] = true
	}
	return update
}

// goldenCase defines one golden screen: the initial board state and the keys to press.
type goldenCase struct {
	name, keys string
	options    Options
	// isEmpty simulates a directory that does not exist yet, and isReplay opens the history as a replay.
	isEmpty, isReplay bool
	// hasSessions adds the hook sessions of readSessions.
	hasSessions bool
	// extendHistory, if set, appends events to the base history.
	extendHistory func([]history.Event, time.Time) []history.Event
}

func (fixture planFixture) listGoldenCases() []goldenCase {
	return []goldenCase{
		{name: "board", keys: "#5\r"},
		{name: "board, light, showing keys", keys: "l", options: Options{Theme: canvas.Light, ShowKeys: true}},
		{name: "board, ASCII, in the pane", keys: "#7\r\tj", options: Options{Theme: canvas.Auto, ASCII: true}},
		{name: "status line", keys: "#9\ry"},
		{name: "refusal", keys: "u"},
		{name: "details", keys: "#5\r\r"},
		{name: "graph", keys: "#5\rv"},
		{name: "graph, folded and focused", keys: "#6\rvzf"},
		{name: "timeline", keys: "th"},
		{name: "needs you", keys: "!"},
		{name: "activity", keys: "Aj"},
		{name: "keys", keys: "?"},
		{name: "help", keys: "??"},
		{name: "filter", keys: "/" + fixture.filter},
		{name: "go to", keys: "#" + fixture.filter},
		{name: "assign", keys: "a\t"},
		{name: "blockers", keys: "#5\rb7"},
		{name: "cut", keys: "#5\rx"},
		{name: "note", keys: "m" + fixture.note},
		{name: "priority", keys: "p"},
		{name: "timeout", keys: "Tsoon\r"},
		{name: "delete", keys: "D"},
		{name: "restore", keys: "U"},
		{name: "new task", keys: "n"},
		{name: "edit", keys: "#5\re\t"},
		{name: "team", keys: "w"},
		{name: "say, to whom", keys: "s", hasSessions: true},
		{name: "say, what", keys: "s" + fixture.owners[1] + "\r" + fixture.note, hasSessions: true},
		{name: "agents", keys: "#3\r", hasSessions: true},
		{name: "agents, details", keys: "#3\r\r", hasSessions: true},
		{name: "agents, team", keys: "w", hasSessions: true},
		{name: "palette", keys: ":h"},
		{name: "marks", keys: "  "},
		{name: "delete a blocker", keys: "#5\rD"},
		{name: "output", keys: "#3\rO"},
		{name: "every state", keys: "#4\r", extendHistory: fixture.appendAllStates},
		{name: "every state, graph", keys: "#7\rv", extendHistory: fixture.appendAllStates},
		{name: "every state, details", keys: "#6\r\r", extendHistory: fixture.appendAllStates},
		{name: "every state, activity", keys: "A", extendHistory: fixture.appendAllStates},
		{name: "answer", keys: "#4\rQ", extendHistory: fixture.appendAllStates},
		{name: "finished", extendHistory: fixture.appendCompletions},
		{name: "empty", isEmpty: true},
		{name: "family", keys: "n", isEmpty: true},
		{name: "replay", keys: "........", isReplay: true},
	}
}

// fakeEventLoop replaces the Bubble Tea event loop inside a synctest bubble, where the clock does not advance.
type fakeEventLoop struct {
	board    *app
	messages chan tea.Msg
}

func (l fakeEventLoop) startCmd(cmd tea.Cmd) {
	if cmd != nil {
		go func() { l.messages <- cmd() }()
	}
}

// sendMsg delivers msg and all resulting messages that do not require the clock to advance.
func (l fakeEventLoop) sendMsg(msg tea.Msg) {
	l.messages <- msg
	for len(l.messages) > 0 {
		switch msg := (<-l.messages).(type) {
		case nil:
		case tea.BatchMsg:
			for _, cmd := range msg {
				l.startCmd(cmd)
			}
		default:
			_, cmd := l.board.Update(msg)
			l.board.View()
			l.startCmd(cmd)
		}
		synctest.Wait()
	}
}

func (fixture planFixture) renderGoldenCase(testCase goldenCase, size tea.WindowSizeMsg) string {
	events := fixture.buildHistory(time.Now())
	if testCase.extendHistory != nil {
		events = testCase.extendHistory(events, time.Now())
	}
	options := testCase.options
	options.Language = fixture.language
	if options.Theme == "" {
		options.Theme = canvas.Dark
	}
	options.Store = store.Open("/no-such-home/shop/.tasks", store.Options{})
	if testCase.isReplay {
		options.Replay = events
	}
	// The context is cancelled, so the store sends no updates and testCase alone determines the board state.
	eventLoop := fakeEventLoop{board: newApp(newCancelledContext(), options), messages: make(chan tea.Msg, 1024)}
	eventLoop.sendMsg(size)
	switch {
	case testCase.isReplay:
		eventLoop.startCmd(eventLoop.board.Init())
		eventLoop.sendMsg(size)
	case testCase.isEmpty:
		eventLoop.sendMsg(newUpdateMsg(eventLoop.board, store.Update{IsLoaded: true}))
	default:
		update := buildStoreUpdate(events, format.Numbered)
		if testCase.hasSessions {
			update.Transports = fixture.readSessions(options.Store.Dir())
		}
		eventLoop.sendMsg(newUpdateMsg(eventLoop.board, update))
	}
	for _, key := range testCase.keys {
		eventLoop.sendMsg(newKeyPressMsg(key))
	}
	view := eventLoop.board.View()
	heading := fmt.Sprintf("== %s | %s", testCase.name, view.WindowTitle)
	if view.Cursor != nil {
		heading += fmt.Sprintf(" | cursor %d,%d", view.Cursor.X, view.Cursor.Y)
	}
	return heading + "\n" + view.Content + "\n"
}

// The golden files contain ANSI escape sequences; view them with less -R.
func TestGoldenScreens(t *testing.T) {
	for _, fixture := range planFixtures {
		for _, size := range []tea.WindowSizeMsg{{Width: 120, Height: 40}, {Width: 80, Height: 24}, {Width: 50, Height: 40}} {
			var screens []string
			synctest.Test(t, func(*testing.T) {
				for _, testCase := range fixture.listGoldenCases() {
					screens = append(screens, fixture.renderGoldenCase(testCase, size))
				}
				time.Sleep(time.Hour) // let the boards' timers expire
			})
			compareGolden(t, filepath.Join("testdata", fmt.Sprintf("%s-%dx%d.golden", fixture.name, size.Width, size.Height)), screens)
		}
	}
}

func TestChineseScreensAreTranslatedAndFullWidth(t *testing.T) {
	fixture := planFixtures[1]
	fixture.language = i18n.Chinese
	// Names of keys, files, programs and formats are not translated, nor is the Latin text in this fixture.
	allowedLatinPattern := regexp.MustCompile(`\w+\.json|\[note|is:\w+|ctrl\+\w|\$EDITOR|(Claude|Qwen) Code|taskboard( demo)?|/no-such-home/shop/\.tasks|` +
		`enter|esc|tab|space|pgup|pgdown|shop|dana|estimate|seen_at|tags|soon|API|numbered|timestamp|hex|list|qwen|tmux`)
	size := tea.WindowSizeMsg{Width: 120, Height: 40}
	synctest.Test(t, func(t *testing.T) {
		for _, testCase := range fixture.listGoldenCases() {
			_, screen, _ := strings.Cut(ansi.Strip(fixture.renderGoldenCase(testCase, size)), "\n")
			if untranslated := regexp.MustCompile(`[a-z]{4,}`).FindAllString(allowedLatinPattern.ReplaceAllString(screen, ""), -1); untranslated != nil {
				t.Errorf("%s contains untranslated text %q:\n%s", testCase.name, untranslated, screen)
			}
			for row := range strings.Lines(screen) {
				if ansi.StringWidth(row) != size.Width {
					t.Errorf("%s: row %q does not match the screen width", testCase.name, row)
				}
			}
		}
		time.Sleep(time.Hour)
	})
}

func compareGolden(t *testing.T, path string, screens []string) {
	got := strings.Join(screens, "")
	if *updateGolden {
		panicOnError(os.WriteFile(path, []byte(got), 0o644))
	}
	golden, err := os.ReadFile(path)
	panicOnError(err)
	expected := string(golden)
	if got == expected {
		return
	}
	t.Errorf("%s differs; if the change is intended, run go test ./ui -run Golden -update", path)
	for _, screen := range screens {
		if !strings.Contains(expected, screen) {
			t.Logf("the golden file does not contain this screen:\n%s", screen)
		}
	}
}
