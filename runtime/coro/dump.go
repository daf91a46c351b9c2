package coro

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/pool"
	"github.com/corogen/corogen/runtime/internal/trace"
)

// A State is what a coroutine waits for.
type State uint8

const (
	Ready        = State(engine.Ready)        // its turn: it was started or woken
	Running      = State(engine.Running)      // nothing: its code or its defers are running
	Yielded      = State(engine.Yielded)      // the next Tick
	Polling      = State(engine.Polling)      // an Until condition
	Sleeping     = State(engine.Sleeping)     // the end of a Sleep
	WaitingTicks = State(engine.WaitingTicks) // the end of a WaitTicks
	Parked       = State(engine.Parked)       // a Waker, as Event, Future, Chan and the like do
	Joining      = State(engine.Joining)      // the arms of All, AllErr, Race, Timeout or In
	// WaitingChildren is the state of one that has been cancelled or has returned, and has closing children.
	WaitingChildren = State(engine.WaitingChildren)
)

var stateNames = [...]string{
	Ready: "ready", Running: "running", Yielded: "yielded", Polling: "polling", Sleeping: "sleeping",
	WaitingTicks: "waiting ticks", Parked: "parked", Joining: "waiting for arms", WaitingChildren: "waiting for children",
}

func (s State) String() string {
	if int(s) >= len(stateNames) {
		return fmt.Sprintf("State(%d)", s)
	}
	return stateNames[s]
}

// Info describes a live coroutine.
type Info struct {
	Handle Handle
	Name   string // from [Handle.SetName]
	Group  string // from [Group.SetName]
	State  State
	Paused bool // as [Group.Paused]
	// Closing reports that it has been cancelled or has returned, and lives on only for
	// deferred calls that wait: its own, or its children's.
	Closing bool
	// Waited is how long it has been in this state, on the scheduler's clock and
	// to a millisecond. Yields in a row count as one wait, as do Untils.
	Waited   time.Duration
	Left     time.Duration // of a Sleep, on the coroutine's clock
	Calls    []Call        // innermost first
	Omitted  int           // outer calls that a very long chain leaves out
	Children []Info        // spawned coroutines and arms, oldest first
}

func newInfo(i engine.Info) Info {
	return Info{
		Handle: Handle(i.Handle), Name: i.Name, Group: i.Group, State: State(i.State), Paused: i.Paused, Closing: i.Closing,
		Waited: i.Waited, Left: i.Left, Calls: convertCalls(i.Calls), Omitted: i.Omitted,
	}
}

// Snapshot returns the trees of live coroutines, oldest first.
func (s *Scheduler) Snapshot() []Info { return trees(s.core().Snapshot()) }

// Snapshot is [Scheduler.Snapshot] for the members of g, and costs only for those.
func (g *Group) Snapshot() []Info { return trees(g.core().Snapshot()) }

// Info describes the coroutine and its descendants, and costs only for those.
// It returns false if the coroutine is done.
func (h Handle) Info() (Info, bool) {
	if h.Done() {
		return Info{}, false
	}
	return trees(engine.Handle(h).Snapshot())[0], true
}

// trees turns a flat list into trees. In the list, each coroutine comes after its parent
// and its older siblings, so read backwards it has all its children before itself.
func trees(list []engine.Info) []Info {
	if len(list) == 0 {
		return nil
	}
	children := map[engine.Handle][]Info{} // youngest first
	take := func(parent engine.Handle) []Info {
		infos := children[parent]
		slices.Reverse(infos)
		return infos
	}
	for _, i := range slices.Backward(list) {
		info := newInfo(i)
		info.Children = take(i.Handle)
		children[i.Parent] = append(children[i.Parent], info)
	}
	return take(list[0].Parent)
}

// Dump returns [Scheduler.Snapshot] as text, after the trees of groups that nest.
func (s *Scheduler) Dump() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%d live at %v\n", s.Len(), s.Now().Round(time.Millisecond))
	for _, g := range s.core().GroupTrees() {
		if len(g.Inner) > 0 {
			writeGroup(&b, g, "")
		}
	}
	for _, info := range s.Snapshot() {
		info.write(&b, "")
	}
	return b.String()
}

// String returns the coroutine's part of a dump.
func (i Info) String() string {
	var b strings.Builder
	i.write(&b, "")
	return strings.TrimSuffix(b.String(), "\n")
}

// maxIndent keeps the dump of a very deep tree linear in size.
const maxIndent = 128

