package taskfmt

import (
	"bytes"
	"strings"
	"testing"
	"unicode"

	"taskboard/internal/text"
)

func TestSafeJSONWriterEscapesAllUnsafeRunes(t *testing.T) {
	for r := ' '; r <= unicode.MaxRune; r++ {
		if !text.IsUnsafe(r) {
			continue
		}
		var out bytes.Buffer
		const prefix = `"©…،测`
		if _, err := (SafeJSONWriter{Out: &out}).Write([]byte(prefix + string(r) + `"`)); err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(out.String(), prefix+`\u`) {
			t.Errorf("%U was written as %q", r, &out)
		}
	}
}
