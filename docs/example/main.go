// Command example plans three tasks in a directory and works through them, as an agent written in Go would.
//
//	go run ./docs/example DIR
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"taskboard/model"
	"taskboard/store"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: example DIR, where DIR is a new or empty directory")
	}
	if err := runPlan(context.Background(), os.Args[1], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func runPlan(ctx context.Context, dir string, out io.Writer) error {
	s := store.Open(dir, store.Options{SoleAgent: true})
	actor := model.Actor{Name: "builder", Agent: true}

	// The loop below completes tasks without doing any work, so it must not run on real tasks.
	snapshot, err := s.Load()
	if err != nil {
		return err
	}
	if snapshot.Graph.Unfinished() {
		return fmt.Errorf("%s already holds unfinished tasks", dir)
	}

	var previousIDs []model.ID
	for _, subject := range []string{"Write the schema", "Build the API", "Ship"} {
		created, err := s.Apply(ctx, store.Request{Actor: actor, Edit: model.Create{Subject: subject, BlockedBy: previousIDs}})
		if err != nil {
			return err
		}
		previousIDs = []model.ID{created.Task}
	}

	for {
		claimed, err := s.ClaimWhenReady(ctx, store.Request{Actor: actor}, "")
		if errors.Is(err, store.ErrAllFinished) {
			return nil
		} else if err != nil {
			return err
		}
		// The work on claimed.Task goes here.
		completed, err := s.Apply(ctx, store.Request{Actor: actor, Edit: model.SetStatus{ID: claimed.Task, Status: model.Completed}})
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(out, completed.Summary); err != nil {
			return err
		}
	}
}
