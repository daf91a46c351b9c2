package classify

import (
	"fmt"
	"reflect"

	"github.com/corogen/corogen/runtime/coro"
)

// Config holds the options of package corostate.
type Config struct {
	Assets           []Asset
	Includes         []reflect.Type
	SchedulerOptions []coro.Option
	Lenient          bool
}

// An Asset is something that the state refers to, and that is not state.
type Asset struct {
	Name string
	// Value is a pointer, a slice, a map, a function or a channel, and is not nil.
	Value reflect.Value
}

// Check returns an error if the options cannot be meant as they are.
func (c *Config) Check() error {
	addresses := make(map[string]uintptr, len(c.Assets))
	for _, a := range c.Assets {
		if !isReference(a.Value) {
			return (&Problem{What: fmt.Sprintf("the Asset %q points to nothing", a.Name), Fix: "pass a pointer that is not nil"}).At(Path{})
		}
		if earlier, taken := addresses[a.Name]; taken && earlier != a.Value.Pointer() {
			return (&Problem{What: fmt.Sprintf("two Assets are called %q", a.Name), Fix: "give each its own name"}).At(Path{})
		}
		addresses[a.Name] = a.Value.Pointer()
	}
	return nil
}

func isReference(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan:
		return !v.IsNil()
	}
	return false
}
