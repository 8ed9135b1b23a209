package agent

import "slices"

// maxOutboxLength is the message count above which the oldest sent messages are discarded.
const maxOutboxLength = 50

// Outbox lists the messages stored with a plan, oldest first. A message is stored as Queued before the task files
// change and marked as Sent afterwards, so a crash leaves it queued. Methods do not modify the receiver.
type Outbox []Message

// Enqueue returns o with messages appended, and without the oldest sent messages in excess of maxOutboxLength.
func (o Outbox) Enqueue(messages []Message) Outbox {
	o = slices.Concat(o, messages)
	for len(o) > maxOutboxLength && !o[0].IsQueued() {
		o = o[1:]
	}
	return o
}

// HasQueued reports whether any message has not been sent.
func (o Outbox) HasQueued() bool { return slices.ContainsFunc(o, Message.IsQueued) }

// Equal reports whether o and other hold the same messages with the same statuses, ignoring their texts.
func (o Outbox) Equal(other Outbox) bool { return slices.EqualFunc(o, other, Message.equal) }
