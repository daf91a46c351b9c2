package emit

// Line directives make Go's stack traces and profiles point into the source. Each holds an
// absolute line, and so changes when a line is added above, so there are as few as can be:
// none for code that only moves values, and none where the lines follow on by themselves.
//
// A function that holds source code lies wholly in the source's file. Its directive stands
// after the keyword, because the two tools that care look in different places:
//
//	func /*line guard.go:35*/ (f *guardPatrolFrame) Resume(co *abi.Co) abi.Status {
//
// The compiler takes the function's first line from the next token, and pprof lists source from
// there. Coverage takes its file from the keyword, and must not count a frame as the user's code.

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/ir"
)

// line returns the physical line of pos, whatever line directives the source has.
func (f *file) line(pos token.Pos) int { return f.Fset.PositionFor(pos, false).Line }

// at ties stmt to pos in the source, if it has one.
func (f *file) at(pos token.Pos, stmt dst.Stmt) dst.Stmt {
	if pos.IsValid() {
		f.lines[stmt] = f.line(pos)
	}
	return f.from(pos, stmt)
}

// from notes that stmt stands for the source at pos, which is where its comment belongs.
func (f *file) from(pos token.Pos, stmt dst.Stmt) dst.Stmt {
	if pos.IsValid() {
		f.origins[stmt] = f.line(pos)
	}
	return stmt
}

// atUnlessTrivial is at for a statement whose only code from the source is code.
func (f *file) atUnlessTrivial(pos token.Pos, code ir.Node, stmt dst.Stmt) dst.Stmt {
	if ir.IsTrivial(code) {
		return f.from(pos, stmt)
	}
	return f.at(pos, stmt)
}

// A placement tells, by line of the printed text, what that line is.
type placement struct {
	statements map[int]int    // the source's line for the statement that begins it
	functions  map[int]int    // the same for a function that begins there
	ends       map[int]bool   // such a function ends there
	sources    map[int]string // the name of the source of a function that begins there
}

// withLineDirectives returns text, which is tree as printed, with its directives.
func (f *file) withLineDirectives(tree *dst.File, text []byte) []byte {
	place := f.place(tree, text)
	source, output := "", filepath.Base(f.source.Output)
	var lines [][]byte
	next := 0 // the source's line that the next line would have
	for i, line := range slices.Collect(bytes.Lines(text)) {
		want, isStatement := place.statements[i+1]
		switch first, isFunction := place.functions[i+1]; {
		case isFunction:
			source = place.sources[i+1]
			line, next = fmt.Appendf(nil, "func /*line %s:%d*/%s", source, first, line[len("func"):]), first
		case !isStatement || want == next:
		case want == next+1 && endsStatement(lines[len(lines)-1]):
			lines, next = append(lines, []byte("\n")), want
		default:
			lines, next = append(lines, fmt.Appendf(nil, "//line %s:%d\n", source, want)), want
		}
		if place.ends[i+1] {
			// With a column, coverage can tell the lines that follow from the source's of the same number.
			line = fmt.Appendf(nil, "%s /*line %s:%d:1*/\n", bytes.TrimSpace(line), output, len(lines)+1)
		}
		lines, next = append(lines, line), next+1
	}
	formatted, err := format.Source(slices.Concat(lines...)) // a directive may change how the comments around it line up
	must(err)
	return formatted
}

// endsStatement reports whether a blank line looks natural after line.
func endsStatement(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) > 0 && !bytes.Contains(line, []byte("//")) && !bytes.ContainsAny(line[len(line)-1:], "{:/")
}

// place finds tree's statements in its text, since only the printer knows where it breaks lines.
func (f *file) place(tree *dst.File, text []byte) placement {
	fset := token.NewFileSet()
	printed, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	must(err)
	place := placement{map[int]int{}, map[int]int{}, map[int]bool{}, map[int]string{}}
	lineOf := func(pos token.Pos) int { return fset.PositionFor(pos, false).Line }
	for i, decl := range tree.Decls {
		if first := f.lines[decl]; first > 0 {
			place.functions[lineOf(printed.Decls[i].Pos())] = first
			place.sources[lineOf(printed.Decls[i].Pos())] = filepath.Base(f.originOf[decl].Path)
			place.ends[lineOf(printed.Decls[i].End())] = true
		}
	}

	var stmts []ast.Stmt
	for n := range ast.Preorder(printed) {
		_, empty := n.(*ast.EmptyStmt)
		if stmt, ok := n.(ast.Stmt); ok && !empty {
			stmts = append(stmts, stmt)
		}
	}
	for _, n := range preorder(tree) {
		if stmt, ok := n.(dst.Stmt); !ok || isComment(stmt) {
			continue
		}
		at := fset.PositionFor(stmts[0].Pos(), false)
		if indent := text[at.Offset-at.Column+1 : at.Offset]; f.lines[n] > 0 && len(bytes.TrimSpace(indent)) == 0 {
			place.statements[at.Line] = f.lines[n]
		}
		stmts = stmts[1:]
	}
	return place
}
