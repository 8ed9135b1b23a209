package taskfile

import (
	"bytes"
	"io"

	"taskboard/internal/i18n"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding is the character encoding of files without a byte-order mark. The zero value is UTF-8.
type Encoding struct{ charset encoding.Encoding }

// ParseEncoding looks up an encoding by a name such as "gbk" or "shift_jis".
func ParseEncoding(name string) (Encoding, error) {
	charset, err := htmlindex.Get(name)
	if err != nil {
		return Encoding{}, i18n.ErrUnknownEncoding(name).Err()
	}
	if charset == unicode.UTF8 {
		return Encoding{}, nil
	}
	return Encoding{charset}, nil
}

// String returns the name that ParseEncoding accepts, or "" for UTF-8.
func (e Encoding) String() string {
	if e.charset == nil {
		return ""
	}
	name, _ := htmlindex.Name(e.charset) // cannot fail: charset came from htmlindex
	return name
}

func (e Encoding) newDecoder() transform.Transformer {
	if e.charset != nil {
		return unicode.BOMOverride(e.charset.NewDecoder())
	}
	return unicode.BOMOverride(encoding.UTF8Validator)
}

// Decode appends the UTF-8 form of a file's bytes to buffer.
func (e Encoding) Decode(buffer, raw []byte) ([]byte, error) {
	text, _, err := transform.Append(e.newDecoder(), buffer, raw)
	return text, err
}

// NewReader is the streaming form of Decode, for input too large to buffer twice.
func (e Encoding) NewReader(raw io.Reader) io.Reader { return transform.NewReader(raw, e.newDecoder()) }

// EncodeAsOriginal encodes edited with the encoding that converts originalText back to exactly raw.
func (e Encoding) EncodeAsOriginal(edited, originalText, raw []byte) ([]byte, error) {
	for _, candidate := range []encoding.Encoding{
		e.charset, unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if candidate == nil {
			continue
		}
		if reencoded, err := candidate.NewEncoder().Bytes(originalText); err == nil && bytes.Equal(reencoded, raw) {
			return candidate.NewEncoder().Bytes(edited)
		}
	}
	return nil, i18n.ErrFileInvalidBytes.Err()
}

// canEncode reports whether e can represent text without escapes.
func (e Encoding) canEncode(text string) bool {
	if e.charset == nil {
		return true
	}
	_, err := e.charset.NewEncoder().String(text)
	return err == nil
}
