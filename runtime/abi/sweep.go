package abi

import "github.com/corogen/corogen/runtime/internal/engine"

// Turns are what a frame's optional method Sweep takes and returns. It passes them to the
// loop that [Sweep] or [SweepGuards] returns, which Go then compiles for that type of frame.
type Turns = engine.Turns

// Sweep returns a loop that resumes neighbouring coroutines whose top frames are Fs.
func Sweep[F Frame](resume func(F, *Co) Status) func(Turns) Turns { return engine.Sweep(resume) }

// SweepGuards is Sweep for a frame that has the method Interrupts.
func SweepGuards[F engine.Guard](interrupts func(F, *Co) bool, resume func(F, *Co) Status) func(Turns) Turns {
	return engine.SweepGuards(interrupts, resume)
}

// Go inlines the engine's functions into a package only if one that it imports has done so.
var _, _ = Sweep[Frame], SweepGuards[engine.Guard]
