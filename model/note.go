package model

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Notes are stored as paragraphs at the end of a task's description, the only field that every agent reads. Only the
// note edits add or remove them: all other text passes through EscapeNotes or replaceBody.

// NoteKind is the type of a note in a task's description.
type NoteKind string

// The NoteKind values, as they are stored in descriptions.
const (
	PlainNote    NoteKind = "note"
	QuestionNote NoteKind = "question"
	AnswerNote   NoteKind = "answer"
	ResultNote   NoteKind = "result"
	FailureNote  NoteKind = "failure"
	// ReopenedNote marks the preceding notes as belonging to an earlier attempt.
	ReopenedNote NoteKind = "reopened"
)

var noteKinds = []NoteKind{PlainNote, QuestionNote, AnswerNote, ResultNote, FailureNote, ReopenedNote}

// prefix returns the text that starts a note of this kind.
func (k NoteKind) prefix() string { return "[" + string(k) + " " }

const (
	paragraphSeparator = "\n\n"
	noteDelimiter      = paragraphSeparator + "["
	// UserName is the author of the notes that the user writes. An agent cannot use it as its author name.
	UserName = "user"
)

// TaskNote is a note, question, answer, result or failure reason.
type TaskNote struct {
	Kind         NoteKind
	At           time.Time
	Author, Text string
}

// NoteID identifies a note within its task.
type NoteID string

// ID returns the note's identity, which is a hash of its fields. No edit modifies a note, so it is stable.
func (n TaskNote) ID() NoteID { return NoteID(fmt.Sprintf("%08x", computeFingerprint(n.format()))) }

func (n TaskNote) format() string {
	return n.Kind.prefix() + n.At.UTC().Format(time.RFC3339) + " " + n.Author + "] " + n.Text
}

// newNote returns a note whose author and text cannot be parsed as the start of another note.
func newNote(kind NoteKind, at time.Time, author, text string) TaskNote {
	author = strings.Join(strings.Fields(strings.NewReplacer("[", "(", "]", ")").Replace(author)), " ")
	for _, kind := range noteKinds {
		text = strings.ReplaceAll(text, "\n"+kind.prefix(), "\n "+kind.prefix())
	}
	return TaskNote{Kind: kind, At: at.UTC().Truncate(time.Second), Author: author, Text: text}
}

// joinNotes returns description with notes appended.
func joinNotes(description string, notes ...TaskNote) string {
	var paragraphs []string
	if description != "" {
		paragraphs = append(paragraphs, description)
	}
	for _, note := range notes {
		paragraphs = append(paragraphs, note.format())
	}
	return strings.Join(paragraphs, paragraphSeparator)
}

// parseNote parses rest, the text after a note's opening bracket.
func parseNote(rest string) (TaskNote, bool) {
	header, text, hasClosingBracket := strings.Cut(rest, "] ")
	isOneLine := !strings.Contains(header, "\n")
	kind, header, _ := strings.Cut(header, " ")
	timestamp, author, _ := strings.Cut(header, " ")
	if !hasClosingBracket || !isOneLine || !slices.Contains(noteKinds, NoteKind(kind)) {
		return TaskNote{}, false
	}
	at, err := time.Parse(time.RFC3339, timestamp)
	return TaskNote{Kind: NoteKind(kind), At: at.UTC(), Author: author, Text: text}, err == nil
}

// EscapeNotes returns text with a space before each paragraph that would otherwise be parsed as a note.
func EscapeNotes(text string) string {
	parts := strings.Split(paragraphSeparator+text, noteDelimiter)
	var escapedText strings.Builder
	escapedText.WriteString(parts[0])
	for _, part := range parts[1:] {
		escapedText.WriteString(paragraphSeparator)
		if _, isNote := parseNote(part); isNote {
			escapedText.WriteByte(' ')
		}
		escapedText.WriteString("[" + part)
	}
	return strings.TrimPrefix(escapedText.String(), paragraphSeparator)
}

// replaceBody returns description with the text before its notes replaced by body. Copies of those notes are removed
// from body, because callers often pass an edited copy of the entire description.
func replaceBody(description, body string) string {
	_, notes := SplitNotes(description)
	body = paragraphSeparator + body + "\n"
	for _, note := range notes {
		body = strings.Replace(body, paragraphSeparator+note.format()+"\n", "\n", 1)
	}
	body = strings.TrimPrefix(strings.TrimSuffix(body, "\n"), paragraphSeparator)
	return joinNotes(EscapeNotes(body), notes...)
}

