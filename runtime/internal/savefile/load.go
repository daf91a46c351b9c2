package savefile

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// Report is corostate.Report.
type Report struct{ Restarted, Dropped []string }

// ErrFault is wrapped by the error for a panic in a load. Each check is meant to come before what it
// guards, so tests fail on it. A player still gets an error, and keeps the game that is running.
var ErrFault = errors.New("corostate: loading panicked, which is a bug in corogen unless OnPanic did it")

// Unmarshal returns the root of a new state, which is a pointer of type root.
func Unmarshal(data []byte, root reflect.Type, config *classify.Config) (_ any, _ Report, err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("%w: %v\n%s", ErrFault, v, debug.Stack())
		}
	}()
	if err := classify.CheckRoot(reflect.New(root.Elem()).Interface()); err != nil {
		return nil, Report{}, err
	}
	file, err := wire.Parse(data)
	if err != nil {
		return nil, Report{}, fmt.Errorf("corostate: %w", err)
	}
	d := &decoder{
		universe: programFor(root, config).newUniverse(root, config), file: file, config: config,
		objects: make([]loaded, len(file.Objects)), left: allowance(len(data), root),
		bindings: map[binding]*boundFields{}, types: map[*wire.Type]reflect.Type{}, plans: map[planKey]*plan{},
		runtimeState: runtimeState{
			reasons: map[reasonKey]string{}, made: map[any]any{},
			waiters: map[address]bool{}, served: map[address]int{}, schedulerAt: map[*engine.Scheduler]*loadedScheduler{},
		},
	}
	pointer := newSpan(d.shapeOf(root), 1)
	for _, stage := range []func(){d.findFrames, func() { d.readRoot(pointer) }, d.finish, d.check, d.buildSchedulers, d.restart} {
		if stage(); d.err != nil {
			return nil, Report{}, d.err
		}
	}
	slices.Sort(d.report.Dropped)
	d.report.Dropped = slices.Compact(d.report.Dropped)
	return pointer.value(0).Interface(), d.report, nil
}

// allowance returns how many bytes of objects a file of the given size may load.
func allowance(size int, root reflect.Type) uint64 {
	return min(32<<20+512*uint64(size)+2*uint64(root.Elem().Size()), math.MaxInt/2)
}

// A decoder makes a state from a file. After the first error it does nothing more.
type decoder struct {
	*universe
	file    *wire.File
	config  *classify.Config
	objects []loaded // by number
	left    uint64   // of the allowance
	trail   wire.Trail
	report  Report
	err     error

	queue     []job
	origin    origin // of the job that is being read
	postponed []reference
	zeros     wire.Reader // for a variable that was left out

	finishers []task // run last to first, so that a value is whole before it is copied
	checks    []task // run once all values are in place

	bindings map[binding]*boundFields
	types    map[*wire.Type]reflect.Type // of what interfaces hold
	plans    map[planKey]*plan
	assets   map[string]reflect.Value
	runtimeState
}

// loaded is what an object of the file has become.
type loaded struct {
	span    // a run or an asset; a map as one variable
	holding *holding
	unread  bool   // the run lies in a frame, and has not been queued
	chain   *chain // or else a chain
}

// A job is an object whose memory is there, and whose values have yet to be read.
type job struct {
	origin
	object int
	mark   wire.Mark
	read   func(*wire.Reader) // if it is not a run
}

// An origin is what a value inherits from where it was met.
type origin struct {
	holder      *chain   // the calls by way of which it was reached, or nil
	within      *holding // the latest object on the way from those
	keyDepth    int32    // of boxes in a map's key, from 1; 0 outside one
	nesting     int32    // of tasks that have not begun, each an arm of the one before
	inDefer     bool     // it is a pending deferred call's function or frame
	inShared    bool     // it is part of a field tagged coro:"shared"
	inArguments bool     // it is part of what a restart of its holder would begin with
}

// A task is work that has to wait for other objects.
type task struct {
	mark wire.Mark
	do   func() error
}

func (d *decoder) fail(err error) {
	if d.err == nil && err != nil {
		if path := d.trail.String(); path != "" {
			err = fmt.Errorf("%s: %w", path, err)
		}
		d.err = fmt.Errorf("corostate: %w", err)
	}
}

func (d *decoder) failf(format string, args ...any) { d.fail(fmt.Errorf(format, args...)) }

// damaged returns the error for something that no program writes.
func damaged(format string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+format, args...)
}

