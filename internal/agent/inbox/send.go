package inbox

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"taskboard/internal/agent"
	"taskboard/internal/i18n"
	"taskboard/internal/safefile"
	"taskboard/store/format"
)

// senderName is the "from" value of taskboard's messages.
const senderName = "user"

func buildFileName(location format.Team, name string) string {
	if location.Style == format.QwenRoster {
		return name + ".json"
	}
	return name + ".jsonl"
}

// formatUnixSeconds formats timestamp as it appears in an inbox line. The result also serves as the line's lookup key.
func formatUnixSeconds(timestamp time.Time) string {
	return fmt.Sprintf("%d.%06d", timestamp.Unix(), timestamp.Nanosecond()/1000)
}

// sendBatch writes messages, which share a recipient and timestamp, as one inbox entry. It does nothing if the entry exists,
// as it does after a crash between sending and recording.
func sendBatch(ctx context.Context, location format.Team, messages []agent.Message) error {
	firstMessage := messages[0]
	if !isInboxName(firstMessage.To) || !getCapabilities(location.Style).HasLeadInbox {
		return i18n.WarnNoInboxes.Err()
	}
	if hasUnreadMessage(location, firstMessage, map[string][]byte{}) {
		return nil
	}
	if err := createInboxDir(location); err != nil {
		return err
	}
	if location.Style == format.QwenRoster {
		return sendToQwen(ctx, location, firstMessage, joinMessageText(messages))
	}
	return safefile.AppendLine(getInboxDir(location), buildFileName(location, firstMessage.To), encodeLine(location.Style, firstMessage, joinMessageText(messages)))
}

// createInboxDir creates the inbox directory. It rejects symbolic links, which could point outside the project.
func createInboxDir(location format.Team) error {
	for _, dir := range []string{location.Dir, getInboxDir(location)} {
		if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return i18n.WithFileName(dir, i18n.ErrFileIsSymlink).Err()
		}
	}
	return safefile.MkdirAll(getInboxDir(location))
}

// joinMessageText concatenates messages with start messages first, so that a model that reads both a start and a stop
// does not resume the old task.
func joinMessageText(messages []agent.Message) string {
	var startTexts, otherTexts []string
	for _, m := range messages {
		if m.Type == agent.Start {
			startTexts = append(startTexts, m.Text)
		} else {
			otherTexts = append(otherTexts, m.Text)
		}
	}
	return strings.Join(slices.Concat(startTexts, otherTexts), "\n\n")
}

// encodeLine returns one inbox line. It is ASCII-only, because these agents decode an inbox in the locale's encoding
// and split it at any Unicode line separator.
func encodeLine(style format.TeamStyle, m agent.Message, text string) []byte {
	if style == format.RosterAndInbox {
		return fmt.Appendf(nil, `{"type": "message", "from": %q, "content": %s, "timestamp": %s}`+"\n", senderName, format.QuoteASCII(text), formatUnixSeconds(m.At))
	}
	const layout = `{"from": %q, "to": %s, "content": %s, "type": "message", "ts": %s, "metadata": {}}` + "\n"
	return fmt.Appendf(nil, layout, senderName, format.QuoteASCII(m.To), format.QuoteASCII(text), formatUnixSeconds(m.At))
}
