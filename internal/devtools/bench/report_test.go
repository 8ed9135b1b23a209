package main

import (
	"errors"
	"testing"
	"time"
)

func TestFindBestPeerMetricReturnsLowestValidValue(t *testing.T) {
	newMillis := func(n int) metric { return newDurationMetric(time.Duration(n)*time.Millisecond, nil) }
	r := results{peers: []metrics{
		{rowStart: newMillis(50), rowWrite: newMillis(117), rowListJSON: newMillis(28), rowKey: newDurationMetric(0, errors.New("no frame"))},
		{rowStart: newMillis(33), rowWrite: newMillis(217), rowKey: newMillis(9)},
	}}
	for row, expected := range map[string]metric{rowStart: newMillis(33), rowWrite: newMillis(117), rowListJSON: newMillis(28), rowKey: newMillis(9), rowIdle: {}} {
		if got := r.findBestPeerMetric(row); got != expected {
			t.Errorf("%s: got %+v, expected %+v", row, got, expected)
		}
	}
}

func TestComputeRowMediansReturnsMedianOrError(t *testing.T) {
	newMillis := func(n int) metric { return newDurationMetric(time.Duration(n)*time.Millisecond, nil) }
	errNoFrame := errors.New("no frame")
	got := computeRowMedians([]metrics{
		{rowStart: newMillis(90), rowKey: newMillis(2)},
		{rowStart: newMillis(10), rowKey: newDurationMetric(0, errNoFrame)},
		{rowStart: newMillis(12), rowKey: newMillis(3)},
	})
	if got[rowStart] != newMillis(12) {
		t.Errorf("start: got %+v, expected 12 ms", got[rowStart])
	}
	if !errors.Is(got[rowKey].err, errNoFrame) {
		t.Errorf("key: got %+v, expected errNoFrame", got[rowKey])
	}
}

func TestRunRoundRobinInterleavesSamples(t *testing.T) {
	var order string
	newSampler := func(name string, sampleCount int) func(*scheduler) {
		return func(sched *scheduler) {
			collectSamples(sched.newSampleBudget(sampleCount, sampleCount, 0), func() (time.Duration, error) {
				order += name
				return 0, nil
			})
		}
	}
	runRoundRobin(newSampler("a", 2), newSampler("b", 4))
	if order != "ababbb" {
		t.Errorf("sample order is %q, expected ababbb", order)
	}
}
