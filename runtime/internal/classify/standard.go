package classify

import (
	"reflect"
	"strings"
	"time"
)

// copyableStandard lists the standard packages whose types are state although they hold pointers.
// Types that hold none, such as sync.Mutex and atomic.Int64, need no entry.
var copyableStandard = map[string]bool{"math/rand/v2": true}

var (
	timeType     = reflect.TypeFor[time.Time]()
	locationType = reflect.TypeFor[*time.Location]()
)

// standardKind recognises the standard types that have a Kind of their own.
func standardKind(t reflect.Type) (Kind, bool) {
	switch {
	case t.Kind() == reflect.Struct && t.ConvertibleTo(timeType):
		return Time, true
	case t == locationType:
		return Location, true
	}
	return 0, false
}

// neverState returns the Problem of a type that no option can make state, or nil.
func neverState(t reflect.Type) *Problem {
	path, name := t.PkgPath(), BaseName(t)
	if IsOffHeap(t) {
		return &Problem{What: t.String() + " is memory of C's or of the Go runtime's", Fix: "name it with corostate.Asset, or " + tagIt}
	}
	switch t.Kind() {
	case reflect.Chan:
		return &Problem{What: "a Go channel is not state", Fix: "use a coro.Chan, or " + tagIt}
	case reflect.UnsafePointer:
		return &Problem{What: "an unsafe.Pointer does not say what it points to", Fix: "use a typed pointer, or " + tagIt}
	case reflect.Struct:
	default:
		return nil
	}
	switch {
	case path == "context" && strings.HasSuffix(name, "Ctx"):
		return &Problem{What: "a context is not state", Fix: "cancel through a Handle or a Group, or " + tagIt}
	case path == runtimePath+"coronet" && holdsPointers(t), path == "net" && isSocket(name):
		return &Problem{What: "a socket is not state", Fix: "use it from a scheduler that the root does not reach, or " + tagIt}
	case path == "os" && name == "File":
		return &Problem{What: "an open file is not state", Fix: tagIt}
	}
	return runtimeProblem(path, name)
}

// IsOffHeap reports a type that Go cannot allocate, such as an incomplete C struct. Each contains one marker.
func IsOffHeap(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return IsOffHeap(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if IsOffHeap(f.Type) {
				return true
			}
		}
	}
	return t.PkgPath() == "internal/runtime/sys" && t.Name() == "nih"
}

func isSocket(name string) bool {
	return strings.HasSuffix(name, "Conn") || strings.HasSuffix(name, "Listener") || name == "pipe"
}

// BaseName returns t's name without type arguments.
func BaseName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return name
}
