package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// replacementPairs is a sequence of rune pairs: an ambiguous-width rune followed by its replacement.
const replacementPairs = `“"”"‘'’'…⋯—-–-―-‐-·∙•∙×x÷/→>←<↑^↓v⇒>≥⩾≤⩽≈~°⁰※*★*☆*●*○o■#□o◆*√✓─-━-│|├+└+`

// ReplaceAmbiguousWidth replaces each East Asian ambiguous-width rune in s with a similar rune that is one cell wide on
// every terminal.
func ReplaceAmbiguousWidth(s string) string { return strings.Map(replaceAmbiguousRune, s) }

func replaceAmbiguousRune(r rune) rune {
	if !isAmbiguousWidth(r) {
		return r
	}
	if _, after, found := strings.Cut(replacementPairs, string(r)); found {
		return []rune(after)[0]
	}
	// Use the base character of the NFKD decomposition, such as "e" for "é" and "1" for "①".
	if baseRune := []rune(norm.NFKD.String(string(r)))[0]; baseRune <= unicode.MaxASCII {
		return baseRune
	}
	return '?'
}

func isAmbiguousWidth(r rune) bool {
	return r > unicode.MaxASCII && width.LookupRune(r).Kind() == width.EastAsianAmbiguous && !unicode.In(r, unicode.Mn, unicode.Cf)
}
