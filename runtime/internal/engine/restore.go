package engine

import (
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/internal/runlist"
	"github.com/corogen/corogen/runtime/internal/slots"
	"github.com/corogen/corogen/runtime/internal/timer"
)

// Rollback
//
// Package rollback copies a scheduler as it copies the game's own objects, field by field. This
// file has what a copy would get wrong: generations, which must never repeat; the inbox, which has
// a lock; and whatever the undone future has tied to things that are not state.

// A Checkpoint is the part of a scheduler's state that is not copied field by field.
type Checkpoint struct {
	slots slots.Copy
	// Wakes were posted, and the next Tick would take them.
	Wakes []Waker
}

// Save fills c from s, which is at rest and has no posted function.
func (c *Checkpoint) Save(s *Scheduler) {
	slots.Save(&s.slots, &c.slots)
	clear(c.Wakes)
	c.Wakes = c.Wakes[:0]
	b := &s.inbox
	if !b.pending.Load() {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, posts := range [][]post{b.taken, b.posts} {
		for _, p := range posts {
			if IsUnspent(p.waker) {
				c.Wakes = append(c.Wakes, p.waker)
			}
		}
	}
}

// A Restorer takes one scheduler back: Begin, then the Undo functions for what the future has
// made, then the copying, and last Finish. It can be used again, and then allocates nothing.
type Restorer struct {
	s      *Scheduler
	spares []*wakerState

	// The memory of the tables, which the ticks that are played again are likely to need too.
	list               runlist.List[record]
	links              []link
	relations          pageRoom[[relationPageLen]relations]
	guards             pageRoom[[guardPageLen]guardEntry]
	timers, tickTimers timer.Room
}

// Begin cuts the ties of s to things that the checkpoint may not cover. It leaves s unfit for
// anything but the rest of the restore.
func (r *Restorer) Begin(s *Scheduler) {
	r.s = s
	s.spareTickets.Flush()
	DropIdleStacks(s)
	for _, pending := range s.groups.resumed {
		pending.group.crowd.released = false // the group may be empty by now, and no state
	}
	for _, page := range s.relations.pages {
		for i := 0; page != nil && i < len(page); i++ {
			page[i].untie()
		}
	}
	for w := s.spareWakers; w != nil; w = w.next {
		r.addSpare(w)
	}
	r.list, r.links = s.list, s.callers.all
	r.relations.note(s.relations.pages)
	r.guards.note(s.guards.pages)
	r.timers, r.tickTimers = timer.RoomOf(&s.timers), timer.RoomOf(&s.tickTimers)
}

// untie unhooks a coroutine's contexts, and empties its groups. The copying fills those groups
// that the checkpoint knows.
func (rel *relations) untie() {
	if rel.meta != nil {
		for _, unhook := range rel.meta.unhooks {
			unhook()
		}
	}
	for g := rel.group; g != nil && g.len > 0; g = g.outer {
		for _, c := range g.readExtras().contexts {
			c.unhook()
		}
		g.groupIndex = groupIndex{}
	}
}

// addSpare notes that w is unused, unless the copying gives it an owner again.
func (r *Restorer) addSpare(w *wakerState) {
	w.owner = slots.ID{}
	r.spares = append(r.spares, w)
}

// A WakerState is what the copies of an unspent Waker share.
type WakerState = wakerState

// SchedulerOfWaker returns the scheduler that made w.
func SchedulerOfWaker(w *WakerState) *Scheduler { return w.s }

// UndoWaker spends a waker of r's scheduler. The copying revives it if the checkpoint knows it.
func (r *Restorer) UndoWaker(w *WakerState) {
	w.release()
	r.addSpare(w)
}

// UndoTicket uses up a task that the undone future has made, and reports whether it was unused.
func UndoTicket(t *Ticket) bool {
	if t.frame == nil {
		return false
	}
	Claim{t, t.gen}.spend()
	return true
}

type anyWaiter interface{ leaveQueue() }

func (w *Waiter[T]) leaveQueue() {
	if w.queue != nil {
		w.unlink()
	}
}

// UndoWaiter takes v out of its queue, if it is a *Waiter. The undone future has made it, and
// the queue may be no state.
func UndoWaiter(v any) {
	if w, ok := v.(anyWaiter); ok {
		w.leaveQueue()
	}
}

// BelongsToCoroutine reports whether t is a pooled type, other than a frame, whose values nothing
// refers to once their coroutine has gone.
func BelongsToCoroutine(t reflect.Type) bool {
	return t == reflect.TypeFor[metadata]() || reflect.PointerTo(t).Implements(reflect.TypeFor[anyWaiter]())
}

// Dispose makes the frame or other pooled value that v points to fit for its pool, and runs none
// of its code.
func Dispose(v any) {
	var arms []arm
	combinator, isJoin := v.(interface{ asJoin() *join })
	if isJoin {
		arms = combinator.asJoin().arms
		clear(arms)
	}
	reflect.ValueOf(v).Elem().SetZero()
	if isJoin {
		combinator.asJoin().arms = arms[:0]
	}
}

// Finish makes the scheduler fit for use again, once its fields have been copied back from the
// time of c.
func (r *Restorer) Finish(c *Checkpoint) {
	s := r.s
	slots.Restore(&s.slots, &c.slots)
	s.inbox.restore(c.Wakes, s.closed)
	s.spareWakers = nil
	for _, w := range slices.Backward(r.spares) {
		w.next = nil
		if w.owner.Slot == 0 {
			w.next, s.spareWakers = s.spareWakers, w
		}
	}
	r.regainRoom()
	clear(r.spares)
	*r = Restorer{spares: r.spares[:0], relations: r.relations, guards: r.guards}
}

// restore replaces the posted wakes. It keeps any function, which can only have come just now.
func (b *inbox) restore(wakes []Waker, closed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.taken)
	b.taken, b.head, b.closed = b.taken[:0], 0, closed
	b.posts = slices.DeleteFunc(b.posts, func(p post) bool { return p.f == nil })
	for _, w := range wakes {
		b.posts = append(b.posts, post{waker: w})
	}
	b.pending.Store(len(b.posts) > 0)
}

