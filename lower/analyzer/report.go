package analyzer

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"

	"github.com/corogen/corogen/lower/internal/diag"
)

var categories = [...]string{diag.Error: "refusal", diag.Note: "note", diag.Warning: "warning"}

func (in *input) report(d diag.Diagnostic) {
	reported := analysis.Diagnostic{Category: categories[d.Severity]}
	reported.Pos, reported.End = in.rangeAt(d.Pos)
	if d.Edit != nil {
		reported.SuggestedFixes = []analysis.SuggestedFix{{
			Message:   "Write " + d.Edit.Text,
			TextEdits: []analysis.TextEdit{{Pos: d.Edit.Pos, End: d.Edit.End, NewText: []byte(d.Edit.Text)}},
		}}
	}
	d.Pos = token.Position{} // the driver prints it
	reported.Message = d.String()
	in.pass.Report(reported)
}

// rangeAt returns the comment, the expression or the head of the statement that begins at a position.
func (in *input) rangeAt(position token.Position) (pos, end token.Pos) {
	for _, file := range in.pass.Files {
		text := in.Fset.File(file.FileStart)
		if position.Offset > text.Size() || text.Position(text.Pos(position.Offset)) != position {
			continue
		}
		pos = text.Pos(position.Offset)
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if comment.Pos() == pos {
					return pos, comment.End()
				}
			}
		}
		path, _ := astutil.PathEnclosingInterval(file, pos, pos+1)
		end = path[0].End()
		for _, n := range path {
			if _, isExpr := n.(ast.Expr); isExpr && n.Pos() == pos {
				end = n.End()
			}
		}
		if line := text.PositionFor(pos, false).Line; line < text.LineCount() {
			end = min(end, text.LineStart(line+1)-1)
		}
		return pos, end
	}
	return in.pass.Files[0].Package, token.NoPos
}
