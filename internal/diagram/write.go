package diagram

import (
	"bufio"
	"fmt"
	"io"
	"unicode/utf8"

	"taskboard/internal/i18n"
	"taskboard/internal/text"
	"taskboard/model"
)

// nodeStyle is the appearance of a task state in text, Mermaid and DOT output.
type nodeStyle struct {
	name              string
	glyph, asciiGlyph rune
	fill, stroke      string
}

var (
	doneStyle        = nodeStyle{name: "done", glyph: '✓', asciiGlyph: 'x', fill: "#dcfce7", stroke: "#16a34a"}
	runningStyle     = nodeStyle{name: "running", glyph: '◐', asciiGlyph: '*', fill: "#fef3c7", stroke: "#d97706"}
	readyStyle       = nodeStyle{name: "ready", glyph: '▸', asciiGlyph: '>', fill: "#dbeafe", stroke: "#2563eb"}
	waitingStyle     = nodeStyle{name: "waiting", glyph: '○', asciiGlyph: 'o', fill: "#f4f4f5", stroke: "#71717a"}
	failedStyle      = nodeStyle{name: "dead", glyph: '✗', asciiGlyph: '!', fill: "#fee2e2", stroke: "#dc2626"}
	questionStyle    = nodeStyle{name: "asking", glyph: '?', asciiGlyph: '?', fill: "#fee2e2", stroke: "#dc2626"}
	unclaimableStyle = nodeStyle{name: "kept", glyph: '▹', asciiGlyph: 'o', fill: "#f4f4f5", stroke: "#2563eb"}
	heldStyle        = nodeStyle{name: "held", glyph: '‖', asciiGlyph: '=', fill: "#f4f4f5", stroke: "#d97706"}
	cancelledStyle   = nodeStyle{name: "cancelled", glyph: '⊘', asciiGlyph: '/', fill: "#e4e4e7", stroke: "#a1a1aa"}
)

func (d *Diagram) getNodeStyle(n *model.Node) nodeStyle {
	switch {
	case n.IsCompleted():
		return doneStyle
	case n.Task == nil || n.Task.Status == model.Failed:
		return failedStyle
	case n.IsUnsatisfiable():
		return cancelledStyle
	}
	switch {
	case n.Task.HasOpenQuestion():
		return questionStyle
	case n.Task.Status == model.InProgress:
		return runningStyle
	case n.Task.IsHeld():
		return heldStyle
	case n.IsAvailable(d.rules):
		return readyStyle
	case n.IsReady():
		return unclaimableStyle
	}
	return waitingStyle
}

// formatLabel returns n's ID, subject and owner as one sanitized line.
func (d *Diagram) formatLabel(n *model.Node, language i18n.Language) string {
	label := d.graph.ShortenID(n.ID)
	if n.Task == nil {
		return i18n.DiagramMissingBlocker(text.SanitizeLine(label)).Localize(language)
	}
	label += " " + n.Task.Subject
	if owner := n.Task.Owner; owner != "" {
		if d.FormatOwner != nil {
			owner = d.FormatOwner(n.Task)
		}
		label += " @" + owner
	}
	return text.SanitizeLine(label)
}

// WriteText writes the diagram to w as plain text, with each task's status icon as its marker.
func (d *Diagram) WriteText(w io.Writer, language i18n.Language, useASCII bool) error {
	out := bufio.NewWriter(w)
	cells := make([]Cell, d.Width())
	var line []byte
	for i := range d.Len() {
		row := d.renderRowInto(cells, i)
		line = line[:0]
		for _, c := range row.Cells {
			line = utf8.AppendRune(line, d.getCellRune(c, useASCII))
		}
		_, _ = fmt.Fprintf(out, "%s  %s%s\n", line, d.formatLabel(row.Node, language), d.formatAnnotations(row, language))
	}
	return out.Flush() // Flush returns the first write error
}

func (d *Diagram) getCellRune(c Cell, useASCII bool) rune {
	switch {
	case c.IsMarker && useASCII:
		return d.getNodeStyle(c.Source).asciiGlyph
	case c.IsMarker:
		return d.getNodeStyle(c.Source).glyph
	case useASCII:
		return c.ASCIIRune()
	}
	return c.Rune
}

func (d *Diagram) formatAnnotations(row Row, language i18n.Language) string {
	var annotations []i18n.Message
	if row.IsCritical {
		annotations = append(annotations, i18n.DiagramCriticalPath)
	}
	if row.IsInCycle {
		annotations = append(annotations, i18n.ProblemKindCycle)
	}
	if len(row.UnroutedBlockerIDs) > 0 {
		names := make([]string, len(row.UnroutedBlockerIDs))
		for i, id := range row.UnroutedBlockerIDs {
			names[i] = text.SanitizeLine(d.graph.ShortenID(id))
		}
		annotations = append(annotations, i18n.DiagramUndrawnBlockers(names))
	}
	if len(annotations) == 0 {
		return ""
	}
	return "  [" + i18n.JoinStatements(annotations...).Localize(language) + "]"
}
