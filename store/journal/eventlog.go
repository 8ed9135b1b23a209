package journal

import (
	"bytes"
	"io"
	"io/fs"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/model/history"
	"taskboard/store/format"
	"taskboard/store/internal/taskfile"
)

const (
	historyVersion = 2
	// outputVersion is the schema version of "log --json". Adding keys does not change it.
	outputVersion = 1
	// Escapes can make an event several times the size of its task's file.
	maxEventSize = 8 * taskfile.MaxSize
)

// logLine is an event as it is stored and as "log --json" prints it.
type logLine struct {
	Version int `json:"v"`
	history.Event
	// Mode is the task file's mode, used to restore it. It is stored but not printed.
	Mode fs.FileMode `json:"mode,omitzero"`
	// Description is human-readable text for the printed log. It is neither stored nor read back.
	Description string `json:"what,omitzero"`
}

var lenientOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

var errNewerHistory = i18n.ErrHistoryVersionUnsupported.Err()

// AppendEvent appends e and its description to buffer as one line of JSON.
func AppendEvent(buffer *bytes.Buffer, e history.Event, description string) error {
	return logLine{Version: outputVersion, Event: e, Description: description}.appendTo(buffer)
}

func (l logLine) appendTo(buffer *bytes.Buffer) error {
	l.At = l.At.UTC()
	if err := json.MarshalWrite(buffer, &l, lenientOptions...); err != nil {
		return err
	}
	return buffer.WriteByte('\n')
}

func parseEvent(line []byte) (history.Event, error) {
	l, err := parseLine(line)
	return l.Event, err
}

func parseLine(line []byte) (logLine, error) {
	var l logLine
	err := json.Unmarshal(line, &l, lenientOptions...)
	switch {
	case l.Version > historyVersion:
		return logLine{}, errNewerHistory
	case err != nil || l.Version < 1 || l.ID == "" || l.At.IsZero():
		return logLine{}, i18n.ErrInvalidEventLine.Err()
	}
	if l.Task != nil {
		l.Task.ID = l.ID
		l.Task.ModTime = l.At
	}
	return l, nil
}

// MaxReplaySize is the maximum input size of ReadEvents, in bytes.
const MaxReplaySize = 512 << 20

// ReadEvents parses the output of "log --json". corruptCount is the number of lines that are not valid events.
func ReadEvents(r io.Reader) (events []history.Event, corruptCount int, err error) {
	text := io.MultiReader(io.LimitReader(format.Encoding{}.NewReader(r), MaxReplaySize), bytes.NewReader([]byte("\n")))
	length, corruptCount, err := scanEvents(text, func(e history.Event) { events = append(events, e) })
	if length > MaxReplaySize {
		err = i18n.ErrFileTooLarge(MaxReplaySize).Err()
	}
	return events, corruptCount, err
}

// extractEventID returns the quoted id at the start of a stored line, or nil. It is much faster than parsing the line.
func extractEventID(line []byte) []byte {
	rest, ok := bytes.CutPrefix(line, []byte(`{"v":2,"id":`))
	if !ok {
		rest, ok = bytes.CutPrefix(line, []byte(`{"v":1,"id":`))
	}
	if !ok {
		return nil
	}
	quotedID, _ := jsontext.NewDecoder(bytes.NewBuffer(rest), lenientOptions...).ReadValue()
	return rest[:len(quotedID)]
}

func quoteID(id model.ID) []byte {
	quoted, _ := jsontext.AppendQuote(nil, id) // invalid UTF-8 becomes U+FFFD, as it does in a stored line
	return quoted
}
