package diagram

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"taskboard/internal/i18n"
)

// exportSyntax holds the format strings of a graph description language. Nodes are identified by row index, so task
// text appears only in labels.
type exportSyntax struct {
	header, footer string
	// nodeFormat takes the row index, the label, and the nodeStyle's name, fill and stroke.
	nodeFormat string
	// edgeFormat and criticalEdgeFormat take the row indexes of the blocker and the dependent.
	edgeFormat, criticalEdgeFormat string
	escapeLabel                    func(string) string
}

// WriteMermaid writes the diagram as a Mermaid flowchart, with the critical path in thick arrows.
func (d *Diagram) WriteMermaid(w io.Writer) error {
	var classes strings.Builder
	var usedStyles []nodeStyle
	for _, v := range d.rows {
		if style := d.getNodeStyle(d.nodes[v]); !slices.Contains(usedStyles, style) {
			usedStyles = append(usedStyles, style)
			fmt.Fprintf(&classes, "  classDef %s fill:%s,stroke:%s,color:#18181b\n", style.name, style.fill, style.stroke)
		}
	}
	return d.writeGraph(w, exportSyntax{
		header:             "flowchart TD\n",
		footer:             classes.String(),
		nodeFormat:         "  n%[1]d(\"%[2]s\"):::%[3]s\n",
		edgeFormat:         "  n%d --> n%d\n",
		criticalEdgeFormat: "  n%d ==> n%d\n",
		escapeLabel:        escapeMermaid,
	})
}

// WriteDOT writes the diagram for Graphviz, with the critical path in thick arrows.
func (d *Diagram) WriteDOT(w io.Writer) error {
	return d.writeGraph(w, exportSyntax{
		header:             "digraph tasks {\n  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n",
		footer:             "}\n",
		nodeFormat:         "  n%[1]d [label=\"%[2]s\", fillcolor=\"%[4]s\", color=\"%[5]s\"];\n",
		edgeFormat:         "  n%d -> n%d;\n",
		criticalEdgeFormat: "  n%d -> n%d [penwidth=3];\n",
		escapeLabel:        escapeDOT,
	})
}

func (d *Diagram) writeGraph(w io.Writer, syntax exportSyntax) error {
	out := bufio.NewWriter(w)
	_, _ = out.WriteString(syntax.header)
	for row, v := range d.rows {
		style := d.getNodeStyle(d.nodes[v])
		label := string(style.glyph) + " " + d.formatLabel(d.nodes[v], i18n.Script)
		_, _ = fmt.Fprintf(out, syntax.nodeFormat, row, syntax.escapeLabel(label), style.name, style.fill, style.stroke)
	}
	for row, v := range d.rows {
		for _, b := range d.blockers.neighbours(v) {
			format := syntax.edgeFormat
			if p := d.positions[b]; p.isCritical && int(p.nextCriticalRow) == row {
				format = syntax.criticalEdgeFormat
			}
			_, _ = fmt.Fprintf(out, format, d.positions[b].row, row)
		}
	}
	_, _ = out.WriteString(syntax.footer)
	return out.Flush() // Flush returns the first write error
}

// escapeMermaid encodes the punctuation in s as entity codes, because Mermaid interprets HTML, Markdown, links, icons,
// formulas and directives even inside quotes.
func escapeMermaid(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r > unicode.MaxLatin1 || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,-/()?'·", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	// Mermaid parses any line that contains "direction TB" as a direction statement.
	return strings.ReplaceAll(b.String(), "direction", "#100;irection")
}

// U+FFFE and U+FFFF would make Graphviz's SVG invalid.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\uFFFE", "\uFFFD", "\uFFFF", "\uFFFD")

// escapeDOT escapes s and splits it every maxLineRunes runes, because Graphviz limits both string length and node
// width.
func escapeDOT(s string) string {
	const maxLineRunes = 200
	var lines []string
	for line := range slices.Chunk([]rune(s), maxLineRunes) {
		lines = append(lines, dotEscaper.Replace(string(line)))
	}
	return strings.Join(lines, `\n" + "`)
}
