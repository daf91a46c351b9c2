package flatten

// A comment inside a Source, or about a declaration that moves, goes wherever that goes.
// Any other becomes an instruction, before the first statement that follows it or that shares its line.

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// commentsBetween returns the file's comments that start between two positions.
func (u *unit) commentsBetween(from, to token.Pos) (comments []*ast.Comment) {
	groups := u.Syntax.Comments
	first, _ := slices.BinarySearchFunc(groups, from, func(g *ast.CommentGroup, pos token.Pos) int { return cmp.Compare(g.End(), pos) })
	for _, group := range groups[first:] {
		for _, comment := range group.List {
			if comment.Pos() >= to {
				return comments
			}
			if comment.Pos() >= from {
				comments = append(comments, comment)
			}
		}
	}
	return comments
}

// line returns the physical line of pos, whatever line directives the source has.
func (u *unit) line(pos token.Pos) int { return u.fset.PositionFor(pos, false).Line }

// collectComments queues the body's comments, but not those of its literals, which
// go wherever their code goes.
func (b *builder) collectComments() {
	from := b.source.Body.Pos()
	ast.Inspect(b.source.Body, func(n ast.Node) bool {
		lit, ok := n.(*ast.FuncLit)
		if ok {
			b.comments = append(b.comments, b.commentsBetween(from, lit.Pos())...)
			from = lit.End()
		}
		return !ok
	})
	b.comments = append(b.comments, b.commentsBetween(from, b.source.Body.End())...)
}

// commentsBefore copies the comments that precede pos.
func (b *builder) commentsBefore(pos token.Pos) {
	for len(b.comments) > 0 && b.comments[0].Pos() < pos {
		b.add(&ir.Comment{Pos: b.comments[0].Pos(), Text: b.comments[0].Text})
		b.comments = b.comments[1:]
	}
}

// commentAfter copies the comments inside stmt, and the one that ends its line.
func (b *builder) commentAfter(stmt ast.Stmt) {
	b.commentsBefore(stmt.End())
	if len(b.comments) > 0 && b.line(b.comments[0].Pos()) == b.line(stmt.End()) {
		b.commentsBefore(b.comments[0].End())
	}
}

// noteCarriedComments records the comments that are inside s and outside its holes.
func (u *unit) noteCarriedComments(s *ir.Source) {
	note := func(from, to token.Pos) {
		for _, comment := range u.commentsBetween(from, to) {
			u.carried[comment.Pos()] = true
		}
	}
	from := s.Syntax.Pos()
	for _, hole := range s.Holes {
		note(from, hole.Syntax.Pos())
		from = hole.Syntax.End()
	}
	note(from, s.Syntax.End())
}

// carryComments has the comments about decl move with it, or they would seem to describe the next statement.
func (u *unit) carryComments(decl *ast.GenDecl, moved *ir.Decl) {
	carry := func(group *ast.CommentGroup) (texts []string) {
		if group != nil {
			for _, comment := range group.List {
				u.carried[comment.Pos()] = true
				texts = append(texts, comment.Text)
			}
		}
		return texts
	}
	moved.Above = carry(decl.Doc)
	if decl.Lparen.IsValid() {
		return
	}
	switch spec := decl.Specs[0].(type) {
	case *ast.ValueSpec:
		moved.After = carry(spec.Comment)
	case *ast.TypeSpec:
		moved.After = carry(spec.Comment)
	}
}

// dropCarriedComments removes the copies of comments that went along with their code.
func (b *builder) dropCarriedComments() {
	for _, block := range b.fn.Blocks {
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in ir.Instr) bool {
			comment, ok := in.(*ir.Comment)
			return ok && b.carried[comment.Pos]
		})
	}
}
