package savefile

// The engine knows an Unless by its frame, and a file by its call. The two count differently, since
// one frame may hold several calls. A package with //coro:state uses only the runtime's own Unless.

import (
	"errors"
	"slices"

	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/internal/engine"
)

// numberByCalls makes each Unless name its call and not its frame, since frames may be embedded.
func (s *session) numberByCalls(c *engine.CoroutineImage) {
	frame, call := 0, 0
	for i := range c.Unless {
		for ; frame < c.Unless[i].Call; frame++ {
			for range s.callsOf(c.Calls[frame]) {
				call++
			}
		}
		c.Unless[i].Call = call
	}
}

// numberByFrames undoes numberByCalls. It checks that each Unless which is under way is listed,
// but for those that will be unwound without another step, and that only a closing coroutine
// will be unwound to its end.
func (c *chain) numberByFrames(im *engine.CoroutineImage) error {
	next, frame := len(im.Unless)-1, len(im.Calls)
	doomed := im.Wait == engine.WaitsForChildren || next >= 0 && im.Unless[next].Interrupted && im.Unless[next].AwaitsArms
	cancelled := false // the outermost interruption, round which no condition is tested any more
	for i, l := range slices.Backward(c.links) {
		ft := l.plan.ft
		if !l.embedded && !ft.is(boxedTask) {
			frame--
		}
		switch isUnless := ft.is(unlessTask) && l.plan.place.Kind == resume.Call; {
		case ft.is(cleanupTask):
			doomed = doomed || member(l.frame.Value(ft.typ), "exiting").Bool()
		case isUnless && next >= 0 && im.Unless[next].Call == i:
			u := &im.Unless[next]
			if u.Interrupted != (doomed && !cancelled) {
				return errors.New("an Unless is interrupted and its task goes on, or the reverse")
			}
			cancelled = cancelled || u.Interrupted && u.Cancelled
			member(l.frame.Value(ft.typ), "interrupted").SetBool(u.Interrupted && u.Failure == nil)
			u.Call, next, doomed = frame, next-1, doomed && (!u.Interrupted || u.Cancelled)
		case isUnless && !doomed:
			return errors.New("an Unless is not listed")
		}
	}
	if next >= 0 {
		return errors.New("an Unless has no call")
	}
	if doomed != im.Closing {
		return errors.New("a coroutine is closing and its first call goes on, or the reverse")
	}
	return nil
}
