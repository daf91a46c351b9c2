package flatten

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/syntax"
)

// collectComments queues the body's comments, but not those of its literals, which
// go wherever their code goes.
func (b *builder) collectComments() {
	between := func(from, to token.Pos) { b.comments = append(b.comments, b.printer.Comments(from, to)...) }
	from := b.source.Body.Pos()
	ast.Inspect(b.source.Body, func(n ast.Node) bool {
		lit, ok := n.(*ast.FuncLit)
		if ok {
			between(from, lit.Pos())
			from = lit.End()
		}
		return !ok
	})
	between(from, b.source.Body.End())
}

// commentsBefore copies the comments that precede pos.
func (b *builder) commentsBefore(pos token.Pos) {
	for len(b.comments) > 0 && b.comments[0].Pos() < pos {
		b.add(&ir.Instr{Pos: b.comments[0].Pos(), Comment: syntax.Inert(b.comments[0].Text)})
		b.comments = b.comments[1:]
	}
}

// commentAfter copies the comments inside stmt, and the one that ends its line.
func (b *builder) commentAfter(stmt ast.Stmt) {
	b.commentsBefore(stmt.End())
	if len(b.comments) > 0 && b.printer.Line(b.comments[0].Pos()) == b.printer.Line(stmt.End()) {
		b.commentsBefore(b.comments[0].End())
	}
}

// dropPrintedComments removes the copies of comments that went along with their code.
func (b *builder) dropPrintedComments() {
	for _, block := range b.fn.Blocks {
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *ir.Instr) bool { return in.Comment != "" && b.printer.Printed(in.Pos) })
	}
}
