package savefile

// The forms of the engine's values. The engine describes and builds them (engine/image.go); this
// file gives those that can be copied an identity, and puts the checks in order.

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
	"github.com/corogen/corogen/runtime/internal/unwind"
)

var schedulerImageType = reflect.TypeFor[engine.SchedulerImage]()

func (p *program) engineForm(t reflect.Type, class *classify.Type) *form {
	switch class.Kind {
	case classify.Scheduler:
		return formOf(p, (*session).describeScheduler, (*decoder).newScheduler)
	case classify.Group:
		return formOf(p, (*session).describeGroup, (*decoder).buildGroup)
	case classify.Handle:
		return formOf(p, (*session).describeHandle, (*decoder).buildHandle).oftenZero()
	case classify.Waker:
		return formOf(p, (*session).describeWaker, (*decoder).buildWaker).oftenZero()
	case classify.Claim:
		return formOf(p, (*session).describeClaim, (*decoder).buildClaim).oftenZero()
	case classify.Co:
		return formOf(p, (*session).describeCo, (*decoder).buildCo)
	}
	switch t {
	case reflect.TypeFor[unwind.Panic]():
		return p.copyingForm(t, [2]string{"Value", "value"}, [2]string{"Coroutine", "coroutine"})
	case reflect.TypeFor[unwind.Defers]():
		return formOf(p, describeDefers, buildDefers)
	}
	return nil
}

var cancelOn = &classify.Problem{What: "CancelOn ties it to a context, which is not state", Fix: "call Cancel from the game's own code"}

func copied(what string) *classify.Problem {
	return &classify.Problem{What: "this " + what + " was copied or moved while it was in use", Fix: "keep it behind a pointer"}
}

func (s *session) agesOf(scheduler *engine.Scheduler) engine.Ages {
	ages, ok := s.ages[scheduler]
	if !ok {
		ages = engine.AgesOf(scheduler)
		s.ages[scheduler] = ages
	}
	return ages
}

func (s *session) describeScheduler(scheduler *engine.Scheduler, im *engine.SchedulerImage) *classify.Problem {
	if engine.IsCopy(scheduler) {
		return copied("Scheduler")
	}
	if problem := classify.SchedulerProblem(scheduler); problem != nil {
		return problem
	}
	var ok bool
	if *im, ok = engine.DescribeScheduler(scheduler, s.agesOf(scheduler)); !ok {
		return cancelOn
	}
	for i := range im.Coroutines {
		s.numberByCalls(&im.Coroutines[i])
	}
	return nil
}

// A loadedScheduler is one whose tables have yet to be built.
type loadedScheduler struct {
	s        *engine.Scheduler
	image    *engine.SchedulerImage
	mark     wire.Mark
	restarts []restart
}

func (d *decoder) newScheduler(im *engine.SchedulerImage, s *engine.Scheduler) error {
	const emptyScheduler = 8 << 10 // bytes, with its first pages
	if !im.Made || !d.spend(1, emptyScheduler) {
		return nil
	}
	engine.InitScheduler(s, (*engine.Scheduler)(coro.NewScheduler(d.config.SchedulerOptions...)))
	l := &loadedScheduler{s: s, image: im, mark: d.trail.Mark()}
	d.schedulers, d.schedulerAt[s] = append(d.schedulers, l), l
	return asDamage(engine.SetClock(s, im))
}

func (d *decoder) buildSchedulers() {
	d.traceArguments()
	for _, l := range d.schedulers {
		d.planRestarts(l)
	}
	if d.err == nil {
		d.err = d.unresumable()
	}
	for _, l := range d.schedulers {
		d.run(task{l.mark, func() error {
			chainOf := func(age int) *chain { return d.chainOf(l.image.Coroutines[age-1].Calls) }
			isBroken := func(age int) bool { return chainOf(age) != nil && chainOf(age).broken != nil }
			for i := range l.image.Coroutines {
				if c := chainOf(i + 1); c != nil && c.broken == nil {
					if err := c.numberByFrames(&l.image.Coroutines[i]); err != nil {
						return asDamage(err)
					}
				}
			}
			return asDamage(engine.BuildScheduler(l.s, l.image, isBroken))
		}})
	}
}

func asDamage(err error) error {
	if err != nil {
		return damaged("%w", err)
	}
	return nil
}

// checkAge checks that s was loaded, and that age is 0 or that of one of its coroutines.
func (d *decoder) checkAge(s *engine.Scheduler, age int) error {
	if l := d.schedulerAt[s]; l == nil || age < 0 || age > len(l.image.Coroutines) {
		return damaged("it refers to a scheduler or a coroutine that is not there")
	}
	return nil
}

// maxGroupDepth bounds how deeply groups nest in a file, since a member costs time for each.
const maxGroupDepth = 256

var errDeepGroups = fmt.Errorf("groups nest more deeply than the limit of %d", maxGroupDepth)

func (s *session) describeGroup(g *engine.Group, im *engine.GroupImage) *classify.Problem {
	var ok bool
	switch *im, ok = engine.DescribeGroup(g); {
	case !ok:
		return cancelOn
	case engine.IsGroupCopy(g):
		return copied("Group")
	case s.forFile && engine.GroupDepth(g, maxGroupDepth) == maxGroupDepth:
		return &classify.Problem{What: errDeepGroups.Error(), Fix: "make fewer groups inside one another"}
	}
	return nil
}

