package corostate

import (
	"reflect"

	"github.com/corogen/corogen/runtime/internal/savefile"
)

// Checksum returns a hash of the state that root reaches. Equal states give equal sums, on every
// platform. Two states are equal if they differ only in addresses, capacities, and the slots and
// generations of Handles. It works for whatever a History can save.
//
// The sum covers the names of types, fields and waits too, so compare sums only between builds of one source.
func Checksum(root any, opts ...Option) (uint64, error) {
	config, err := configure(opts)
	if err != nil {
		return 0, err
	}
	return savefile.Checksum(root, config)
}

// Marshal returns a save file for the state that root reaches. Equal states give equal bytes, which
// load on every platform, and in later versions of the game as far as [Unmarshal] allows.
func Marshal(root any, opts ...Option) ([]byte, error) {
	config, err := configure(opts)
	if err != nil {
		return nil, err
	}
	return savefile.Marshal(root, config)
}

// A Report says what a load could not keep as it was, because the source has changed.
type Report struct {
	// Restarted has the first task of each coroutine that began again, such as "Guard.Patrol", oldest first.
	// One that was closing is listed too, and has ended.
	Restarted []string
	// Dropped has the fields that no longer exist, such as "Guard.Mood", each once and sorted.
	Dropped []string
}

// Unmarshal returns a whole new game from what [Marshal] wrote for a *T, or nil and an error. It
// is safe for any data at all: it never panics, and allocates in proportion to len(data).
//
// A new field loads as zero, and a removed one is reported. A number loads into any numeric type
// that holds it exactly; any other change of type is an error. A suspended call resumes if the
// code that can run before its wait is unchanged, if only numbers in its task have changed, or if
// //coro:resume says so. Otherwise its coroutine, or the nearest ancestor, restarts if its first
// task is marked //coro:task restart. Otherwise the error names every such task and wait.
//
// The only code of the game's that Unmarshal runs is the pending defers of what it restarts.
func Unmarshal[T any](data []byte, opts ...Option) (*T, Report, error) {
	config, err := configure(opts)
	if err != nil {
		return nil, Report{}, err
	}
	root, report, err := savefile.Unmarshal(data, reflect.TypeFor[*T](), config)
	if err != nil {
		return nil, Report{}, err
	}
	return root.(*T), Report(report), nil
}
