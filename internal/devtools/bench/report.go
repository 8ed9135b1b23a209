package main

import (
	"fmt"
	"slices"
	"strings"
)

// results holds the metrics of each program on one plan.
type results struct {
	candidate, baseline metrics
	// peers has the same order as bench.peers.
	peers []metrics
}

// findBestPeerMetric returns the lowest valid metric of any peer for row.
func (r results) findBestPeerMetric(row string) metric {
	var best metric
	for _, peer := range r.peers {
		if m := peer[row]; m.isValid() && (!best.isValid() || m.value < best.value) {
			best = m
		}
	}
	return best
}

// reportRow is a table row with a ratio and the target for that ratio.
type reportRow struct {
	name string
	// The ratio is numerator / denominator.
	numerator, denominator metric
	// A value of 0 means no target.
	minRatio, maxRatio float64
}

// printResults prints a Markdown table, omitting empty rows and columns.
func (b *bench) printResults(title, ratioName string, r results, reportRows []reportRow) {
	header := []string{"", taskboard.name, "baseline", "Change"}
	for i := range r.peers {
		header = append(header, b.peers[i].name)
	}
	rows := [][]string{append(header, ratioName, "Target")}
	for _, row := range reportRows {
		candidate := r.candidate[row.name]
		if candidate.err != nil {
			b.failureCount++
		}
		baseline := r.baseline[row.name]
		cells := []string{candidate.formatCell(), baseline.formatCell(), formatChange(baseline, candidate)}
		for _, peer := range r.peers {
			cells = append(cells, peer[row.name].formatCell())
		}
		if strings.Join(cells, "") != "" {
			ratio, targetStatus := row.evaluateTarget()
			rows = append(rows, slices.Concat([]string{row.name}, cells, []string{ratio, targetStatus}))
		}
	}
	printTable(title, rows)
}

func formatChange(before, after metric) string {
	if !before.isValid() || !after.isValid() || before.value == 0 {
		return ""
	}
	return fmt.Sprintf("%+.0f%%", 100*(after.value/before.value-1))
}

func printTable(title string, rows [][]string) {
	if len(rows) < 2 {
		return
	}
	for col := len(rows[0]) - 1; col > 0; col-- {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[col] != "" }) {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], col, col+1)
			}
		}
	}
	fmt.Printf("\n### %s\n\n", title)
	for i, row := range rows {
		fmt.Println("|", strings.Join(row, " | "), "|")
		if i == 0 {
			fmt.Println("|---|" + strings.Repeat("--:|", len(row)-1))
		}
	}
}

func (row reportRow) evaluateTarget() (ratio, targetStatus string) {
	if !row.numerator.isValid() || !row.denominator.isValid() {
		return "", ""
	}
	// An idle program can use zero CPU time, which makes the quotient infinite.
	quotient := row.numerator.value / row.denominator.value
	ratio = "∞"
	if row.denominator.value != 0 {
		ratio = formatNumber(quotient) + "x"
	}
	switch {
	case row.minRatio > 0:
		targetStatus = fmt.Sprintf("≥ %gx %s", row.minRatio, formatTargetResult(quotient >= row.minRatio))
	case row.maxRatio > 0:
		targetStatus = fmt.Sprintf("≤ %gx %s", row.maxRatio, formatTargetResult(quotient <= row.maxRatio))
	}
	return ratio, targetStatus
}

func formatTargetResult(isMet bool) string {
	if isMet {
		return "met"
	}
	return "**missed**"
}

var cellEscaper = strings.NewReplacer("|", `\|`, "\n", "; ")

func (m metric) formatCell() string {
	switch {
	case m.err != nil:
		return cellEscaper.Replace(m.err.Error())
	case m.unit == "":
		return ""
	}
	return formatNumber(m.value) + m.unit
}

func formatTitle(name string, size int) string {
	return fmt.Sprintf("%s, %s tasks", name, formatThousands(size))
}