func (d *decoder) buildGroup(im *engine.GroupImage, g *engine.Group) error {
	if im.Scheduler == nil {
		return nil
	}
	d.whenWhole(func() error {
		if engine.GroupDepth(g, maxGroupDepth) == maxGroupDepth {
			return errDeepGroups
		}
		if err := d.checkAge(im.Scheduler, 0); err != nil {
			return err
		}
		return asDamage(engine.CheckGroup(g))
	})
	return asDamage(engine.BuildGroup(g, im))
}

// A handleImage gives the age of a live coroutine. Handles that are done are equal if they point to the same Ended.
type handleImage struct {
	Scheduler *engine.Scheduler
	Coroutine int
	Ended     *endedImage
}

type endedImage struct{ _ byte }

func (s *session) describeHandle(h *engine.Handle, im *handleImage) *classify.Problem {
	if im.Scheduler = engine.SchedulerOf(*h); im.Scheduler == nil {
		return nil
	}
	if im.Coroutine = engine.AgeOf(*h, s.agesOf(im.Scheduler)); im.Coroutine == 0 {
		im.Ended = surrogate(s, *h, func(*endedImage) {})
	}
	return nil
}

// madeFor returns what a surrogate stands for, which the first call makes.
func madeFor[T any](d *decoder, surrogate any, make func() T) T {
	v, ok := d.made[surrogate]
	if !ok {
		v = make()
		d.made[surrogate] = v
	}
	return v.(T)
}

func (d *decoder) buildHandle(im *handleImage, h *engine.Handle) error {
	switch {
	case im.Scheduler == nil:
		return nil
	case im.Coroutine == 0:
		*h = engine.EndedHandle(im.Scheduler, madeFor(d, im.Ended, func() int { return len(d.made) + 1 }))
	default:
		*h = engine.HandleOf(im.Scheduler, im.Coroutine)
	}
	d.whenWhole(func() error { return d.checkAge(im.Scheduler, im.Coroutine) })
	return nil
}

type wakerCopyImage struct{ Of *engine.WakerImage }

func (s *session) describeWaker(w *engine.Waker, im *wakerCopyImage) *classify.Problem {
	if *w != (engine.Waker{}) {
		im.Of = surrogate(s, *w, func(of *engine.WakerImage) { *of = engine.DescribeWaker(*w, s.agesOf) })
	}
	return nil
}

// buildWaker may read what its view points to, since no finisher changes a WakerImage.
func (d *decoder) buildWaker(im *wakerCopyImage, w *engine.Waker) error {
	if im.Of != nil {
		*w = madeFor(d, im.Of, func() engine.Waker {
			d.whenWhole(func() error { return d.checkAge(im.Of.Scheduler, im.Of.Coroutine) })
			return engine.BuildWaker(im.Of)
		})
	}
	return nil
}

type taskCopyImage struct{ Of *taskImage }

// A taskImage is what all copies of one Task share.
type taskImage struct {
	Call engine.Frame // nil once it is used
}

func (s *session) describeClaim(c *engine.Claim, im *taskCopyImage) *classify.Problem {
	if *c != (engine.Claim{}) {
		im.Of = surrogate(s, *c, func(of *taskImage) {
			if engine.IsUnused(*c) {
				of.Call = engine.FrameOf(*c)
			}
		})
	}
	return nil
}

func (d *decoder) buildClaim(im *taskCopyImage, c *engine.Claim) error {
	if im.Of != nil {
		*c = madeFor(d, im.Of, func() engine.Claim {
			claim := engine.NewClaim()
			d.whenWhole(func() error {
				if im.Of.Call != nil {
					engine.SetFrame(claim, im.Of.Call)
				}
				return nil
			})
			return claim
		})
	}
	return nil
}

func (s *session) describeCo(c *engine.Co, im *engine.CoImage) *classify.Problem {
	var ok bool
	if *im, ok = engine.DescribeCo(c); !ok {
		return &classify.Problem{What: "it is a Co that was stored", Fix: "keep its Handle or its Scheduler"}
	}
	return nil
}

func (d *decoder) buildCo(im *engine.CoImage, c *engine.Co) error {
	if engine.SchedulerOf(im.Handle) == nil {
		return nil
	}
	engine.BuildCo(c, im)
	d.whenWhole(func() error {
		if im.Group != nil && engine.GroupScheduler(im.Group) != engine.SchedulerOf(im.Handle) {
			return damaged("a Co has a group of another scheduler")
		}
		return nil
	})
	return nil
}

// A defersImage lists the calls that a frame has deferred in loops, oldest first.
type defersImage struct {
	Calls []deferredImage `savefile:"list"`
}

type deferredImage struct {
	Func  func(*unwind.Panic)
	Frame engine.Frame // if it waits
}

func describeDefers(_ *session, defers *unwind.Defers, im *defersImage) *classify.Problem {
	for n := member(reflect.ValueOf(defers).Elem(), "last"); !n.IsNil(); n = member(n.Elem(), "prev") {
		frame, _ := member(n.Elem(), "cleanup").Interface().(engine.Frame)
		im.Calls = append(im.Calls, deferredImage{*memberAs[func(*unwind.Panic)](n.Elem(), "call"), frame})
	}
	slices.Reverse(im.Calls)
	return nil
}

func buildDefers(d *decoder, im *defersImage, defers *unwind.Defers) error {
	for _, call := range im.Calls {
		switch {
		case call.Frame != nil:
			defers.PushCleanup(call.Frame)
		case call.Func != nil:
			defers.Push(call.Func)
		case !d.anyBroken:
			return asDamage(errors.New("a deferred call is missing"))
		}
	}
	return nil
}
