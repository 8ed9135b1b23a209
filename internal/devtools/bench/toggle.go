package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	keyEscape    = "\x1b"
	keyBackspace = "\x7f"
)

// A keyToggle is a pair of keys that undo each other, such as j and k. It records which cells differ between their two
// screens, so it does not depend on the layout, and clock or activity feed updates are not mistaken for the response to
// a key.
type keyToggle struct {
	term  *terminal
	keys  [2]string
	cells []toggleCell
}

// A toggleCell is a cell position and its state after each of the two keys.
type toggleCell struct {
	x, y          int
	stateAfterKey [2]cellState
}

// A cellState is a cell's content and style.
type cellState struct{ content, style string }

type screenSnapshot [screenHeight][screenWidth]cellState

var errNoEffect = errors.New("the key has no effect on the screen")

func (t *terminal) readCell(x, y int) cellState {
	cell := t.screen.CellAt(x, y)
	if cell == nil {
		return cellState{}
	}
	return cellState{content: cell.Content, style: cell.Style.String()}
}

func (t *terminal) captureScreen() *screenSnapshot {
	var snapshot screenSnapshot
	for y := range snapshot {
		for x := range snapshot[y] {
			snapshot[y][x] = t.readCell(x, y)
		}
	}
	return &snapshot
}

// sendKeyAndWait sends key without timing it and waits until the program is idle.
func (t *terminal) sendKeyAndWait(key string) error {
	if _, err := t.sendKey(key); err != nil {
		return err
	}
	return t.waitUntilIdle()
}

// calibrateToggle sends each key twice and records the cells that changed consistently both times.
func (t *terminal) calibrateToggle(forward, reverse string) (*keyToggle, error) {
	pair := &keyToggle{term: t, keys: [2]string{forward, reverse}}
	var snapshots [4]*screenSnapshot
	for i := range snapshots {
		if err := t.sendKeyAndWait(pair.keys[i%2]); err != nil {
			return nil, err
		}
		snapshots[i] = t.captureScreen()
	}
	for y := range screenHeight {
		for x := range screenWidth {
			a := snapshots[0][y][x]
			b := snapshots[1][y][x]
			if a != b && a == snapshots[2][y][x] && b == snapshots[3][y][x] {
				pair.cells = append(pair.cells, toggleCell{x: x, y: y, stateAfterKey: [2]cellState{a, b}})
			}
		}
	}
	if len(pair.cells) == 0 {
		return nil, errNoEffect
	}
	return pair, nil
}

// computeMatchScore returns the number of cells in the state for keys[keyIndex] minus the number in the state for the
// other key.
func (pair *keyToggle) computeMatchScore(keyIndex int) int {
	score := 0
	for _, cell := range pair.cells {
		switch pair.term.readCell(cell.x, cell.y) {
		case cell.stateAfterKey[keyIndex]:
			score++
		case cell.stateAfterKey[1-keyIndex]:
			score--
		}
	}
	return score
}

// timeKey sends keys[keyIndex] and returns the time until the last pty read that increased its match score.
func (pair *keyToggle) timeKey(keyIndex int) (time.Duration, error) {
	if pair.computeMatchScore(keyIndex) > 0 {
		return 0, fmt.Errorf("the screen changed before %q was sent", pair.keys[keyIndex])
	}
	start, err := pair.term.sendKey(pair.keys[keyIndex])
	if err != nil {
		return 0, err
	}
	bestScore := 0
	end, err := pair.term.processOutput(pair.term.timeout, func(time.Time) bool {
		bestScore = pair.computeMatchScore(keyIndex)
		return bestScore > 0
	})
	if err != nil {
		return 0, err
	}
	// A frame can span several reads.
	err = pair.term.processOutputFor(generateInputDelay(), func(readTime time.Time) {
		if score := pair.computeMatchScore(keyIndex); score > bestScore {
			bestScore = score
			end = readTime
		}
	})
	return end.Sub(start), err
}

// generateInputDelay returns the delay between inputs. The jitter keeps inputs from synchronizing with the frame rate.
func generateInputDelay() time.Duration { return 30*time.Millisecond + rand.N(17*time.Millisecond) }

// sampleKeys times both keys alternately while shouldContinue returns true.
func (pair *keyToggle) sampleKeys(shouldContinue func(sampleCount int) bool) (forward, reverse samples) {
	for n := 0; forward.err == nil && reverse.err == nil && shouldContinue(n); n++ {
		forward.addSample(pair.timeKey(0))
		if forward.err == nil {
			reverse.addSample(pair.timeKey(1))
		} else {
			reverse.err = forward.err
		}
	}
	return forward, reverse
}

// timeKeys calibrates the key pair and samples its latency on an idle board.
func (t *terminal) timeKeys(forward, reverse string) (samples, samples) {
	pair, err := t.calibrateToggle(forward, reverse)
	if err != nil {
		return samples{err: err}, samples{err: err}
	}
	return pair.sampleKeys(t.scheduler.newSampleBudget(3, 20, 3*time.Second))
}

// timeNavigation returns the median latency of the j and k keys.
func (t *terminal) timeNavigation() metric { return mergeSamples(t.timeKeys("j", "k")).median() }
