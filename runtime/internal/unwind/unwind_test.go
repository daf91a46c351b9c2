package unwind

import (
	"fmt"
	"math"
	"runtime"
	"testing"
)

func deferring(f func()) func(*Panic) {
	return func(p *Panic) {
		defer f()
		p.Raise()
	}
}

func TestTryTellsWhatTheDefersDid(t *testing.T) {
	for _, v := range []any{"text", math.NaN(), []int{1}} { // == would fail on the last two
		p := New(v)
		if left := Try(deferring(func() {}), p); left != p {
			t.Errorf("%v lost its identity", v)
		}
		if left := Try(deferring(func() { panic(recover()) }), p); left != p {
			t.Errorf("%v lost its identity when it was raised again", v)
		}
		if left := Try(deferring(func() { recover() }), p); left != nil {
			t.Errorf("%v was not recovered", v)
		}
		if left := Try(deferring(func() { panic("other") }), p); Describe(left).Value != "other" {
			t.Errorf("%v was not replaced", v)
		}
	}
}

func TestEveryDeferredCallRunsOnce(t *testing.T) {
	var d Defers
	var log []any
	d.Push(deferring(func() { log = append(log, "last") }))
	d.Push(deferring(runtime.Goexit))
	d.Push(deferring(func() { log = append(log, recover()) }))
	d.Push(deferring(func() { log = append(log, recover()); panic("second") }))
	done := make(chan struct{})
	go func() {
		defer close(done)
		d.Run(New("first"))
		log = append(log, "returned")
	}()
	<-done
	if got := fmt.Sprint(log); got != "[first second last]" {
		t.Errorf("got %s", got)
	}
}
