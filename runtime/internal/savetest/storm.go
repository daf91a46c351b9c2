package savetest

import (
	"math/rand/v2"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// A Storm is a game whose scripts do every operation of the runtime at random. No file in testdata holds one.
type Storm struct {
	Scheduler *coro.Scheduler
	Trace     uint64 // a hash of all that has happened
	Starts    int    // of Restartable

	dice    *rand.Rand
	groups  []*coro.Group
	handles [8]coro.Handle
	wakers  [4]coro.Waker
	event   coro.Event[int]
	future  *coro.Future[int]
	channel *coro.Chan[int]
	permits *coro.Semaphore
	spare   coro.TaskOf[int]
	pauses  []*coro.Group
}

// NewStorm returns a storm with no coroutines. Its scheduler needs the given options after a load too.
func NewStorm(seed uint64, opts ...coro.Option) *Storm {
	s := &Storm{Scheduler: coro.NewScheduler(opts...), dice: rand.New(rand.NewPCG(seed, 0)), future: new(coro.Future[int])}
	s.channel, s.permits = coro.NewChan[int](s.dice.IntN(3)), coro.NewSemaphore(1)
	outer := s.Scheduler.NewGroup()
	s.groups = []*coro.Group{outer, outer.NewGroup(), outer.NewGroup().NewGroup(), s.Scheduler.NewGroup()}
	s.spare = s.actTask(1)
	if seed%16 == 5 { // enough for a group to keep its own timers
		for range 520 {
			s.groups[1].Start(s.RestartableTask(0))
		}
	}
	return s
}

func (s *Storm) note(values ...int) {
	for _, v := range values {
		s.Trace = s.Trace*1099511628211 + uint64(v) + 1
	}
}

func (s *Storm) group() *coro.Group      { return s.groups[s.dice.IntN(len(s.groups))] }
func (s *Storm) handle() *coro.Handle    { return &s.handles[s.dice.IntN(len(s.handles))] }
func (s *Storm) waker() *coro.Waker      { return &s.wakers[s.dice.IntN(len(s.wakers))] }
func (s *Storm) duration() time.Duration { return time.Duration(s.dice.IntN(40)) * time.Millisecond }
func (s *Storm) sometimes() bool         { return s.dice.IntN(5) == 0 }

// Update plays a Tick or a Flush, after some operations from outside.
func (s *Storm) Update() {
	if s.Scheduler.Len() < 20 || s.sometimes() {
		*s.handle() = s.group().Start(s.RestartableTask(3))
		*s.handle() = s.Scheduler.Start(s.RestartableTask(2))
	}
	s.meddle(1)
	switch s.dice.IntN(60) {
	case 0:
		s.Scheduler.Tick(60 * 24 * time.Hour)
	case 1, 2, 3, 4, 5, 6:
		s.Scheduler.Flush()
	default:
		s.Scheduler.Tick(Step)
	}
	s.meddle(1)
	s.note(s.Scheduler.Len())
}

// Interfere does one operation from outside.
func (s *Storm) Interfere() { s.meddle(1) }

// meddle does something that does not wait.
func (s *Storm) meddle(depth int) {
	switch s.dice.IntN(20) {
	case 0:
		s.handle().Cancel()
	case 1:
		s.handle().Abort()
	case 2:
		if depth > 0 {
			*s.handle() = s.group().Replace(s.RestartableTask(depth))
		}
	case 3, 4:
		s.group().SetSpeed([]float64{0, 0.3, 1, 1, 1, 2.5}[s.dice.IntN(6)])
	case 5:
		s.pauses = append(s.pauses, s.group())
		s.pauses[len(s.pauses)-1].Pause()
	case 6, 7, 8:
		for _, g := range s.pauses {
			g.Resume()
		}
		s.pauses = nil
	case 9:
		s.event.Emit(s.dice.IntN(9))
	case 10:
		s.future.Resolve(s.dice.IntN(9))
		s.future = new(coro.Future[int])
	case 11:
		s.waker().Wake()
	case 12:
		s.waker().Post()
	case 13:
		s.channel.TrySend(s.dice.IntN(9))
	case 14:
		n, _ := s.channel.TryRecv()
		s.note(n)
	case 15:
		s.permits.Release()
	case 16:
		s.handle().SetName("named")
	}
}

// Restartable is the first task of each coroutine that has no parent.
//
//coro:task restart
func (s *Storm) Restartable(co *coro.Co, depth int) {
	s.Starts++
	s.note(s.act(co, depth))
}

//coro:task
func (s *Storm) act(co *coro.Co, depth int) (steps int) {
	depth = min(depth, 3) // whatever a damaged file says
	if depth > 0 && s.sometimes() {
		defer s.cleanUp(co, depth-1)
	}
	defer s.note(-1)
	for range 1 + s.dice.IntN(4) {
		switch {
		case s.sometimes():
			s.meddle(depth - 1)
		case depth > 0 && s.dice.IntN(2) == 0:
			s.combine(co, depth-1)
		default:
			s.wait(co)
		}
		s.note(int(co.Now()/time.Microsecond%1e6), int(co.Delta()/time.Microsecond%1e6))
		steps++
	}
	return steps
}

//coro:task
func (s *Storm) cleanUp(co *coro.Co, depth int) {
	s.act(co, depth)
	if s.sometimes() && recover() != nil {
		s.note(-2)
	}
}

//coro:task
func (s *Storm) wait(co *coro.Co) {
	switch s.dice.IntN(16) {
	case 0, 1:
		co.WaitTicks(s.dice.IntN(5))
	case 2, 3:
		co.Sleep(s.duration())
	case 4:
		co.Sleep(55 * 24 * time.Hour)
	case 5:
		co.Until(s.sometimes)
	case 6:
		w := co.Waker()
		*s.waker() = w
		co.WaitTicks(s.dice.IntN(2))
		co.Park(w)
	case 7:
		s.note(s.event.Wait(co))
	case 8:
		s.note(s.future.Wait(co))
	case 9:
		s.channel.Send(co, s.dice.IntN(9))
	case 10:
		n, _ := s.channel.Recv(co)
		s.note(n)
	case 11:
		s.permits.Acquire(co)
	case 12:
		s.handle().Wait(co)
	case 13:
		s.group().Wait(co)
	case 14:
		if s.sometimes() {
			panic(s.dice.IntN(9))
		}
	default:
		co.Yield()
	}
}

//coro:task
func (s *Storm) try(co *coro.Co, depth int) error {
	if s.act(co, depth) > 2 {
		return ErrLocked
	}
	return nil
}

//coro:task
func (s *Storm) combine(co *coro.Co, depth int) {
	var n int
	var received coro.ChanRecvResult[int]
	var ok bool
	switch s.dice.IntN(10) {
	case 0:
		*s.handle() = co.Spawn(s.RestartableTask(depth))
		co.Yield()
	case 1:
		coro.All(co, s.actTask(depth).Into(&n), s.channel.RecvTask().Into(&received), s.permits.AcquireTask())
	case 2:
		n = coro.Race(co, s.RestartableTask(depth), s.actTask(depth), coro.UntilTask(s.sometimes), s.channel.RecvTask().Into(&received))
	case 3:
		ok = coro.AllErr(co, s.tryTask(depth), s.tryTask(depth)) == ErrLocked
	case 4:
		n, ok = coro.Timeout(co, s.duration(), s.actTask(depth))
	case 5:
		n, ok = coro.In(co, s.group(), s.actTask(depth))
	case 6, 7:
		n, ok = coro.Unless(co, s.sometimes, s.actTask(depth))
	case 8:
		spare := s.spare
		s.spare = coro.RaceTask(s.actTask(0).Into(new(int)), coro.UnlessTask(s.sometimes, coro.InTask(s.group(), s.waitTask())))
		n = coro.Await(co, spare)
	default:
		n = s.act(co, depth)
	}
	if s.note(n, received.R0); ok {
		s.note(1)
	}
}
