package inbox

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/store/format"
)

// qwenMessage is one element of a Qwen Code inbox, which is a JSON array.
type qwenMessage struct {
	From      string `json:"from"`
	Text      string `json:"text"`
	Timestamp string `json:"timestamp"`
	Read      bool   `json:"read"`
}

func formatQwenTime(timestamp time.Time) string {
	return timestamp.UTC().Format("2006-01-02T15:04:05.000000Z")
}

func hasUnreadQwenMessage(raw []byte, m agent.Message) bool {
	var inbox []qwenMessage
	_ = json.Unmarshal(raw, &inbox) // treat a malformed inbox as empty
	return slices.ContainsFunc(inbox, func(q qwenMessage) bool { return q.Timestamp == formatQwenTime(m.At) && !q.Read })
}

func sendToQwen(ctx context.Context, location format.Team, m agent.Message, text string) error {
	name := buildFileName(location, m.To)
	unlock, err := format.Qwen.Lock().LockFiles(ctx, getInboxDir(location), []string{name})
	if err != nil {
		return err
	}
	defer unlock()
	var inbox []jsontext.Value
	raw, err := safefile.ReadFile(getInboxDir(location), name, maxFileSize)
	if len(bytes.TrimSpace(raw)) > 0 {
		err = json.Unmarshal(raw, &inbox)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return i18n.ErrInFile(name, err).Err()
	}
	encodedMessage, err := json.Marshal(qwenMessage{From: senderName, Text: text, Timestamp: formatQwenTime(m.At)}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	raw, err = json.Marshal(append(inbox, encodedMessage), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return safefile.Overwrite(filepath.Join(getInboxDir(location), name), raw)
}
