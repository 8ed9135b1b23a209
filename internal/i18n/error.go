package i18n

// LocalizedError is an error whose message can be formatted in any language.
type LocalizedError interface {
	error
	Message() Message
}

// FromError returns the message of err. An error that is not a LocalizedError, such as a system or library error, is
// returned verbatim.
func FromError(err error) Message {
	// Check only the outermost error, because its message includes those of the errors it wraps.
	if localized, ok := err.(LocalizedError); ok { //nolint:errorlint
		return localized.Message()
	}
	return Verbatim(err.Error())
}

// Err converts the message to an error that wraps every error among its arguments.
func (m Message) Err() error { return &messageError{m} }

type messageError struct{ message Message }

func (e *messageError) Error() string { return e.message.String() }

func (e *messageError) Message() Message { return e.message }

func (e *messageError) Unwrap() []error {
	var causes []error
	for _, arg := range e.message.args {
		if cause, ok := arg.(error); ok {
			causes = append(causes, cause)
		}
	}
	return causes
}
