package rollback

import (
	"iter"
	"reflect"
	"slices"
	"sync"

	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
)

// restore takes the game back to c, or changes nothing.
func (h *History) restore(c *checkpoint) error {
	w := h.walker
	w.begin(&w.present, surveying, h.newest())
	w.run()
	if !slices.Equal(w.schedulers, c.schedulers) {
		w.leaveTrail()
		w.scanSchedulers(c)
		w.run()
	}
	w.endTrail(&w.present)
	if w.problem != nil {
		w.end(&w.present)
		return w.explain(surveying, c)
	}
	defer w.end(&w.present)
	for _, mutex := range c.futures {
		w.lock(w.plan(reflect.TypeFor[sync.Mutex](), plain), mutex)
	}

	h.restorers = slices.Grow(h.restorers[:0], len(c.schedulers))[:len(c.schedulers)]
	for i, s := range c.schedulers {
		h.restorers[i].Begin(s)
	}
	h.undoWakers(c)
	w.undoPooled(c)
	w.writeBack(c)
	for i := range c.schedulers {
		h.restorers[i].Finish(&c.engines[i])
	}
	return nil
}

// scanSchedulers makes the walk cover the schedulers of c, which the game may have dropped since.
func (w *walker) scanSchedulers(c *checkpoint) {
	if len(c.schedulers) > 0 {
		w.scan(w.plan(reflect.TypeFor[*engine.Scheduler](), plain), memory.Of(&c.schedulers[0]), uintptr(len(c.schedulers)))
	}
}

// undoWakers spends all the wakers of the schedulers that are being restored. Writing c back
// revives those that were good then.
func (h *History) undoWakers(c *checkpoint) {
	w := h.walker
	states := w.plan(reflect.TypeFor[engine.WakerState](), plain)
	i := 0
	for r := range w.singlesOf(states) {
		state := memory.As[engine.WakerState](r.addr)
		if s := engine.SchedulerOfWaker(state); i < 0 || i >= len(c.schedulers) || c.schedulers[i] != s {
			i = slices.Index(c.schedulers, s)
		}
		if i >= 0 {
			h.restorers[i].UndoWaker(state)
		}
	}
}

// singlesOf yields the regions of the walk that are one value with the plan p.
func (w *walker) singlesOf(p *plan) iter.Seq[*region] {
	return func(yield func(*region) bool) {
		for _, first := range w.route.stretches {
			for i := int(first); i < len(w.regions) && w.regions[i].plan == p && w.regions[i].count == 1; i++ {
				if !yield(&w.regions[i]) {
					return
				}
			}
		}
	}
}

// undoPooled gives up the pooled objects that have been made since c, and takes back those that
// c knows and that have been given up since.
func (w *walker) undoPooled(c *checkpoint) {
	// A scheduler that c does not know is left running, and there is no telling which frames are its.
	mayDispose := len(w.schedulers) == len(c.schedulers)
	t := &w.objects
	made := t.madeAfter(c.serial)
	for _, h := range made { // before any is cleared, since a queue may lie in another of them
		if h.plan.use == owned && !h.plan.t.Frame && t.mayBeIn(&h, w.serial) {
			engine.UndoWaiter(h.plan.pointerTo(memory.At(h.hold.Item())))
		}
	}
	for _, h := range made {
		switch addr := memory.At(h.hold.Item()); {
		case h.plan.t.Reflect == ticketType:
			if engine.UndoTicket(memory.As[engine.Ticket](addr)) {
				h.hold.Put()
			}
		case h.plan.use == owned && mayDispose && t.mayBeIn(&h, w.serial):
			engine.Dispose(h.plan.pointerTo(addr))
			h.hold.Put()
		}
	}
	for i := range t.held[:len(t.held)-len(made)] {
		if h := &t.held[i]; t.mayBeIn(h, c.serial) {
			h.hold.Revive()
		}
	}
}

var ticketType = reflect.TypeFor[engine.Ticket]()

// writeBack writes the regions of c to where they came from.
func (w *walker) writeBack(c *checkpoint) {
	data := c.data
	for i := range c.regions {
		r := &c.regions[i]
		if p := r.plan; p.whole && r.count == 1 && string(r.addr.Bytes(p.size)) == string(data[:p.size]) { // as most frames are
			data = data[aligned(p.size):]
			continue
		}
		if m := r.plan.entries; m != nil {
			m.restore(r.addr, data, &w.scratch)
		} else {
			r.plan.restore(r.addr, data, uintptr(r.count))
		}
		data = data[r.stored(data):]
	}
}
