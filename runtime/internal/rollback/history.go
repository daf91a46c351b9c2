// Package rollback keeps checkpoints of a game, and writes one back in place.
//
// # Saving
//
// A walk starts at the root and follows pointers. Each object that it meets is a region: an address,
// a count of elements, and a plan, which is made once for each type and says where its pointers
// are. For
//
//	type Game struct{ Guards []Guard; Alarm *Alarm }
//
// the regions are the Game, the array of guards and the Alarm. The list of regions is also the
// walk's queue, so a long chain takes no native stack. A checkpoint is that list, and the
// regions' bytes one after the other.
//
// The collector does not see pointers among those bytes. It need not: what they point to is a
// region too, which the list keeps alive, or else is noted in a second list.
//
// Most ticks change numbers and few pointers, so a walk first tries to retrace the newest
// checkpoint's: see retrace.go.
//
// # Restoring
//
// Restore writes each region's bytes back to where they came from, so every pointer into the
// state stays good. Objects that were made since are no longer reached, and become garbage.
// A region that has not changed is not written, since another goroutine may be reading it.
//
// A map has no fixed memory. Its region holds its entries, and it is refilled if they differ.
//
// # Pools
//
// Frames, waiters and tickets are recycled through pools that all goroutines share. One that a
// checkpoint knows must not get a new owner, so it has a pool.Hold until the last such checkpoint
// has gone. Those that an undone future has made would be lost to their pools, and its Tasks and
// Wakers would still be good. So Restore first walks the present, and undoes them: see restore.go.
//
// # Invariants
//
//   - Each walk has a higher serial than the one before, unless it retraces all of that. Checkpoints
//     are in the order of theirs.
//   - A pooled object is held if a checkpoint's serial lies between the first and the last walk that met it.
//   - A walk changes nothing in the game, and nothing can fail once Restore has begun to write.
//
// A History belongs to the goroutine that ticks its game.
package rollback

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
)

// A History is the inside of a corostate.History.
type History struct {
	root   any
	depth  int
	config *classify.Config
	err    error // what makes it useless

	checkpoints []*checkpoint // oldest first
	spares      []*checkpoint
	walker      *walker // nil until the first Save, by when all packages have registered
	restorers   []engine.Restorer
}

// A checkpoint is what one walk has found.
type checkpoint struct {
	tick   int
	serial uint64 // 0 if the walk has failed

	regions []region
	data    []byte        // the regions' bytes, each at a multiple of alignment
	kept    []memory.Addr // what the data points to, and is no region

	schedulers []*engine.Scheduler
	engines    []engine.Checkpoint // for each of the schedulers
	futures    []memory.Addr       // their locks
	hasWakes   bool                // posted ones, whose regions no other has queued
}

// A region is count values, side by side, or a map.
type region struct {
	addr   memory.Addr
	plan   *plan
	count  int32
	object int32 // in the objectTable
	// The lengths of the checkpoint's two lists once the region had been scanned.
	regions, kept int32
}

// stored returns how many bytes r has, given data that begins with them.
func (r *region) stored(data []byte) uintptr {
	if m := r.plan.entries; m != nil {
		return m.stored(data)
	}
	return aligned(r.plan.stored * uintptr(r.count))
}

// New returns an empty History. If configErr is not nil, that is all that it will ever give.
func New(root any, depth int, config *classify.Config, configErr error) *History {
	h := &History{root: root, depth: depth, config: config, err: classify.CheckRoot(root)}
	switch {
	case h.err != nil:
	case depth < 1:
		h.err = fmt.Errorf("corostate: NewHistory with a depth of %d; pass the number of checkpoints to keep, at least 1", depth)
	default:
		h.err = configErr
	}
	return h
}

// Span returns the ticks of the oldest and the newest checkpoint, if there is one.
func (h *History) Span() (oldest, newest int, ok bool) {
	if len(h.checkpoints) == 0 {
		return 0, 0, false
	}
	return h.checkpoints[0].tick, h.newest().tick, true
}

func (h *History) newest() *checkpoint {
	if len(h.checkpoints) == 0 {
		return nil
	}
	return h.checkpoints[len(h.checkpoints)-1]
}

// Save adds a checkpoint, or replaces the newest.
func (h *History) Save(tick int) error {
	if h.err != nil {
		return h.err
	}
	_, newest, some := h.Span()
	if some && tick < newest {
		return fmt.Errorf("corostate: Save of tick %d after tick %d; ticks only rise, so Restore first to go back", tick, newest)
	}
	if h.walker == nil {
		h.walker = newWalker(reflect.ValueOf(h.root), h.config)
	}
	c := h.newCheckpoint()
	if err := h.walker.save(c, h.newest()); err != nil {
		h.recycle(c)
		h.walker.objects.forget(h.checkpoints)
		return err
	}
	c.tick = tick
	switch {
	case some && tick == newest:
		h.drop(len(h.checkpoints)-1, len(h.checkpoints))
	case len(h.checkpoints) == h.depth:
		h.drop(0, 1)
	}
	h.checkpoints = append(h.checkpoints, c)
	h.walker.objects.forget(h.checkpoints)
	return nil
}

// Restore takes the game back to a checkpoint, and forgets the later ones.
func (h *History) Restore(tick int) error {
	if h.err != nil {
		return h.err
	}
	i := slices.IndexFunc(h.checkpoints, func(c *checkpoint) bool { return c.tick == tick })
	if i < 0 {
		return h.missing(tick)
	}
	err := h.restore(h.checkpoints[i])
	if err == nil {
		h.drop(i+1, len(h.checkpoints))
	}
	h.walker.objects.forget(h.checkpoints)
	return err
}

func (h *History) missing(tick int) error {
	switch oldest, newest, some := h.Span(); {
	case !some:
		return fmt.Errorf("corostate: Restore of tick %d, but nothing has been saved; call Save first", tick)
	case tick < oldest:
		return fmt.Errorf("corostate: Restore of tick %d, but the oldest checkpoint is of tick %d; to go further back, give NewHistory a depth above %d", tick, oldest, h.depth)
	default:
		return fmt.Errorf("corostate: Restore of tick %d, which has no checkpoint; those that are kept go from tick %d to %d", tick, oldest, newest)
	}
}

var errClosed = errors.New("corostate: the History is closed; make a new one")

// Close forgets everything.
func (h *History) Close() {
	if h.walker != nil {
		h.walker.objects.forget(nil)
	}
	*h = History{err: errClosed}
}

// newCheckpoint returns a spare checkpoint, or a new one with room for a little more than the newest holds.
func (h *History) newCheckpoint() *checkpoint {
	if last := len(h.spares) - 1; last >= 0 {
		c := h.spares[last]
		h.spares = h.spares[:last]
		return c
	}
	c := new(checkpoint)
	if like := h.newest(); like != nil {
		c.regions, c.data, c.kept = roomFor(like.regions), roomFor(like.data), roomFor(like.kept)
	}
	return c
}

func roomFor[E any](like []E) []E { return make([]E, 0, len(like)+len(like)/8+16) }

// drop recycles checkpoints so that the earliest is used first. A tick that is played again then
// overwrites its own, from which it differs least.
func (h *History) drop(from, to int) {
	for _, c := range slices.Backward(h.checkpoints[from:to]) {
		h.recycle(c)
	}
	h.checkpoints = slices.Delete(h.checkpoints, from, to)
}

// recycle keeps c's memory for another checkpoint. What c refers to stays alive until then, which
// is soon, and spares each Save a pass over the lists.
func (h *History) recycle(c *checkpoint) { h.spares = append(h.spares, c) }
