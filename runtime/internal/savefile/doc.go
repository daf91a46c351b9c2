// Package savefile describes a state in the terms of its source, and makes a new state from such
// a description. The description is the bytes of a save file (package wire). [Marshal] returns
// it, [Checksum] hashes it, and [Difference] compares two.
//
// # Shapes
//
// Each Go type has a shape, worked out once, which says how its values are written. That of
// a struct lists its fields by name, so a file does not depend on their order or offsets.
//
// # Objects
//
// Writing takes two passes. The survey (survey.go) finds the memory that pointers and slices
// reach, and merges what overlaps. In
//
//	g := &Guard{Route: make([]Vec, 4)}
//	state := &struct{ Aim *Vec; Rest []Vec; G *Guard }{&g.Pos, g.Route[1:], g}
//
// it meets a Vec, three Vecs, a Guard and four Vecs, and leaves two blocks: the Guard and the
// four Vecs. Aim is "the Guard's Pos", and Rest "from element 1".
//
// The second pass (encode.go) goes breadth first from the root, and numbers each block when it
// first meets it. Maps go in the order of their keys (entries.go). So nothing depends on an
// address, and equal states give equal bytes.
//
// # Forms
//
// The runtime's own types are not written as they lie in memory. Each has a form (forms.go),
// which turns a value into a plain struct, its view, and back. The view of a Scheduler lists
// coroutines, and that of a Handle gives a place in that list. A view is written as any struct is.
//
// # Calls
//
// A frame is written as a call (call.go): the names of its task and its wait, and its live
// variables. A frame that is embedded in its caller's is a call of its own, and a variable is
// the same whether it lies in the frame or on the heap. So no layout reaches a file.
//
// # Loading
//
// A file never chooses a Go type, but for the contents of an interface and the frame of a call.
// All else takes its type from the field that points to it. The stages (decode.go) are:
//
//  1. Find a frame for each call, and so the addresses of variables that others point to (chain.go).
//  2. Read the objects that the root reaches, from a queue.
//  3. Turn views into values, and fill interfaces and maps, innermost first.
//  4. Check what spans several objects, and build each scheduler's tables.
//  5. Restart the coroutines that could not resume. Only this runs the game's code.
//
// # Invariants
//
//   - Neither direction takes native stack in proportion to the state.
//   - Whatever cannot be written is an error with its path. Nothing is passed over.
//   - Nothing in a file is trusted. Every pointer that is loaded points to a value of its type,
//     and every frame and waiter has one owner.
//   - Loading allocates at most a fixed multiple of the file's length, beyond a fixed amount.
package savefile
