package source

import (
	"go/ast"
	"go/build/constraint"
	"path/filepath"
	"slices"

	"github.com/corogen/corogen/lower/internal/load/target"
)

// Constraint returns the build constraint of src, joined with the one that its name implies, or nil.
func (src *File) Constraint() constraint.Expr {
	var written, legacy constraint.Expr
	file := src.Parsed().Syntax
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			expr, err := constraint.Parse(comment.Text)
			switch {
			case err != nil:
			case constraint.IsGoBuild(comment.Text):
				written = expr
			case group != file.Doc:
				legacy = and(legacy, expr)
			}
		}
	}
	if written == nil {
		written = legacy
	}
	for _, tag := range target.ImpliedTags(filepath.Base(src.Path)) {
		if !requires(written, tag) {
			written = and(written, &constraint.TagExpr{Tag: tag})
		}
	}
	return written
}

// ConstraintWithCgo adds to src's constraint the one that importing C implies.
func (src *File) ConstraintWithCgo() constraint.Expr {
	if src.UsesCgo() {
		return and(src.Constraint(), &constraint.TagExpr{Tag: "cgo"})
	}
	return src.Constraint()
}

// ConstraintText returns the Constraint as it is written after //go:build, or "".
func (src *File) ConstraintText() string {
	if expr := src.Constraint(); expr != nil {
		return expr.String()
	}
	return ""
}

// IsIgnored reports whether src is built only when it is named.
func (src *File) IsIgnored() bool { return slices.Contains(target.Tags(src.Constraint()), "ignore") }

// requires reports whether tag is one of the terms that expr joins with &&.
func requires(expr constraint.Expr, tag string) bool {
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		return expr.Tag == tag
	case *constraint.AndExpr:
		return requires(expr.X, tag) || requires(expr.Y, tag)
	}
	return false
}

func and(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}

// Of returns a file that someone else has parsed. It has a name and a constraint, but no text or marks.
func Of(path string, syntax *ast.File) *File {
	return &File{Path: path, Parsed: func() *Parsed { return &Parsed{Syntax: syntax} }}
}
