package load

// One output may rely on the private parts of another. If play, in main.go, calls roll, in
// roll.go, then playFrame embeds rollFrame and fills in its fields by name. Writing
// roll_coro.go alone could leave a program that compiles and is wrong. So the outputs of a
// package are generated together, and where that cannot be done, none that another relies
// on may change.

import (
	"bytes"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/task"
)

// widen returns the directory in place of patterns that name some files of its package.
func (g *graph) widen(patterns []string) []string {
	var dirs []string
	for _, pattern := range patterns {
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(g.workDir, pattern)
		}
		if filepath.Ext(pattern) != ".go" {
			return patterns
		}
		if src := g.sources.get(pattern); src.readError != nil || src.isIgnored() {
			return patterns
		}
		dirs = append(dirs, filepath.Dir(pattern))
	}
	if dirs = slices.Compact(dirs); len(dirs) != 1 {
		return patterns
	}
	if dir, err := readDirectory(g.sources, dirs[0]); err != nil || !dir.holdsOnePackage() {
		return patterns
	}
	// The go command takes files from anywhere, but directories only from the module.
	listed, err := g.goList(packages.NeedName|packages.NeedFiles|packages.NeedModule, false, dirs)
	if err != nil || len(listed) != 1 || listed[0].Dir == "" {
		return patterns
	}
	return dirs
}

// isIgnored reports whether src is built only when it is named.
func (src *source) isIgnored() bool {
	ignored := false
	if expr := src.constraint(); expr != nil {
		expr.Eval(func(tag string) bool { // Eval visits every tag
			ignored = ignored || tag == "ignore"
			return true
		})
	}
	return ignored
}

// holdsOnePackage reports false for a directory of separate programs, each to be run by name.
func (d *directory) holdsOnePackage() bool {
	names, mains := make(map[string]bool), 0
	for _, src := range d.sources {
		syntax := src.parsed().syntax
		if src.isIgnored() || !syntax.Package.IsValid() {
			continue
		}
		names[strings.TrimSuffix(syntax.Name.Name, "_test")] = true
		for name, isMethod := range declarations(syntax) {
			if name == "main" && !isMethod && src.constraint() == nil {
				mains++
			}
		}
	}
	return len(names) == 1 && mains <= 1
}

// OutOfStep refuses to leave an earlier output as it is while one that it relies on changes
// or goes. outputs holds all that was generated, by path.
func (p *Program) OutOfStep(outputs map[string][]byte) []diag.Diagnostic {
	var refusals []diag.Diagnostic
	for _, dir := range p.dirs {
		var changed, untouched []*source
		for _, output := range dir.outputs {
			content, generated := outputs[output.path]
			switch {
			case generated && !bytes.Equal(content, output.text) || slices.Contains(p.Orphans, output.path):
				changed = append(changed, output)
			case !generated:
				untouched = append(untouched, output)
			}
		}
		for _, output := range untouched {
			for _, other := range changed {
				if dir.reliesOn(output, other) {
					refusals = append(refusals, diag.Errorf(token.Position{Filename: output.sourcePath(), Line: 1, Column: 1},
						"%s relies on %s, which would change without it", filepath.Base(output.path), filepath.Base(other.path)).
						WithFix("generate the two together, by naming their package or both of their sources"))
				}
			}
		}
	}
	return refusals
}

// reliesOn reports whether one output mentions a frame or a plain copy that another declares.
func (d *directory) reliesOn(output, other *source) bool {
	if output.isTest() != other.isTest() || constraintText(output.constraint()) != constraintText(other.constraint()) {
		return false
	}
	private := make(map[string]bool)
	for name, isMethod := range declarations(other.parsed().syntax) {
		private[name] = name != "_" && !d.reserved()[name] && (!isMethod || strings.HasPrefix(name, task.PlainPrefix))
	}
	for name, isMethod := range declarations(output.parsed().syntax) {
		private[name] = private[name] && isMethod // separate programs may use the same names
	}
	for n := range ast.Preorder(output.parsed().syntax) {
		if ident, ok := n.(*ast.Ident); ok && private[ident.Name] {
			return true
		}
	}
	return false
}

func constraintText(expr constraint.Expr) string {
	if expr == nil {
		return ""
	}
	return expr.String()
}
