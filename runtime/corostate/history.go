package corostate

import "github.com/corogen/corogen/runtime/internal/rollback"

// A History keeps checkpoints of a game, for rewinding and for rollback netplay. Once it has been
// filled, it allocates only as the game grows. Use it from the goroutine that ticks.
//
// A game may keep its History in a field, which is then not state.
type History struct{ core *rollback.History }

// NewHistory returns a History of all that root, a pointer, reaches. It keeps the latest depth
// checkpoints. A mistake in the arguments is reported by Save.
func NewHistory(root any, depth int, opts ...Option) *History {
	config, err := configure(opts)
	return &History{rollback.New(root, depth, config, err)}
}

// Save adds a checkpoint of the present under the number tick, and forgets the oldest if there are
// then too many. Ticks only rise, but for the tick just restored or saved, which is replaced.
//
// If something that the root reaches cannot be state, the error has the path to it and the fix.
// A Save that fails changes nothing.
func (h *History) Save(tick int) error { return h.core.Save(tick) }

// Restore takes the game back to the checkpoint of tick, which it keeps, and forgets later ones.
// It runs none of the game's code, and so no defers.
//
// It works in place: pointers, Handles and closures that were good at that tick are good again.
// A Handle, Waker or Task from the undone future is stale for ever.
//
// It fails, and changes nothing, if there is no such checkpoint, or with [ErrBusy].
func (h *History) Restore(tick int) error { return h.core.Restore(tick) }

// Span returns the ticks of the oldest and the newest checkpoint, or false if there is none.
func (h *History) Span() (oldest, newest int, ok bool) { return h.core.Span() }

// Close forgets the checkpoints, and leaves the game as it is. Until then the frames that they
// know are neither recycled nor collected. After it, Save and Restore fail.
func (h *History) Close() { h.core.Close() }
