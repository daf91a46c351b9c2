package corostate

import (
	"reflect"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/classify"
)

// ErrBusy is wrapped by the errors that pass by themselves: a fiber or an Offload is live, a
// posted function has yet to run, or a Tick is under way. Test for it with [errors.Is].
var ErrBusy = classify.ErrBusy

// An Option changes what is state, or how it is loaded. Each function ignores those that do not
// concern it, so a game can keep one list.
type Option struct{ apply func(*classify.Config) }

func configure(opts []Option) (*classify.Config, error) {
	config := new(classify.Config)
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(config)
		}
	}
	return config, config.Check()
}

// Asset says that what p points to is not state: a texture, say, or a level that never changes.
// Pointers to it are state, and a file holds them as name. p may also be a slice or a map.
func Asset(name string, p any) Option {
	asset := classify.Asset{Name: name, Value: reflect.ValueOf(p)}
	return Option{func(c *classify.Config) { c.Assets = append(c.Assets, asset) }}
}

// Include says that T is state although another module declares it, and so are the types of its
// package that it is made of. It also lets Unmarshal find a T that lies in an interface.
func Include[T any]() Option {
	return Option{func(c *classify.Config) { c.Includes = append(c.Includes, reflect.TypeFor[T]()) }}
}

// SchedulerOptions configures the schedulers that Unmarshal makes.
func SchedulerOptions(opts ...coro.Option) Option {
	return Option{func(c *classify.Config) { c.SchedulerOptions = append(c.SchedulerOptions, opts...) }}
}

// Lenient lets Unmarshal resume a call whose task was edited, if the task still waits on the same
// callees in the same order, or the wait's text occurs once in both versions. That is a guess,
// which suits hot reload and not players' files.
func Lenient() Option { return Option{func(c *classify.Config) { c.Lenient = true }} }
