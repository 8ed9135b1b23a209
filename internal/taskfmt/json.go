package taskfmt

import (
	"fmt"
	"io"
	"unicode/utf8"

	"taskboard/internal/text"
)

// SafeJSONWriter writes JSON to Out, escaping the characters that are valid in a JSON string but that a terminal
// interprets: DEL, C1 controls and bidi overrides. Each Write must contain whole tokens.
type SafeJSONWriter struct{ Out io.Writer }

func (w SafeJSONWriter) Write(encoded []byte) (int, error) {
	writtenBytes := 0
	for i := 0; i < len(encoded); {
		if encoded[i] < 0x7F {
			i++
			continue
		}
		r, size := utf8.DecodeRune(encoded[i:])
		if text.IsUnsafe(r) {
			if _, err := fmt.Fprintf(w.Out, `%s\u%04x`, encoded[writtenBytes:i], r); err != nil {
				return writtenBytes, err
			}
			writtenBytes = i + size
		}
		i += size
	}
	n, err := w.Out.Write(encoded[writtenBytes:])
	return writtenBytes + n, err
}
