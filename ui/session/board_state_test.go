package session

import (
	"flag"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"taskboard/model"
	"taskboard/store"
)

var idGenerator = rapid.Map(rapid.IntRange(1, 10), func(i int) model.ID { return model.ID(strconv.Itoa(i)) })

func generateChange(t *rapid.T, id model.ID) model.Change {
	if rapid.IntRange(0, 3).Draw(t, "change kind") == 0 {
		return model.Change{ID: id}
	}
	statuses := []model.Status{model.Pending, model.InProgress, model.Completed, model.Blocked, "cancelled"}
	return model.Change{ID: id, Task: &model.Task{
		ID:        id,
		Status:    rapid.SampledFrom(statuses).Draw(t, "status"),
		Owner:     rapid.SampledFrom([]string{"", "ada"}).Draw(t, "owner"),
		Priority:  model.Priority(rapid.IntRange(-1, 2).Draw(t, "priority")),
		BlockedBy: rapid.SliceOfNDistinct(idGenerator, 0, 3, rapid.ID).Draw(t, "blockers"),
		ModTime:   time.Unix(rapid.Int64Range(0, 3).Draw(t, "time"), 0),
	}}
}

func checkIncrementalUpdateMatchesRebuild(t *rapid.T) {
	board := newBoardState()
	query := rapid.SampledFrom([]string{"is:ready", "is:blocked", "is:done", "@ada"}).Draw(t, "query")
	board.setFilter(model.ParseFilter(query))
	// Cards are moved incrementally only in a plan larger than maxSmallPlanSize.
	padding := store.Update{IsLoaded: true}
	for i := range rapid.SampledFrom([]int{0, maxSmallPlanSize + 1}).Draw(t, "padding") {
		id := model.ID(strconv.Itoa(100 + i))
		padding.Changes = append(padding.Changes, model.Change{ID: id, Task: &model.Task{ID: id, Status: model.InProgress}})
	}
	board.updateState(padding, time.Now())
	for range 30 {
		update := store.Update{IsLoaded: true}
		for _, id := range rapid.SliceOfNDistinct(idGenerator, 1, 3, rapid.ID).Draw(t, "ids") {
			update.Changes = append(update.Changes, generateChange(t, id))
		}
		board.updateState(update, time.Now())
		rebuilt := *board
		rebuilt.depths = depthCache{}
		rebuilt.rebuildColumns()
		if board.counts != rebuilt.counts {
			t.Fatalf("counts = %v, expected %v", board.counts, rebuilt.counts)
		}
		for column := range board.allCards {
			if !slices.Equal(normalizeOrder(board, board.allCards[column]), normalizeOrder(board, rebuilt.allCards[column])) || !slices.Equal(normalizeOrder(board, board.filteredCards[column]), normalizeOrder(board, rebuilt.filteredCards[column])) {
				t.Fatalf("column %d is %v, expected %v", column, model.CollectIDs(board.allCards[column]), model.CollectIDs(rebuilt.allCards[column]))
			}
		}
	}
}

// normalizeOrder sorts the pending cards that follow the ready ones by ID in a large plan, because the cached depths of
// transitive dependents may be stale there.
func normalizeOrder(board *boardState, cards []*model.Node) []*model.Node {
	cards = slices.Clone(cards)
	firstUnreadyIndex := slices.IndexFunc(cards, func(n *model.Node) bool { return !n.IsReady() })
	if board.allCards.TotalCount() > maxSmallPlanSize && firstUnreadyIndex >= 0 && GetColumn(cards[firstUnreadyIndex].Task.Status) == PendingColumn {
		slices.SortFunc(cards[firstUnreadyIndex:], compareByID)
	}
	return cards
}

func TestIncrementalUpdateMatchesRebuild(t *testing.T) {
	// Rapid increments the seed for each case, so the seeds are widely spaced to avoid overlap.
	for _, seed := range []string{"1", "1000003", "2000003", "3000017"} {
		if err := flag.Set("rapid.seed", seed); err != nil {
			t.Fatal(err)
		}
		t.Run(seed, rapid.MakeCheck(checkIncrementalUpdateMatchesRebuild))
	}
}
