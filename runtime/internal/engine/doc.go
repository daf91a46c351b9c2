// Package engine is the scheduler behind packages abi and coro.
//
// # One coroutine
//
// The compiler turns a task into a [Frame], whose Resume runs to the next suspension
// and returns a [Status]. Take this guard:
//
//	func (g *Guard) Patrol(co *coro.Co) {
//		for {
//			g.WalkTo(co, g.NextWaypoint()) // yields until he is there
//			co.Sleep(time.Second)
//		}
//	}
//
// Start gives him a slot (package slots), and appends a record to the run list (package
// runlist), marked as due. The record holds his frame. A Tick sweeps the list and calls
// Resume on each record that is due; one such call is a step. While he walks, Resume
// returns Yield, the mark simply stays, and the scheduler writes nothing. A record and
// a slot's entry, 40 bytes together, are all that he costs beside his frame. Among other
// guards he is resumed by a loop that was compiled for his frame's type: see typed.go.
//
// # Calls
//
// WalkTo is small, so its frame is a field of Patrol's and the engine never sees it.
// Otherwise Patrol would pass it to [Co.Call], which makes it the record's top frame
// and keeps Patrol's in a list of callers. A step resumes only the top frame, so it
// costs the same at any depth.
//
// # Waits
//
// [Co.Sleep] sets a timer (package timer) and returns a status that clears his mark. No
// Tick looks at him again until the timer expires and marks him. [Co.Park] is the same
// with a [Waker] in place of the timer, and events, channels and sockets are built on that.
//
// A Tick has three phases. Opening takes posts and polls sources, whose wakes also set
// marks. Sweeping steps the marked records, oldest first. A coroutine that is started or
// woken from then on is not marked, since the sweep could not tell it from one that has
// yielded. It joins the ready queue, which the last phase drains. A Flush is that phase alone.
//
// # Families and groups
//
// If the guard races his patrol against seeing the player, the Race is a frame that starts
// both arms as his children and waits for them: see join.go. A parent, a group and
// the details of some waits are in a coroutine's relations, a third table that is filled
// only for those that need it. A [Group] has a clock that is a function of an outer
// group's or the scheduler's, so no Tick advances it: see group.go.
//
// # Ending
//
// A return, a panic and a cancellation all go the same way, which is in end.go. The
// coroutine stops waiting, its children end, its frames run their defers (package
// unwind), and it is retired.
//
// A deferred call may wait (cleanup.go). A cancelled coroutine is then closing: it takes
// steps like any other until its defers have run, and all that follows its end waits.
// Unless ends only the frames above its caller's, in the same way (guard.go, interrupt.go).
//
// A coroutine cannot be ended while its code, or a descendant's, is on the native stack.
// So Cancel may only leave a request. Requests and unreported panics are pending work,
// which the scheduler does as soon as the running step is over.
//
// # Fibers
//
// A task that cannot be a state machine runs on a real stack (package fiber). That is one
// more kind of frame, so nothing above changes for it.
//
// # Invariants
//
// [Verify] checks these. They hold whenever the user's code runs.
//
//   - Each live slot has one record, and its entry has that record's position.
//   - A coroutine's state says what will resume it, and exactly one thing will: a mark,
//     the ready queue, a timer, a waker, its last arm's end, or the end of a pause.
//     Only one whose code is on the native stack, or that has stopped, has none.
//   - A child is younger than its parent, and is retired before it. It is in the same group,
//     unless it is the arm of an In.
//   - A group counts the coroutines that it covers, and is known to its outer group while
//     there are any. One that is paused takes no turn without passing through admit.
//   - One that has stopped waits for a closing child, and one that is closing has a frame
//     that will go on with its end. An Abort leaves neither behind.
//   - A coroutine's Guards are among its frames, and keep it due while it waits.
//   - A combinator is the top frame of its arms' parent, and counts those that are live.
//   - Records move only while no coroutine's code is on the native stack, and never
//     during a sweep. So a step may hold pointers to records; entries and relations never move.
//   - Between Ticks the transient part of a [Scheduler] is at rest.
//
// # Who may touch what
//
// A scheduler and all that belongs to it is used by one goroutine at a time, and a fiber
// counts as that goroutine while it has the turn. The exceptions are the inbox, which has
// a lock, and the pools. Nothing else is safe for concurrent use unless it says so.
//
// The user's code may call back into the scheduler from any step, defer or callback. So
// after running any, look a coroutine up again by its ID unless it is on the native stack.
package engine
