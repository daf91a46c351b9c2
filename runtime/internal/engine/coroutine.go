package engine

import (
	"time"

	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/runlist"
)

// A coroutine's data is in up to four places, by how many coroutines need it. All have
// a record and a slots.Entry, some have relations, and few have metadata.

// A record is what a sweep needs of a coroutine.
type record struct {
	top   Frame // nil once its last frame has been released
	slot  uint32
	state Status // what it waits for; stale while its code is on the native stack
	flags flags
}

type page = runlist.Page[record]

type flags uint16

const (
	// These ask for something other than a plain Resume in its turn.
	checksGroup   flags = 1 << iota // its group may be paused, or its Delta not the usual one
	skippingTurns                   // it is a group's member in WaitTicks
	late                            // a pause kept it from a Tick that moved its clock
	guarded                         // it has an Unless under way, and so is due whatever it waits for
	onlyPolls                       // its one frame is an untilFrame

	// These ask for more than releasing the frame when it returns.
	hasRelations
	isMain // the task of Run

	cancelRequested // it is in cancelRequests, or is ending
	ending          // it was cancelled or has lost its frames, and takes steps only for its defers
	aborting        // its defers are cut where they suspend
	inCleanup       // it is interrupted, or was started inside one that is interrupted or ending
	hasReceipts     // its combinator holds receipts for its result
	reported        // the watchdog has told of this Park
	guardsItself    // its top frame is its only Guard: see guard.go
	heldYield       // a pause has put off a turn that only a Tick gives

	// A coroutine with none of these flags takes the short paths.
	admitFlags = checksGroup | skippingTurns | late | guarded
	turnFlags  = admitFlags | onlyPolls
	endFlags   = hasRelations | isMain | ending
)

// relations is a coroutine's place among the others, and the details of its wait. It is
// all zero unless the record has the flag hasRelations.
type relations struct {
	parent     uint32
	children   family
	prev, next uint32 // among its parent's children, or else among its group's roots

	sleepSlack uint32        // of a member's Sleep, as in a timer
	waitEnd    int64         // a member's sleepUntil or, under the flag skippingTurns, how many turns it has left to skip
	waitBegan  time.Duration // of WaitTicks, a member's Sleep or a long Sleep
	waker      *wakerState   // what it is parked on

	join  *join // the combinator that it is an arm of
	group *Group
	meta  *metadata
}

// sleepUntil returns the end of a member's Sleep, on the group's clock.
func (rel *relations) sleepUntil() time.Duration { return time.Duration(rel.waitEnd) }

// metadata is what nearly all coroutines do without.
type metadata struct {
	name    string
	waiters Queue[struct{}] // for its end
	unhooks []func() bool   // which undo its CancelOn calls

	oldStamp  int64         // in milliseconds, for a wait that began before the epoch
	longSlack time.Duration // of a Sleep whose slack is too long for a timer

	closingSince time.Duration // when its defers began to wait, or timer.Never once the watchdog has told of that

	// Its Delta in Tick number lateTick counts from lateSince, on the group's clock.
	lateSince time.Duration
	lateTick  int64
}

func (m *metadata) release() {
	m.waiters.WakeAll(struct{}{})
	for _, unhook := range m.unhooks {
		unhook()
	}
	*m = metadata{}
	pool.Put(m)
}

const relationPageLen = 16

// A relationTable holds relations by slot, in pages that are made on demand.
type relationTable struct{ pages []*[relationPageLen]relations }

// noRelations stands in for those of a slot without a page. It is never written.
var noRelations relations

// of returns the relations of a coroutine that has some.
func (t *relationTable) of(slot uint32) *relations {
	return &t.pages[slot/relationPageLen][slot%relationPageLen]
}

// read returns the relations of any slot, for reading only.
func (t *relationTable) read(slot uint32) *relations {
	if n := uint(slot / relationPageLen); n < uint(len(t.pages)) && t.pages[n] != nil {
		return &t.pages[n][slot%relationPageLen]
	}
	return &noRelations
}

// makePage returns the relations of a slot, and makes their page if there is none.
func (t *relationTable) makePage(slot uint32) *relations {
	n := int(slot / relationPageLen)
	for len(t.pages) <= n {
		t.pages = append(t.pages, nil)
	}
	if t.pages[n] == nil {
		t.pages[n] = new([relationPageLen]relations)
	}
	return t.of(slot)
}

// record returns the record of a live coroutine.
func (s *Scheduler) record(slot uint32) *record { return s.list.At(s.slots.At(slot).Pos) }

// needRelations returns the relations of a live coroutine, for writing.
func (s *Scheduler) needRelations(slot uint32) *relations { return s.relations.need(s.record(slot)) }

// need is Scheduler.needRelations where the record is at hand.
func (t *relationTable) need(r *record) *relations {
	r.flags |= hasRelations
	if rel := t.read(r.slot); rel != &noRelations {
		return rel
	}
	return t.makePage(r.slot)
}

func (s *Scheduler) needMetadata(slot uint32) *metadata {
	rel := s.needRelations(slot)
	if rel.meta == nil {
		rel.meta = pool.Get[metadata]()
	}
	return rel.meta
}

func (s *Scheduler) nameOf(slot uint32) string {
	if m := s.relations.read(slot).meta; m != nil {
		return m.name
	}
	return ""
}
