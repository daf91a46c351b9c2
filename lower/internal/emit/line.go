package emit

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path/filepath"

	"github.com/dave/dst"
)

// line returns the physical line of pos, whatever line directives the source has.
func (f *file) line(pos token.Pos) int { return f.Fset.PositionFor(pos, false).Line }

// at ties stmt to pos in the source, if it has one.
func (f *file) at(pos token.Pos, stmt dst.Stmt) dst.Stmt {
	if pos.IsValid() {
		f.lines[stmt] = f.line(pos)
	}
	return stmt
}

// withLineDirectives returns text, which is tree as printed, with a directive above each
// line whose place in the source does not follow from the one before.
func (f *file) withLineDirectives(tree *dst.File, text []byte) []byte {
	wanted := f.wantedLines(tree, text)
	source, output := filepath.Base(f.source.Path), filepath.Base(f.source.Output)
	var out []byte
	read, written, sourceLine := 0, 0, 0 // sourceLine is that of the next line, or 0 while lines are the output's own
	for line := range bytes.Lines(text) {
		read++
		if want, ok := wanted[read]; ok && want != sourceLine {
			if written++; want == 0 {
				out = fmt.Appendf(out, "//line %s:%d\n", output, written+1)
			} else {
				out = fmt.Appendf(out, "//line %s:%d\n", source, want)
			}
			sourceLine = want
		}
		out, written = append(out, line...), written+1
		if sourceLine > 0 {
			sourceLine++
		}
	}
	formatted, err := format.Source(out) // a directive may change how the comments around it line up
	must(err)
	return formatted
}

// wantedLines maps lines of text to the source's, or to 0 where the output's own begin again.
// Only the printer knows where it breaks lines, so this finds tree's statements in its text.
func (f *file) wantedLines(tree *dst.File, text []byte) map[int]int {
	fset := token.NewFileSet()
	printed, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	must(err)
	var stmts []ast.Stmt
	for n := range ast.Preorder(printed) {
		_, empty := n.(*ast.EmptyStmt)
		if stmt, ok := n.(ast.Stmt); ok && !empty {
			stmts = append(stmts, stmt)
		}
	}
	wanted := map[int]int{}
	for _, n := range preorder(tree) {
		_, empty := n.(*dst.EmptyStmt)
		if _, ok := n.(dst.Stmt); !ok || empty {
			continue
		}
		at := fset.PositionFor(stmts[0].Pos(), false)
		if line := f.lines[n]; line > 0 && len(bytes.TrimSpace(text[at.Offset-at.Column+1:at.Offset])) == 0 {
			wanted[at.Line] = line
		}
		if body, ok := n.(*dst.BlockStmt); ok && f.ends[body] {
			wanted[fset.PositionFor(stmts[0].End(), false).Line] = 0
		}
		stmts = stmts[1:]
	}
	return wanted
}
