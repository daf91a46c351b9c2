// Package optional names the optimisations that corogen's own tests can turn off.
//
// A test does so for the tasks of one file, with a comment above its package clause:
//
//	//testing:without embedding
//
// The fuzzer gives each program a random choice, so that it tries the code for each optimisation
// and the code that stands in for it. This is not for users, and may change in any release.
package optional

import (
	"go/ast"
	"slices"
	"strings"
)

// An Optimisation is one that output is also correct without.
type Optimisation string

const (
	Embedding Optimisation = "embedding" // a small callee's frame is a field of its caller's
	Sweeps    Optimisation = "sweeps"    // a frame that yields has a method that resumes a crowd of its type
	Inlining  Optimisation = "inlining"  // a small callee's code is copied into its caller
	Spans     Optimisation = "spans"     // a slice is kept without its capacity
	Cursors   Optimisation = "cursors"   // a slice that is only ranged over is kept with its index, in 14 bytes
	Fields    Optimisation = "fields"    // only the fields that are read of a struct are kept
	Spawns    Optimisation = "spawns"    // a known task is spawned with no Task
)

// All lists every Optimisation.
var All = []Optimisation{Embedding, Sweeps, Inlining, Spans, Cursors, Fields, Spawns}

// A Choice lists the optimisations that are off. The zero value allows all.
type Choice []Optimisation

// Allows reports whether o is on.
func (c Choice) Allows(o Optimisation) bool { return !slices.Contains(c, o) }

const marker = "//testing:without "

// Comment returns the lines that make c the choice of the file which they begin.
func (c Choice) Comment() (text string) {
	for _, o := range c {
		text += marker + string(o) + "\n"
	}
	return text
}

// Of returns the choice of a file.
func Of(file *ast.File) (c Choice) {
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			if name, ok := strings.CutPrefix(comment.Text, marker); ok {
				c = append(c, Optimisation(name))
			}
		}
	}
	return c
}
