// Package diag describes what corogen has to say about a place in the user's code.
//
// A message has a position, a cause and a fix. Had Guard.Patrol kept its Co in a field:
//
//	guard.go:36:9: co is stored, but is valid only while its task runs
//		fix: pass co as the first argument of each task that needs it; ...
//
// That is an [Error], and nothing is generated. A [Note] is about correct code that needs
// a fiber, and strict mode makes it an Error. A [Warning] is about a likely mistake, and
// never stops generation. Code that passes strict mode must go on passing it, so a new
// check of code that corogen accepts can only warn.
//
// Stages return diagnostics as values and print nothing. They need not avoid repeats or
// keep an order, since [Sorted] sees to both.
package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
)

// A Severity tells whether a Diagnostic stops generation.
type Severity uint8

const (
	// Error is a refusal: nothing is generated.
	Error Severity = iota
	// Note marks correct code that runs on a fiber. Strict mode makes it an Error.
	Note
	// Warning points at a likely mistake. It never stops generation, even in strict mode.
	Warning
)

// A Diagnostic gives a position, a cause and a fix.
type Diagnostic struct {
	Pos      token.Position
	Severity Severity
	Cause    string
	Fix      string // empty where the cause says it all, as in a type error
	Edit     *Edit  // that carries out the fix, if one does
}

// An Edit replaces a range of the source.
type Edit struct {
	Pos, End token.Pos
	Text     string
}

// Errorf returns a refusal with the formatted cause.
func Errorf(pos token.Position, format string, args ...any) Diagnostic {
	return Diagnostic{Pos: pos, Cause: fmt.Sprintf(format, args...)}
}

// WithFix returns d with the formatted fix.
func (d Diagnostic) WithFix(format string, args ...any) Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

// String formats d as "file:line:col: cause", with the fix on a second line.
func (d Diagnostic) String() string {
	text := d.Cause
	switch d.Severity {
	case Note:
		text = "note: " + text
	case Warning:
		text = "warning: " + text
	}
	if d.Pos.Filename != "" {
		text = fmt.Sprintf("%s: %s", d.Pos, text)
	}
	if d.Fix != "" {
		text += "\n\tfix: " + d.Fix
	}
	return text
}

// Brief formats a second position within a message, as "guard.go:12".
func Brief(pos token.Position) string {
	return fmt.Sprintf("%s:%d", filepath.Base(pos.Filename), pos.Line)
}

// HasError reports whether any of ds stops generation.
func HasError(ds []Diagnostic) bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return d.Severity == Error })
}

// Sorted orders ds by position, in place, and drops repeats: a file is seen again
// with its package's tests and under each build configuration.
func Sorted(ds []Diagnostic) []Diagnostic {
	compare := func(a, b Diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.Pos.Filename, b.Pos.Filename),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column),
			cmp.Compare(a.Severity, b.Severity),
			cmp.Compare(a.Cause, b.Cause),
		)
	}
	slices.SortStableFunc(ds, compare)
	return slices.CompactFunc(ds, func(a, b Diagnostic) bool { return compare(a, b) == 0 })
}
