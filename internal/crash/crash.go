// Package crash propagates a panic from a goroutine to a caller that can restore the terminal.
package crash

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
)

// PanicRecorder stores the first panic that it captures.
type PanicRecorder struct{ message atomic.Pointer[string] }

// Capture calls fn, recovers any panic, and stores its value and stack trace.
func (r *PanicRecorder) Capture(fn func()) {
	defer func() {
		if value := recover(); value != nil {
			r.message.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", value, debug.Stack())))
		}
	}()
	fn()
}

// HasPanic reports whether a panic was captured.
func (r *PanicRecorder) HasPanic() bool { return r.message.Load() != nil }

// Repanic panics with the captured value and stack trace, if any.
func (r *PanicRecorder) Repanic() {
	if message := r.message.Load(); message != nil {
		panic(*message)
	}
}
