package funcval

import (
	"testing"
	"unsafe"
)

type guard struct {
	name string
	hp   float64
}

func (guard) look()    {}
func (*guard) patrol() {}
func (*guard) rest()   {}

type box[T any] struct{ item T }

func (*box[T]) open() {}

//go:noinline
func opener[T any](b *box[T]) func() { return b.open }

func receiver[R any](fn func()) R {
	var r R
	return *(*R)(Of(fn).Receiver(unsafe.Sizeof(r)))
}

func TestKnown(t *testing.T) {
	if !Known() {
		t.Error("this toolchain lays method values out in another way")
	}
}

func TestCodeNamesTheMethod(t *testing.T) {
	a, b := new(guard), new(guard)
	if Of(a.patrol).Code() != In(b.patrol).Code() {
		t.Error("two values of one method have different code")
	}
	if Of(a.patrol).Code() == Of(a.rest).Code() {
		t.Error("two methods share their code")
	}
	if Of[func()](nil) != nil {
		t.Error("a nil function is not a nil Value")
	}
}

func TestReceiverFollowsTheCode(t *testing.T) {
	g, b := &guard{"Ann", 3}, &box[string]{"key"}
	if got := receiver[*guard](g.patrol); got != g {
		t.Errorf("pointer receiver: got %p, want %p", got, g)
	}
	if got := receiver[guard](g.look); got != *g {
		t.Errorf("value receiver: got %v, want %v", got, *g)
	}
	if got := receiver[interface{ patrol() }](interface{ patrol() }(g).patrol); got != g {
		t.Errorf("interface receiver: got %v, want %p", got, g)
	}
	if got := receiver[*box[string]](opener(b)); got != b {
		t.Errorf("receiver bound in generic code: got %p, want %p", got, b)
	}
}