// spend takes from the allowance, and reports whether there was enough.
func (d *decoder) spend(n int, size uintptr) bool {
	if size != 0 && uint64(n) > d.left/uint64(size) {
		d.failf("loading would take memory or time out of proportion to the file")
	} else {
		d.left -= uint64(n) * uint64(size)
	}
	return d.err == nil
}

// allocate returns n zero values, or no address if that is too much.
func (d *decoder) allocate(s *shape, n int) (_ span, ok bool) {
	if s.refusal != nil && classify.IsOffHeap(s.typ) { // for which reflection would panic
		d.refuse(s)
	}
	if !d.spend(n, s.size) {
		return span{}, false
	}
	return newSpan(s, n), true
}

func (d *decoder) whenRead(do func() error) {
	d.finishers = push(d.finishers, task{d.trail.Mark(), do})
}
func (d *decoder) whenWhole(do func() error) { d.checks = push(d.checks, task{d.trail.Mark(), do}) }

// enqueue has an object read.
func (d *decoder) enqueue(object int, read func(*wire.Reader)) {
	from := d.origin
	if kind := d.file.Objects[object].Kind; kind == wire.Run || kind == wire.Entries {
		from = origin{holder: from.holder}
		if o := &d.objects[object]; from.holder != nil && o.holding == nil {
			o.holding = &holding{holder: from.holder, within: d.origin.within, isArgument: d.origin.inArguments}
			from.within, d.holdings = o.holding, append(d.holdings, o.holding)
		}
	}
	d.queue = append(d.queue, job{from, object, d.trail.Mark(), read})
}

// A holding is an object that was first reached from some calls. If something in it cannot resume, a
// restart of those calls mends that, unless others reach it too.
type holding struct {
	holder     *chain
	within     *holding // by way of which it was reached
	escapes    bool
	isArgument bool // the holder's first arguments lead to it
	broken     []string
}

// noteReference records that the value being read refers to an object.
func (d *decoder) noteReference(object int) {
	if h := d.objects[object].holding; h != nil && h.holder != d.origin.holder {
		h.escapes = true
	} else if h != nil && (d.origin.inArguments || d.origin.within != nil && d.origin.within.isArgument) {
		h.isArgument = true
	}
}

func (d *decoder) readRoot(pointer span) {
	saved, r := d.file.Objects[0].Type, d.file.Open(0)
	if !d.fits(saved, pointer.shape) {
		d.failf("the file holds a %s, not a %v", saved.Name, pointer.shape.typ)
		return
	}
	d.queue = make([]job, 0, len(d.objects))
	d.trail.Grow(2 * len(d.objects))
	d.trail.Enter(signature(pointer.shape.typ.Elem()))
	d.value(saved, pointer.shape, &r, pointer.start)
	d.drain()
	for i := 0; i < len(d.postponed) && d.err == nil; i++ {
		d.settle(d.postponed[i])
	}
	if d.err == nil && pointer.start.Load().IsNil() {
		d.fail(damaged("the root is nil"))
	}
}

func (d *decoder) drain() {
	r := d.file.Open(0)
	for i := 0; i < len(d.queue) && d.err == nil; i++ {
		j := d.queue[i]
		r.MoveTo(j.object)
		start := r.Offset()
		d.origin = j.origin
		d.trail.Resume(j.mark)
		if j.read != nil {
			j.read(&r)
		} else {
			d.elements(d.file.Objects[j.object].Type, d.objects[j.object].span, &r, d.objects[j.object].n > 1)
		}
		d.spend(r.Offset()-start+int(memory.WordSize)*16, 1) // a few objects are read twice
	}
	d.queue, d.origin = d.queue[:0], origin{}
}

func (d *decoder) run(t task) {
	if d.err == nil {
		d.trail.Resume(t.mark)
		d.fail(t.do())
	}
}

func (d *decoder) finish() {
	for _, t := range slices.Backward(d.finishers) {
		d.run(t)
	}
}

func (d *decoder) check() {
	for i := 0; i < len(d.checks); i++ { // a check may add one that has to follow all others
		d.run(d.checks[i])
	}
}

// runtimeState is what a decoder knows of the runtime's values.
type runtimeState struct {
	chains      map[address]*chain // by the address of their frames
	anyBroken   bool
	holdings    []*holding
	reached     []*chain
	reasons     map[reasonKey]string
	made        map[any]any      // what each surrogate stands for
	waiters     map[address]bool // those that a frame owns
	served      map[address]int  // by Chan: the receivers that have been promised a value
	schedulers  []*loadedScheduler
	schedulerAt map[*engine.Scheduler]*loadedScheduler
	failures    []string // the calls that neither resume nor restart
	zones       int      // how many have been looked up
}
