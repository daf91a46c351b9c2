package emit

// A comment of the source that no statement carries is written as an empty statement with
// that comment. One that ended a line of the source goes back to the end of that line.

import (
	"go/build/constraint"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/dave/dst"
	"github.com/dave/dst/dstutil"

	"github.com/corogen/corogen/lower/internal/ir"
)

func (w *writer) comment(c *ir.Comment) {
	stmt := &dst.EmptyStmt{Implicit: true}
	stmt.Decs.Start.Append(disarmed(c.Text))
	if strings.HasPrefix(c.Text, "//") {
		w.remarks[stmt] = w.line(c.Pos)
	}
	w.add(stmt)
}

// isComment reports whether stmt prints as nothing but its comments.
func isComment(stmt dst.Stmt) bool {
	_, empty := stmt.(*dst.EmptyStmt)
	return empty
}

// placeRemarks moves each comment of stmts to the end of the statement for its line, if that follows closely.
func (w *writer) placeRemarks(stmts []dst.Stmt) []dst.Stmt {
	const maxAhead = 4 // past the stores that precede a suspension
	placed := map[dst.Stmt]bool{}
	for i, remark := range stmts {
		line := w.remarks[remark]
		if line == 0 {
			continue
		}
		for _, stmt := range stmts[i+1 : min(i+1+maxAhead, len(stmts))] {
			if w.origins[stmt] == line && !hasLineBreaks(stmt) {
				stmt.Decorations().End.Append(remark.Decorations().Start...)
				placed[remark] = true
				break
			}
		}
	}
	return slices.DeleteFunc(stmts, func(stmt dst.Stmt) bool { return placed[stmt] })
}

// hasLineBreaks reports whether stmt may take several lines, or has comments already.
func hasLineBreaks(stmt dst.Stmt) bool {
	return slices.ContainsFunc(preorder(stmt), func(n dst.Node) bool {
		_, isBlock := n.(*dst.BlockStmt)
		decs := n.Decorations()
		return isBlock || len(decs.End) > 0 || n != stmt && decs.Before != dst.None
	})
}

// raiseRemark moves the first comment of body up to the end of its header, if it was on the line of pos.
func (w *writer) raiseRemark(body []dst.Stmt, header *dst.Decorations, pos token.Pos) []dst.Stmt {
	if len(body) == 0 || !pos.IsValid() || w.remarks[body[0]] != w.line(pos) {
		return body
	}
	header.Append(body[0].Decorations().Start...)
	return body[1:]
}

func disarmComments(n dst.Node) {
	_, _, points := dstutil.Decorations(n)
	for _, point := range points {
		for i, text := range point.Decs {
			point.Decs[i] = disarmed(text)
		}
	}
}

var directive = regexp.MustCompile(`^//(line|go:|coro:|lint:|export)|^/\*line`)

// disarmed returns a comment that no tool takes for a directive, wherever it is put.
func disarmed(comment string) string {
	if directive.MatchString(comment) {
		comment = comment[:2] + " " + comment[2:]
	}
	if constraint.IsPlusBuild(comment) { // gofmt would move it to the top of the file
		comment = strings.Replace(comment, "+build", "+ build", 1)
	}
	return strings.ReplaceAll(comment, "\n//go:", "\n// go:") // go generate looks inside comments too
}
