// Package check studies a task's syntax: where it suspends, which of its literals become
// frames, what happens to its variables, and whether it must be refused or run on a fiber.
// It needs only a [typed.Package], which an analyzer can make as well as the loader.
//
// # Suspensions
//
// A task can suspend only by way of its first parameter. So check follows co to each place
// that mentions it (context.go):
//
//	func (g *Guard) Patrol(co *coro.Co, route []Vec2) {
//		for _, wp := range route {
//			g.WalkTo(co, wp)                                   // calls a task
//			co.Sleep(1500 * time.Millisecond)                  // waits
//			if co.UntilTimeout(g.SeesPlayer, time.Second/2) {  // waits
//				g.Alert(co)                                    // calls a task
//			}
//		}
//	}
//
// Each of the four calls is a [Suspension]. A use of co that cannot suspend, such as
// co.Now(), is left alone. One that would hide a suspension from the compiler is refused:
// storing co, or passing it to a function that is not a task. Passing it through an
// interface or a function value is a suspension whose callee is found at run time (dynamic.go).
//
// The nodes around a suspension, here the range, the if and their blocks, are the Splits
// (splits.go). Package flatten takes those apart, and copies all other statements. If Alert
// turns out never to suspend it is Plain, and its call is an ordinary one (plain.go).
//
// # Literals
//
// A function literal may suspend too, and then it needs a frame of its own. That takes
// knowing every call of it, which is so in three cases (binding.go):
//
//	func() { co.Yield() }()                     // it is called on the spot
//	look := func() { co.Yield() }; look()       // a local that is only called: a Binding
//	coro.Func(func(co *coro.Co) { co.Yield() }) // it becomes a task, with its own Co
//
// The task and each such literal is a [Func]. So is a literal that takes a Co and is called
// from elsewhere, which is a [Value] (value.go). Any other literal stays a closure.
//
// # Iterators
//
// A range over a function that suspends in its body has a [Sequence] (sequence.go). If that
// function is of the package it is checked too, as a Task whose co is its yield (iterator.go).
//
// # Variables
//
// Frames are recycled, so no pointer into one may outlive its task. Patrol's variables are
// only read, and can live anywhere. For the others, check finds each [Use] (access.go), and
// from those what happens to the [Variable] (capture.go):
//
//	g.last = &wp                    // wp escapes: it must be on the heap
//	g.onHit = func() { hits++ }     // so does hits, which changes under a closure that may live on
//	clamp(&wp)                      // wp is only lent, if clamp keeps no copy of the pointer (lending.go)
//	g.Aim(co, &wp)                  // lent to a suspension, which Borrows it: it stays put in the frame
//
// # Invariants
//
//   - Every mention of a Co or Yielder is a suspension, cannot suspend, or is refused.
//   - A node is in Splits if a child of it is, up to the function that it belongs to.
//   - What is not known to be safe is the worst case. That goes for a name with no type, a
//     function whose body is out of sight, and any difference between builds (builds.go).
//   - The result is complete when [Check] returns, and nothing changes it afterwards.
package check