func deeper(indent string) string {
	if len(indent) < maxIndent {
		return indent + "    "
	}
	return indent
}

func writeGroup(b *strings.Builder, g *engine.GroupInfo, indent string) {
	b.WriteString(indent + "group")
	if g.Name != "" {
		fmt.Fprintf(b, " %q", g.Name)
	}
	fmt.Fprintf(b, ": %d live", g.Len)
	if g.Speed != 1 {
		fmt.Fprintf(b, ", speed %.3g", g.Speed)
	}
	if g.Pauses == 1 {
		b.WriteString(", paused")
	} else if g.Pauses > 1 {
		fmt.Fprintf(b, ", paused %d times", g.Pauses)
	}
	b.WriteByte('\n')
	for _, inner := range g.Inner {
		writeGroup(b, inner, deeper(indent))
	}
}

func (i Info) write(b *strings.Builder, indent string) {
	b.WriteString(indent + "coroutine")
	if i.Name != "" {
		fmt.Fprintf(b, " %q", i.Name)
	}
	if i.Group != "" {
		fmt.Fprintf(b, " in group %q", i.Group)
	}
	b.WriteString(": ")
	if i.Closing {
		b.WriteString("closing, ")
	}
	b.WriteString(i.State.String())
	if i.State != Ready && i.State != Running && i.State != WaitingChildren {
		fmt.Fprintf(b, " for %v", i.Waited.Round(time.Millisecond))
	}
	if i.State == Sleeping {
		fmt.Fprintf(b, ", %v left", i.Left.Round(time.Millisecond))
	}
	if i.Paused {
		b.WriteString(", paused")
	}
	b.WriteByte('\n')
	indent = deeper(indent)
	writeCalls(b, indent, i.Calls, i.Omitted)
	for _, child := range i.Children {
		child.write(b, indent)
	}
}

// A Stall is a coroutine that a [Watchdog] takes to be stuck.
type Stall struct {
	Info          // without Children
	Spinning bool // it kept a Tick from ending; else it has been parked or closing for too long
	// Frozen says that one step does not end; Spinning is set too. The Info has only the State,
	// and as Calls the functions that are running, without callers that are suspended.
	Frozen bool
}

// String says what is wrong, and where.
func (s Stall) String() string {
	if s.Frozen {
		return "coro: a step does not end; make its loop wait on every path, or Offload the work\n" + s.Info.String()
	}
	if s.Spinning {
		return "coro: resumed without end in one Tick; add a Yield to its loop\n" + s.Info.String()
	}
	if s.Closing {
		return "coro: closing for too long; bound its deferred calls with Timeout, or Abort it\n" + s.Info.String()
	}
	return "coro: parked for too long\n" + s.Info.String()
}

// Watchdog calls report, from Tick, for coroutines that seem stuck. One that is
// parked for longer than limit on the scheduler's clock is reported once for
// that Park, within a further quarter of limit. So is one whose deferred calls
// keep it closing for that long, whatever they wait for. When a chain of wakes in one
// Tick reaches 100,000, those that keep it going are reported and put off until
// the next Tick.
//
// A step that runs for limit in real time, and for a second at least, is reported once as
// Frozen. Its Tick is stuck, so that one call of report is on another goroutine, and must not
// use the scheduler. Under wasm, which has one thread, there is no such report.
func Watchdog(limit time.Duration, report func(Stall)) Option {
	if limit <= 0 || report == nil {
		panic("coro: Watchdog needs a positive limit and a function to report to")
	}
	w := &engine.Watchdog{Limit: limit}
	w.Report = func(i engine.Info, spinning bool) { report(Stall{Info: newInfo(i), Spinning: spinning}) }
	w.WatchForFreezes = func(s *engine.Scheduler) engine.Observer {
		return engine.WatchForFreezes(s, max(limit, time.Second), func(calls []trace.Call) {
			report(Stall{Info: newInfo(engine.Info{State: engine.Running, Calls: calls}), Spinning: true, Frozen: true})
		})
	}
	return Option{func(c *engine.Config) { c.Watchdog = w }}
}

// Stats holds counters for a HUD.
type Stats struct {
	Live        int // coroutines, as [Scheduler.Len]
	Resumed     int // steps that coroutines took in the latest Tick
	PooledBytes int // of spare frames in the stock that all schedulers share
}

// Stats returns the counters. It allocates nothing.
func (s *Scheduler) Stats() Stats { return Stats{s.Len(), s.core().Steps(), pool.Bytes()} }