func (r *Restorer) regainRoom() {
	s := r.s
	runlist.Regain(&s.list, &r.list)
	timer.Regain(&s.timers, r.timers)
	timer.Regain(&s.tickTimers, r.tickTimers)

	if len(s.callers.all) == 0 && len(r.links) > 0 {
		s.callers.all = r.links[:1] // the link that ends lists, which is never written
	}
	s.callers.all = moveInto(r.links, s.callers.all)
	s.relations.pages = r.relations.regain(s.relations.pages)
	s.guards.pages = r.guards.regain(s.guards.pages)
}

// A pageRoom is the memory of a table whose pages are made on demand.
type pageRoom[P any] struct {
	list  []*P
	pages []*P // a copy of list, which the restore may write to
}

func (r *pageRoom[P]) note(list []*P) { r.list, r.pages = list, append(r.pages, list...) }

// regain returns list with the pages that it lacks, cleared, and empties r.
func (r *pageRoom[P]) regain(list []*P) []*P {
	list = moveInto(r.list, list)
	for n, page := range r.pages {
		if n == len(list) {
			list = append(list, nil)
		}
		if page != nil && list[n] == nil {
			var empty P
			*page, list[n] = empty, page
		}
	}
	clear(r.pages)
	r.list, r.pages = nil, r.pages[:0]
	return list
}

// moveInto returns list, in the memory of later if that is no smaller, and clears the rest of later.
func moveInto[E any](later, list []E) []E {
	if cap(later) < cap(list) {
		return list
	}
	clear(later[min(len(list), len(later)):])
	return append(later[:0], list...)
}
