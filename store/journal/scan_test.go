package journal

import "testing"

func TestSplitterSearchesEachByteOnce(t *testing.T) {
	split := newCompleteLinesSplitter()
	if length, _, _ := split([]byte("abc"), false); length != 0 {
		t.Fatalf("an incomplete line gave %d bytes", length)
	}
	// A scanner never changes the bytes that it has passed. The newline shows whether they are searched again.
	if length, _, _ := split([]byte("a\ncdef"), false); length != 0 {
		t.Fatal("the first three bytes were searched again")
	}
	if _, lines, _ := split([]byte("abcdef\ng\nh"), false); string(lines) != "abcdef\ng\n" {
		t.Fatalf("the complete lines are %q", lines)
	}
	if _, lines, _ := split([]byte("h\n"), false); string(lines) != "h\n" {
		t.Fatalf("the next line is %q", lines)
	}
}
