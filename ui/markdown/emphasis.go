package markdown

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	marked "github.com/yuin/goldmark/v2/text"
)

// emphasisParser parses asterisk emphasis. Unlike CommonMark, it treats __init__, 2*3*4 and src/**/*.go as literal
// text, and accepts **目标：**上线 as strong emphasis.
type emphasisParser struct{}

func (emphasisParser) Trigger() []byte { return []byte{'*'} }

func (emphasisParser) IsDelimiter(b byte) bool { return b == '*' }

func (emphasisParser) CanOpenCloser(_, _ *parser.Delimiter) bool { return true }

func (emphasisParser) OnMatch(delimiterCount int) ast.Node {
	if delimiterCount > 1 {
		return ast.NewStrong()
	}
	return ast.NewEmphasis()
}

func (p emphasisParser) Parse(_ ast.Node, block marked.Reader, pc parser.Context) ast.Node {
	previousRune := block.PrecedingCharacter()
	line, segment := block.PeekLine()
	rest := bytes.TrimLeft(line, "*")
	length := len(line) - len(rest)
	nextRune := ' '
	if len(rest) > 0 {
		nextRune, _ = utf8.DecodeRune(rest)
	}
	canOpen := parser.IsLeftFlankingDelimiterRun(previousRune, nextRune)
	canClose := parser.IsRightFlankingDelimiterRun(previousRune, nextRune)
	switch {
	case unicode.Is(unicode.Han, previousRune) || unicode.Is(unicode.Han, nextRune):
		canOpen = length > 1 && !unicode.IsSpace(nextRune)
		canClose = length > 1 && !unicode.IsSpace(previousRune)
	case previousRune == '/' || nextRune == '/' || length == 1 && canOpen && canClose:
		canOpen = false
		canClose = false
	}
	delimiter := parser.NewDelimiter(canOpen, canClose, length, '*', p)
	delimiter.Value = marked.NewSingleLineValueFromSegment(segment.WithStop(segment.Start+length), block.Decoder())
	block.Advance(length)
	pc.PushDelimiter(delimiter)
	return delimiter
}
