package main

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"
)

// metric is a measured value (lower is better), or the error that prevented the measurement.
type metric struct {
	value float64
	unit  string
	err   error
}

// metrics maps a row name to its metric.
type metrics map[string]metric

func (m metric) isValid() bool { return m.err == nil && m.unit != "" }

// computeRowMedians returns the median of each row over rounds. An error in any round fails the row, because omitting
// that round would bias the result.
func computeRowMedians(rounds []metrics) metrics {
	valuesByRow := map[string][]metric{}
	for _, round := range rounds {
		for row, m := range round {
			valuesByRow[row] = append(valuesByRow[row], m)
		}
	}
	medians := metrics{}
	for row, values := range valuesByRow {
		slices.SortFunc(values, func(a, b metric) int { return cmp.Compare(a.value, b.value) })
		median := values[(len(values)-1)/2]
		for _, m := range values {
			median.err = cmp.Or(median.err, m.err)
		}
		medians[row] = median
	}
	return medians
}

func newDurationMetric(d time.Duration, err error) metric {
	return metric{value: float64(d) / float64(time.Millisecond), unit: " ms", err: err}
}

// samples holds repeated timings. One error fails the whole set, because omitting that sample would bias the result.
type samples struct {
	durations []time.Duration
	err       error
}

func (s *samples) addSample(d time.Duration, err error) {
	s.durations = append(s.durations, d)
	s.err = cmp.Or(s.err, err)
}

func mergeSamples(a, b samples) samples {
	return samples{durations: slices.Concat(a.durations, b.durations), err: cmp.Or(a.err, b.err)}
}

// percentile returns the p-th percentile by the nearest-rank method.
func (s samples) percentile(p float64) metric {
	if s.err != nil || len(s.durations) == 0 {
		return metric{err: s.err}
	}
	sorted := slices.Sorted(slices.Values(s.durations))
	rank := int(math.Ceil(p / 100 * float64(len(sorted))))
	return newDurationMetric(sorted[rank-1], nil)
}

func (s samples) median() metric { return s.percentile(50) }

// collectSamples calls sample until it fails or shouldContinue returns false.
func collectSamples(shouldContinue func(sampleCount int) bool, sample func() (time.Duration, error)) samples {
	var s samples
	for n := 0; s.err == nil && shouldContinue(n); n++ {
		s.addSample(sample())
	}
	return s
}

func timeCall(fn func() error) (time.Duration, error) {
	start := time.Now()
	err := fn()
	return time.Since(start), err
}

// formatNumber rounds v to three significant digits, or to an integer if v is at least 100.
func formatNumber(v float64) string {
	if v >= 100 || v == 0 {
		return formatThousands(int(math.Round(v)))
	}
	magnitude := int(math.Floor(math.Log10(math.Abs(v))))
	return strconv.FormatFloat(v, 'f', 2-magnitude, 64)
}

func formatThousands(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}
