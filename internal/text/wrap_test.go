package text

import (
	"slices"
	"strings"
	"testing"
)

func wrapToLines(s string, width int) (lines []string) {
	for start, end := range WrapParagraph(s, width) {
		lines = append(lines, s[start:end])
	}
	return lines
}

func TestWrapBreaksAtLineBreakOpportunities(t *testing.T) {
	for _, testCase := range []struct {
		text  string
		width int
		lines string
	}{
		{"", 10, ""},
		{"one two three", 7, "one two|three"},
		{"  indented words here", 12, "  indented|words here"},
		{"1. 实现支付接口与失败重试", 12, "1. 实现支付|接口与失败重|试"},
		{"步骤如下： 2. 读取", 14, "步骤如下：|2. 读取"},
		{"支付接口，重试", 8, "支付接|口，重试"},
		{"实现接口（v2）", 10, "实现接口|（v2）"},
		{"调用 PaymentService 接口", 16, "调用|PaymentService|接口"},
		{"1. abcdefghijkl", 8, "1. abcde|fghijkl"},
	} {
		if got := strings.Join(wrapToLines(testCase.text, testCase.width), "|"); got != testCase.lines {
			t.Errorf("wrapping %q at width %d = %q, expected %q", testCase.text, testCase.width, got, testCase.lines)
		}
	}
}

func TestWrapRespectsWidthAndDropsOnlySpaces(t *testing.T) {
	const s = "  1. 把 cart 接到（支付）接口，   see https://example.com/a/very-long/path?x=1 🚀 é - 2、 完。  "
	for width := 2; width < len(s); width++ {
		lines := wrapToLines(s, width)
		isTooWide := slices.ContainsFunc(lines, func(line string) bool { return Width(line) > width })
		if isTooWide || strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(s, " ", "") {
			t.Errorf("width %d: a line is too wide or text was lost: %q", width, lines)
		}
	}
}

func TestReplaceAmbiguousWidthPreservesWidthAndRemovesAmbiguity(t *testing.T) {
	if got := ReplaceAmbiguousWidth("“支付”→café ①"); got != `"支付">cafe 1` {
		t.Errorf("ReplaceAmbiguousWidth returned %q", got)
	}
	for r := rune(0xA0); r < 0x2800; r++ {
		if replacement := replaceAmbiguousRune(r); isAmbiguousWidth(replacement) || Width(string(replacement)) != Width(string(r)) {
			t.Errorf("%q was replaced by %q, expected an unambiguous rune of the same width", r, replacement)
		}
	}
}
