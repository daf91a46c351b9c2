package savetest

import (
	"errors"
	"iter"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// ErrLocked keeps its identity in a file.
var ErrLocked = errors.New("locked")

func (g *Game) startWaits() {
	s := g.Scheduler
	g.later, g.used, g.numbers = g.countTask(3), g.countTask(1), countUpGen(2)
	s.Start(g.used)
	for i := range g.ended {
		g.ended[i] = s.Start(coro.SleepTask(Step))
	}
	g.sleeper = s.Start(g.simpleTask("alone"))
	g.sleeper.SetName("sleeper")
	g.room.Start(g.simpleTask("member"))
	s.Start(g.parkTask())
	s.Start(g.listenTask())
	g.room.Start(g.listenTask())
	s.Start(g.sendTask())
	g.room.Start(g.receiveTask())
	for range 3 {
		g.room.Start(g.borrowTask())
	}
	g.room.Start(g.combineTask())
	s.Start(g.visitTask())
	s.Start(g.iterateTask())
	s.Start(g.descendTask(20))
	s.Start(holdTask(g, Vec{1, 2}))
}

func (g *Game) isDangerous() bool { return g.danger }

//coro:task
func (g *Game) count(co *coro.Co, n int) (total int) {
	for i := range n {
		co.Yield()
		total += i + 1
	}
	return total
}

//coro:task
func (g *Game) report(co *coro.Co, t coro.TaskOf[int]) {
	g.say("reported %d", coro.Await(co, t))
}

//coro:task
func (g *Game) simple(co *coro.Co, name string) {
	defer g.say("%s leaves", name)
	began := co.Now()
	co.Yield()
	co.WaitTicks(6)
	co.Sleep(3 * Step)
	g.say("%s slept %v, delta %v", name, co.Now()-began, co.Delta())
	co.Until(g.isDangerous)
	g.say("%s timed out: %v", name, !co.UntilTimeout(func() bool { return g.Tick < 0 }, 3*Step))
	co.Spawn(coro.SleepTask(100 * 24 * time.Hour))
	co.WaitTicks(2)
}

//coro:task
func (g *Game) park(co *coro.Co) {
	early := co.Waker()
	early.Wake()
	g.alarm = co.Waker()
	co.Park(g.alarm)
	co.Park(early)
	co.Park(g.alarm) // it is spent
	g.say("woken")
	g.sleeper.Wait(co)
	g.say("the sleeper has ended")
	g.world.Wait(co)
	g.say("the world is empty")
}

//coro:task
func (g *Game) listen(co *coro.Co) {
	g.say("heard %s", g.bell.Wait(co))
	g.say("answer %d", g.answer.Wait(co))
}

//coro:task
func (g *Game) send(co *coro.Co) {
	defer g.mail.Close()
	for _, letter := range []string{"a", "b", "c", "d", "e", "f", "g"} {
		g.mail.Send(co, letter)
	}
}

//coro:task
func (g *Game) receive(co *coro.Co) {
	for {
		var got coro.ChanRecvResult[string]
		coro.All(co, g.mail.RecvTask().Into(&got), coro.SleepTask(Step))
		if !got.R1 {
			return
		}
		g.say("letter %s", got.R0)
	}
}

//coro:task
func (g *Game) borrow(co *coro.Co) {
	if _, ok := coro.Timeout(co, 4*Step, g.slots.AcquireTask()); !ok {
		g.say("no slot")
		return
	}
	defer g.slots.Release()
	co.Sleep(3 * Step)
	g.say("used a slot")
}

//coro:task
func (g *Game) try(co *coro.Co, ticks int, err error) error {
	co.WaitTicks(ticks)
	return err
}

//coro:task
func (g *Game) combine(co *coro.Co) {
	var heard struct {
		times int
		last  string
	}
	g.say("race %d", coro.Race(co, g.countTask(30), g.bell.WaitTask().Into(&heard.last), coro.UntilTask(g.isDangerous)))
	heard.times++
	err := coro.AllErr(co, g.tryTask(2, nil), g.tryTask(3, ErrLocked), g.tryTask(9, nil))
	co.Yield()
	g.say("heard %v, locked %v", heard, err == ErrLocked)
	total, ok := coro.Timeout(co, time.Second, g.countTask(2))
	g.say("in time %d %v", total, ok)
}

// visit is in no group and its arms are, so it is resumed while they are paused.
//
//coro:task
func (g *Game) visit(co *coro.Co) {
	total, ok := coro.In(co, g.room, g.countTask(8))
	g.say("in %d %v", total, ok)
	coro.Await(co, coro.Func(func(co *coro.Co) {
		co.Yield()
		total++
	}))
	g.say("then %d", total)
}

//coro:task
func countUp(y *coro.Yielder[int], depth int) {
	y.Yield(depth)
	if depth > 0 {
		countUp(y, depth-1)
	}
	countDown(y, 2)
}

//coro:task
func countDown(y *coro.Yielder[int], from int) {
	for ; from > 0; from-- {
		y.Yield(-from)
	}
}

func (g *Game) rooms() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		defer g.say("no more rooms")
		for i, name := range [...]string{"hall", "vault", "roof"} {
			if !yield(i, name) {
				return
			}
		}
	}
}

//coro:task
func (g *Game) iterate(co *coro.Co) {
	for i, name := range g.rooms() {
		for n := range countDownGen(2).All() {
			co.Yield()
			g.say("room %d %s %d", i, name, n)
		}
		if i == 1 {
			break
		}
	}
	for _, r := range "é!" {
		co.Yield()
		g.say("rune %c", r)
	}
}

//coro:task
func (g *Game) descend(co *coro.Co, depth int) int {
	if depth <= 0 || depth > 20 { // whatever a damaged file says
		return g.count(co, 5)
	}
	below := g.descend(co, depth-1)
	if depth%10 == 0 {
		g.say("depth %d has %d", depth, below)
	}
	return below + 1
}

//coro:task
func hold[T any](co *coro.Co, g *Game, v T) {
	type kept struct{ v T }
	k := kept{v}
	co.WaitTicks(7)
	g.say("held %v", k.v)
}
