package agent

import (
	"time"

	"taskboard/internal/i18n"
	"taskboard/model"
)

// MessageType identifies the purpose of a message.
type MessageType string

// The MessageType values.
const (
	// Start assigns a task to a known teammate. Offer proposes a task to a recipient that may be a teammate.
	Start MessageType = "start"
	Offer MessageType = "offer"
	// Stop cancels a Start, and Withdraw cancels an Offer.
	Stop     MessageType = "stop"
	Withdraw MessageType = "withdraw"
	// TaskUpdate carries a note, an answer or a description.
	TaskUpdate MessageType = "news"
	// UserText is free text from the user.
	UserText MessageType = "said"
)

// DeliveryStatus is the delivery state of a message.
type DeliveryStatus string

// The DeliveryStatus values. Read is derived from the inbox and is never stored.
const (
	Queued DeliveryStatus = "owed"
	Sent   DeliveryStatus = "waiting"
	Read   DeliveryStatus = "picked up"
	// Deferred and Delivered are statuses of a message to a hook session. A deferred message waits for the next turn,
	// because the idle agent cannot be woken.
	Deferred  DeliveryStatus = "deferred"
	Delivered DeliveryStatus = "delivered"
)

// Name returns the status's localizable display name.
func (p DeliveryStatus) Name() i18n.Message {
	switch p {
	case Queued:
		return i18n.MessageStateQueued
	case Sent:
		return i18n.MessageStateSent
	case Deferred:
		return i18n.MessageStateDeferred
	case Delivered:
		return i18n.MessageStateDelivered
	}
	return i18n.MessageStateRead
}

// Message is a message from taskboard to an agent. Messages with the same To and At share one inbox line.
type Message struct {
	To   string      `json:"to"`
	At   time.Time   `json:"at"`
	Type MessageType `json:"purpose"`
	Task model.ID    `json:"task,omitzero"`
	// Text is cleared once the message is sent, because the task directory may be committed to version control.
	Text   string         `json:"text,omitzero"`
	Status DeliveryStatus `json:"progress"`
	// WasJustRead is true if the message has only just been read, so the agent is still acting on it.
	WasJustRead bool `json:"-"`
}

func (m Message) equal(other Message) bool {
	return m.To == other.To && m.At.Equal(other.At) && m.Type == other.Type && m.Task == other.Task && m.Status == other.Status
}

// Describe returns a localizable summary of the message for the user.
func (m Message) Describe(g *model.Graph) i18n.Message {
	switch m.Type {
	case Start, Offer:
		return i18n.MessageSummaryStart(g.ShortenID(m.Task))
	case Stop, Withdraw:
		return i18n.MessageSummaryStop(g.ShortenID(m.Task))
	case TaskUpdate:
		return i18n.MessageSummaryTaskUpdate(g.ShortenID(m.Task))
	}
	return i18n.MessageSummaryUserText
}

// IsQueued reports whether the message has not been written to its inbox yet.
func (m Message) IsQueued() bool { return m.Status == Queued }

// AsSent returns a copy of m with the status Sent and an empty Text.
func (m Message) AsSent() Message {
	m.Status = Sent
	m.Text = ""
	return m
}
