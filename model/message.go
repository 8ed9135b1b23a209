package model

import "taskboard/internal/i18n"

type (
	// Message is a text for the user. String returns it in English, and Localize in a given Language.
	Message = i18n.Message
	// Translations is a Message in every Language, as it is stored.
	Translations = i18n.Translations
	// Language is a language in which a Message can be shown.
	Language = i18n.Language
	// LocalizedError is an error that has a Message.
	LocalizedError = i18n.LocalizedError
)

// The Language values.
const (
	English = i18n.English
	Chinese = i18n.Chinese
)

// NewMessage returns a Message that is text in every language.
func NewMessage(text string) Message { return i18n.Verbatim(text) }
