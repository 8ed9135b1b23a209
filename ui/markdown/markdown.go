// Package markdown renders Markdown as lines of spans. Descriptions often contain plain text, paths and code that are
// not intended as Markdown, so line breaks, HTML tags, underscores and backslashes are preserved.
package markdown

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	marked "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"taskboard/internal/text"
	"taskboard/ui/canvas"
)

const (
	// maxSourceBytes limits the input to the parser, which is slow on some inputs. Longer text is only word-wrapped.
	maxSourceBytes = 32 << 10
	// minTextWidth is the remaining text width at which nested blocks are no longer indented.
	minTextWidth = 12
)

// Render renders source as lines of at most width cells, each with a one-cell left margin.
func Render(c *canvas.Canvas, source string, style canvas.Style, width int) []canvas.Line {
	if len(source) > maxSourceBytes {
		return canvas.Wrap(source, style, width)
	}
	r := renderer{canvas: c, source: []byte(text.SanitizeMultiline(source)), style: style, width: width - 1}
	r.prefix = canvas.Line{canvas.SpaceSpan(1)}
	r.continuationPrefix = r.prefix
	r.renderBlocks(sharedParser().Parse(r.source))
	return r.lines
}

var sharedParser = sync.OnceValue(newParser)

func newParser() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewThematicBreakParser(), 1),
			util.Prioritized(parser.NewListParser(), 2),
			util.Prioritized(parser.NewListItemParser(), 3),
			util.Prioritized(parser.NewCodeBlockParser(), 4),
			util.Prioritized(parser.NewATXHeadingParser(), 5),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 6),
			util.Prioritized(parser.NewBlockquoteParser(), 7),
			util.Prioritized(parser.NewParagraphParser(), 8),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized[parser.InlineParser](emphasisParser{}, 3),
		),
	)
}

// renderer holds the state and the accumulated output of one Render call.
type renderer struct {
	canvas *canvas.Canvas
	source []byte
	style  canvas.Style
	width  int
	lines  []canvas.Line
	// prefix starts the next line, and continuationPrefix starts each line after it.
	prefix, continuationPrefix canvas.Line
	// currentLine holds the spans written since the last flushLine call.
	currentLine canvas.Line
}

func (r *renderer) writeSpan(style canvas.Style, s string) {
	r.currentLine = append(r.currentLine, style.Text(s))
}

func (r *renderer) flushLine() {
	r.lines = append(r.lines, r.currentLine.Wrap(r.width, r.prefix, r.continuationPrefix)...)
	r.prefix = r.continuationPrefix
	r.currentLine = nil
}

// renderIndented renders the child blocks of parent, prefixing the first line with marker and the other lines with
// indent.
func (r *renderer) renderIndented(parent ast.Node, marker, indent canvas.Span) {
	outerPrefix := r.continuationPrefix
	if r.width-outerPrefix.Width() > minTextWidth {
		r.prefix = append(slices.Clip(r.prefix), marker)
		r.continuationPrefix = append(slices.Clip(r.continuationPrefix), indent)
	}
	r.renderBlocks(parent)
	if !parent.HasChildren() {
		r.flushLine()
	}
	r.prefix = outerPrefix
	r.continuationPrefix = outerPrefix
}

func (r *renderer) renderBlocks(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		followsBlankLine := n.(ast.BlockNode).HasBlankPreviousLines()
		if previous := n.PreviousSibling(); previous != nil && followsBlankLine && previous.Kind() != ast.KindHeading {
			r.flushLine()
		}
		r.renderBlock(n)
	}
}

func (r *renderer) renderBlock(n ast.Node) {
	c := r.canvas
	switch n := n.(type) {
	case *ast.Heading:
		r.renderInlines(n, canvas.Bold+r.style)
		r.flushLine()
		r.lines[len(r.lines)-1] = append(r.lines[len(r.lines)-1], canvas.Plain.Heading(""))
	case *ast.ThematicBreak:
		r.writeSpan(c.BorderStyle, strings.Repeat(c.HorizontalLine, max(0, r.width-r.continuationPrefix.Width())))
		r.flushLine()
	case *ast.List:
		r.renderBlocks(n)
	case *ast.ListItem:
		marker := c.Muted.Text(r.formatListMarker(n) + " ")
		r.renderIndented(n, marker, canvas.SpaceSpan(canvas.Width(marker.Text)))
	case *ast.Blockquote:
		quotePrefix := c.BorderStyle.Text(c.VerticalLine + " ")
		r.renderIndented(n, quotePrefix, quotePrefix)
	case *ast.CodeBlock:
		for line := range strings.Lines(n.Value.Str(r.source)) {
			r.writeSpan(c.Ready, "  "+strings.TrimSuffix(line, "\n"))
			r.flushLine()
		}
	default:
		r.renderInlines(n, r.style)
		r.flushLine()
	}
}

func (r *renderer) formatListMarker(item *ast.ListItem) string {
	list := item.Parent().(*ast.List)
	if !list.IsOrdered() {
		return r.canvas.Bullet
	}
	number := list.Start
	for previous := item.PreviousSibling(); previous != nil; previous = previous.PreviousSibling() {
		number++
	}
	return strconv.Itoa(number) + string(list.Marker)
}

func (r *renderer) renderInlines(parent ast.Node, style canvas.Style) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			r.writeSpan(style, n.Value.Str(r.source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				r.flushLine()
			}
		case *ast.CodeSpan:
			r.writeSpan(style+r.canvas.Ready, n.Value.Value(r.source))
		case *ast.Emphasis:
			r.renderInlines(n, style+canvas.Italic)
		case *ast.Strong:
			r.renderInlines(n, style+canvas.Bold)
		case *ast.Link:
			r.renderLink(n, style, n.Destination)
		case *ast.Image:
			r.renderLink(n, style, n.Destination)
		}
	}
}

func (r *renderer) renderLink(label ast.Node, style canvas.Style, destination marked.SingleLineValue) {
	r.renderInlines(label, style+r.canvas.Accent)
	r.writeSpan(r.canvas.Muted, " ("+destination.Str(r.source)+")")
}
