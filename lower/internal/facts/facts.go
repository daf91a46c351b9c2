// Package facts tells what is true of a task in every build that includes its file.
//
// One output serves all those builds, but the compiler works from the types of one, the
// primary build. Package twin picks the others that may disagree with it. They share the
// file's syntax, so this package can put one question about one node to each, and answer
// for all. Most files have no other build worth a look, and then the answers are the
// primary's.
//
// # When builds disagree
//
// Suppose that Guard.Patrol has
//
//	var stats Stats
//	stats.Watch()
//
// and that Watch has a pointer receiver only under -tags debug. The worst case serves both
// builds: stats goes to the heap, as if its address were always taken. Likewise a name that
// is a constant in one build and a variable in another is treated as a variable.
//
// An array's length has no worst case, but it can be left to each build: [MaxGuards]int is
// written so, and not as [4]int.
//
// Now suppose that Patrol keeps id := nextID(), an int32 here and an int64 there. No field
// suits both. So id gets a type that generated code cannot name, which is no harm unless it
// must be declared. Then the task runs on a fiber, as it does for any such type.
//
// # Invariants
//
//   - An answer holds in each build that was given. docs/lowering.md lists the facts that
//     the compiler relies on; a new one belongs there, and its question here.
//   - A build in which a task does not type-check may yet do so once another generator has
//     run. It counts where a worst case exists, and never sends a task to a fiber.
package facts

import (
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"slices"

	"github.com/corogen/corogen/lower/internal/typing"
)

// A Build is one package as one configuration type-checks it.
type Build struct {
	Name    string // such as "for linux/amd64 with -tags debug"
	Package *types.Package
	Info    *types.Info
	IsTask  func(*types.Func) bool

	// Arrays holds the syntax of the package's array types, and Imported that of the
	// packages that it depends on. The primary build needs no Imported.
	Arrays, Imported func() Arrays
	// OtherC reports that it has a cgo file which the primary build lacks. Cgo does not run for
	// it, so a type that is unknown there may be anything, and not just what C gives the primary.
	OtherC bool
	// IllTyped holds the tasks, and their iterators, that do not type-check.
	IllTyped map[*ast.FuncDecl]bool
}

// A File holds the facts about the tasks of one source file.
type File struct {
	// Info is the primary build's, but for the types that other builds spell differently.
	Info *types.Info
	View *typing.View
	// Unknown is why the builds could not all be examined, or nil.
	Unknown error

	primary   *Build
	others    []*Build
	present   map[*ast.File]bool
	variables map[*types.Var]types.Type // where they are not the primary build's
}

// Join compares the tasks of a file in the primary build and the others. It fills in
// the Lengths of view. present holds the files of the package that every build of this one includes.
func Join(tasks []*ast.FuncDecl, view *typing.View, primary *Build, others []*Build, present map[*ast.File]bool) *File {
	f := &File{Info: primary.Info, View: view, primary: primary, others: others, present: present}
	view.Lengths = namedLengths(primary.Arrays(), view, present)
	if len(others) > 0 {
		m := newMerger(f)
		for _, decl := range tasks {
			m.mergeTask(decl)
		}
		m.spellLengths(tasks)
	}
	return f
}

// OneBuild returns the facts about a file for a caller that sees a single build, as an
// analyzer does. They serve to check its tasks, but not to generate them.
func OneBuild(pkg *types.Package, info *types.Info, present map[*ast.File]bool) *File {
	return &File{Info: info, View: &typing.View{Package: pkg}, primary: &Build{Package: pkg, Info: info}, present: present}
}

// Infos yields what each build makes of the package, the primary one first. In the
// others any node may be missing.
func (f *File) Infos() iter.Seq[*types.Info] {
	return func(yield func(*types.Info) bool) {
		more := yield(f.primary.Info)
		for _, b := range f.others {
			more = more && yield(b.Info)
		}
	}
}

// AlwaysHas reports whether every build of the file includes the given file of its package.
func (f *File) AlwaysHas(file *ast.File) bool { return f.present[file] }

// HasOneMeaning reports whether no build was found in which the file may mean something else.
func (f *File) HasOneMeaning() bool { return len(f.others) == 0 }

// TypeOf returns the type of a task's variable.
func (f *File) TypeOf(v *types.Var) types.Type {
	if t := f.variables[v]; t != nil {
		return t
	}
	return v.Type()
}

// Differs reports whether e is another kind of thing in some build: a constant, a type, a
// function or a variable; a field or a method, of another type, or with another receiver.
func (f *File) Differs(e ast.Expr) bool {
	for _, b := range f.others {
		if other := b.meaning(e); other != "" && other != f.primary.meaning(e) {
			return true
		}
	}
	return false
}

// Agrees reports whether every build knows what e is, and none Differs.
func (f *File) Agrees(e ast.Expr) bool {
	for _, b := range f.others {
		if b.meaning(e) != f.primary.meaning(e) {
			return false
		}
	}
	return true
}

// meaning describes what Differs compares, or returns "" if b has no type for e.
func (b *Build) meaning(e ast.Expr) string {
	e = typing.Uninstantiated(b.Info, e)
	kind := b.Info.Types[e]
	if kind.Type == nil {
		return ""
	}
	text := fmt.Sprint(kind.Value != nil, kind.IsType(), kind.IsBuiltin(), kind.IsNil())
	name, _ := e.(*ast.Ident)
	if selector, ok := e.(*ast.SelectorExpr); ok {
		name = selector.Sel
		if sel := b.Info.Selections[selector]; sel != nil {
			text += fmt.Sprint(sel.Kind(), typing.MayBe[*types.Pointer](sel.Recv()))
			for field := range typing.Embedded(sel) {
				text += fmt.Sprint(field.Name(), typing.MayBe[*types.Pointer](field.Type()), typeArgs(field.Type()))
			}
		}
	}
	if fn, ok := b.Info.Uses[name].(*types.Func); ok {
		text += fmt.Sprint(fn.Origin().FullName(), fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()))
	}
	return text
}

// typeArgs returns those of t, or of what it points to.
func typeArgs(t types.Type) []types.Type {
	t, _ = typing.Deref(t)
	return componentsOf(types.Unalias(t))
}

// IsConstant reports whether e is a constant in every build.
func (f *File) IsConstant(e ast.Expr) bool {
	return f.primary.Info.Types[e].Value != nil && !f.Differs(e)
}

// MayBeConstant reports whether e is a constant in some build.
func (f *File) MayBeConstant(e ast.Expr) bool {
	for info := range f.Infos() {
		if info.Types[e].Value != nil {
			return true
		}
	}
	return false
}

// IsIllTyped reports whether decl, a task or an iterator that one uses, has a type error in another build.
func (f *File) IsIllTyped(decl *ast.FuncDecl) bool {
	return slices.ContainsFunc(f.others, func(b *Build) bool { return b.IllTyped[decl] })
}

// wellTyped yields the other builds in which the task type-checks.
func (f *File) wellTyped(task *ast.FuncDecl) iter.Seq[*Build] {
	return func(yield func(*Build) bool) {
		for _, b := range f.others {
			if !b.IllTyped[task] && !yield(b) {
				return
			}
		}
	}
}
