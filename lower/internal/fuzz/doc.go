// Package fuzz checks the compiler against Go itself.
//
// A task has two implementations: the frame that corogen writes, and its own source,
// which runs unchanged on a fiber. They must behave alike, so the source is the oracle
// and a random program needs no expected output. Take
//
//	x := note(1, 5)
//	co.Yield()
//	see(2, x)
//
// Calls such as note and see are trace points, which print their number and value. The
// driver in testdata/support runs each program to its end, then cancels it early, then
// runs two copies and cancels one. It does so once lowered and once on fibers, and the
// two traces must be the same. A frame that forgot x would print "#2 int 0".
//
// [Generate] writes a program from a seed, choosing at each step among the productions
// that are well typed there. A [Runner] builds programs in batches, because compiling is
// nearly all of the cost, and [Runner.Reduce] cuts one that fails down to a few lines.
//
// A program also has iterators, whose bodies are as random as those of its tasks. It calls its
// tasks and literals through interfaces and function values too, and at times something that is no task.
//
// A program that can be saved is compiled in a package that has opted in, and runs a third time,
// with wrong futures that are rolled back at random ticks. Its trace must again be the same.
//
// One program in four uses twins: names that two files declare differently, under
// opposite build tags. Its output is generated once and must be right in both builds.
// Under Go 1.27 all programs also use that release's new forms, so a seed stands for
// another program there.
//
// Each program turns off a random few of the optimisations that package optional lists. Its
// small tasks are written to be inlined, or to keep only a part of a variable.
//
// Programs always end: loops, backward jumps and recursion either have a small bound or
// call fuel, which returns true only so many times in a run.
//
// Programs read variables next to calls that change them, because corogen promises
// gc's order there. They avoid what gc itself does not keep fixed, or Go leaves open:
//   - converting a variable to an interface beside a call, which escape analysis moves;
//   - the capacity that append returns, which depends on escape analysis too;
//   - two run-time errors in one expression, or one beside a call that it does not depend on;
//   - the order of a map's entries, and a select with two cases ready;
//   - deferring a nil function, which can crash Go 1.26 during a panic.
//
// The runner also ignores what a loop leaves in the variables that it assigns, if its iterator yields after the loop has ended.
package fuzz
