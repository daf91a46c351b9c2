package load

import (
	"go/build"
	"go/build/constraint"
	"io"
	"path/filepath"
	"strings"
)

// constraint returns the build constraint of src, joined with the one that its name implies, or nil.
func (src *source) constraint() constraint.Expr {
	var written, legacy constraint.Expr
	file := src.parsed().syntax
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
	for _, tag := range impliedTags(filepath.Base(src.path)) {
		if !requires(written, tag) {
			written = and(written, &constraint.TagExpr{Tag: tag})
		}
	}
	return written
}

// constraintWithCgo adds to src's constraint the one that importing C implies.
func (src *source) constraintWithCgo() constraint.Expr {
	if src.usesCgo() {
		return and(src.constraint(), &constraint.TagExpr{Tag: "cgo"})
	}
	return src.constraint()
}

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

// impliedTags returns the system and architecture to which a name such as
// g_windows_arm64.go confines a file. It asks go/build, which knows the words.
func impliedTags(name string) []string {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	for n := range min(len(words), 3) {
		if tags := words[len(words)-n:]; matches(build.Context{BuildTags: tags}, name, nil) {
			return tags
		}
	}
	return nil
}

// isPlatformTag reports whether tag names a system or an architecture.
func isPlatformTag(tag string) bool {
	return tag == "unix" || !strings.ContainsAny(tag, "_.") && len(impliedTags("x_"+tag+".go")) > 0
}

// matches reports whether ctx includes a file with the given name and constraint, which may be nil.
func matches(ctx build.Context, name string, expr constraint.Expr) bool {
	text := "package p\n"
	if expr != nil {
		text = "//go:build " + expr.String() + "\n\n" + text
	}
	ctx.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	ok, err := ctx.MatchFile("", name)
	return ok && err == nil
}