// SplitNotes separates a description from the notes appended to it.
func SplitNotes(description string) (body string, notes []TaskNote) {
	parts := strings.Split(paragraphSeparator+description, noteDelimiter)
	// Each section is the body or one note's text. It has several parts if it contains a noteDelimiter that starts no
	// valid note.
	sections := [][]string{{parts[0]}}
	for _, part := range parts[1:] {
		if note, ok := parseNote(part); ok {
			notes = append(notes, note)
			sections = append(sections, []string{note.Text})
		} else {
			sections[len(notes)] = append(sections[len(notes)], part)
		}
	}
	for i := range notes {
		notes[i].Text = strings.Join(sections[i+1], noteDelimiter)
	}
	return strings.TrimPrefix(strings.Join(sections[0], noteDelimiter), paragraphSeparator), notes
}

// Body returns the task's description without its notes.
func (t *Task) Body() string {
	body, _ := SplitNotes(t.Description)
	return body
}

// ParseNotes returns the notes in the task's description, oldest first.
func (t *Task) ParseNotes() []TaskNote {
	_, notes := SplitNotes(t.Description)
	return notes
}

// ParseNotesSince returns the notes of t that previous, another state of the task, does not have.
func (t *Task) ParseNotesSince(previous *Task) []TaskNote {
	return slices.DeleteFunc(t.ParseNotes(), func(note TaskNote) bool { return strings.Contains(previous.Description, note.format()) })
}

// FindLatestNote returns the last note whose kind is in kinds, or the zero TaskNote.
func (t *Task) FindLatestNote(kinds ...NoteKind) TaskNote {
	// Fast path: this is called for every card and output line, and most descriptions have no notes.
	if !strings.HasPrefix(t.Description, "[") && !strings.Contains(t.Description, noteDelimiter) {
		return TaskNote{}
	}
	if !slices.ContainsFunc(kinds, func(k NoteKind) bool { return strings.Contains(t.Description, k.prefix()) }) {
		return TaskNote{}
	}
	for _, note := range slices.Backward(t.ParseNotes()) {
		if slices.Contains(kinds, note.Kind) {
			return note
		}
	}
	return TaskNote{}
}

// Result returns the text of a completed task's result note, or "".
func (t *Task) Result() string {
	if t.Status != Completed {
		return ""
	}
	if last := t.FindLatestNote(ResultNote, ReopenedNote); last.Kind == ResultNote {
		return last.Text
	}
	return ""
}

// FailureReason returns the reason given for the latest failure since the task was last reopened, or "".
func (t *Task) FailureReason() string {
	if last := t.FindLatestNote(FailureNote, ReopenedNote); last.Kind == FailureNote && last.Text != noReasonText {
		return last.Text
	}
	return ""
}

// noReasonText is the text of a FailureNote that only supersedes the reason of an earlier failure.
const noReasonText = "No reason given."

// FindOpenQuestion returns the latest unanswered question of an unfinished task; isOpen is false if there is none.
func (t *Task) FindOpenQuestion() (question TaskNote, isOpen bool) {
	if t.Status.IsFinished() || t.FindLatestNote(QuestionNote).Kind == "" {
		return TaskNote{}, false
	}
	notes := t.ParseNotes()
	for i, note := range slices.Backward(notes) {
		if note.Kind == ReopenedNote {
			break
		}
		if note.Kind == QuestionNote && findAnswerIndex(notes, i) < 0 {
			return note, true
		}
	}
	return TaskNote{}, false
}

// HasOpenQuestion reports whether the task has an open question.
func (t *Task) HasOpenQuestion() bool {
	_, isOpen := t.FindOpenQuestion()
	return isOpen
}

// FindAnswer returns the task's latest answer; isAnswered is false if there is none, or if a question is open.
func (t *Task) FindAnswer() (answer TaskNote, isAnswered bool) {
	answer = t.FindLatestNote(QuestionNote, AnswerNote, ReopenedNote)
	return answer, answer.Kind == AnswerNote && !t.HasOpenQuestion()
}

// FindAnswerTo returns the answer to question; isAnswered is false if there is none.
func (t *Task) FindAnswerTo(question TaskNote) (answer TaskNote, isAnswered bool) {
	notes := t.ParseNotes()
	if index := slices.Index(notes, question); index >= 0 {
		if answerIndex := findAnswerIndex(notes, index); answerIndex >= 0 {
			return notes[answerIndex], true
		}
	}
	return TaskNote{}, false
}

// findAnswerIndex returns the index of the answer to the question notes[questionIndex], or -1. A stored task can have
// several open questions; an answer then belongs to the latest, which is the one that was displayed.
func findAnswerIndex(notes []TaskNote, questionIndex int) int {
	openCount := 0
	for i := questionIndex; i < len(notes) && notes[i].Kind != ReopenedNote; i++ {
		switch notes[i].Kind {
		case QuestionNote:
			openCount++
		case AnswerNote:
			if openCount--; openCount == 0 {
				return i
			}
		}
	}
	return -1
}
