// Package emit writes the generated file for the tasks of one source file.
//
// # What a task becomes
//
// For Guard.Patrol there is
//
//   - PatrolTask, the constructor, which copies the arguments into a frame (constructor.go);
//   - guardPatrolFrame, the struct that package frame has laid out (frame.go);
//   - its Resume, which runs to the next suspension (resume.go), and its Unwind if the
//     task has deferred calls (defer.go);
//   - a table of its waits, for traces (trace.go), and one-line methods for the scheduler.
//
// A task that runs on a fiber has only the constructor.
//
// # How
//
// Each declaration is built as a dst tree. The compiler's own operations become nodes directly.
// The user's statements are cloned from their file, comments and all, and their holes are
// filled (source.go). Names are chosen when a declaration is complete (naming.go), and line
// directives when the file has been printed (line.go).
//
// # Invariants
//
//   - Emit decides nothing and cannot fail. Homes and verdicts come from package frame, and
//     control flow from package structure.
//   - The user's text is never parsed as anything else: a comment stays a comment, and is
//     never a directive.
//   - The output depends only on the source, and gofmt leaves it as it is.
package emit

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/dave/dst"
	"github.com/dave/dst/decorator"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
)

// A file is a generated file in the making.
type file struct {
	*Package
	source *typed.File

	task      *ir.Task    // being written
	origin    *typed.File // that declares it
	decorated decorator.Map
	// sharedCount is how many functions its code is, if that is all in one place for its local types.
	sharedCount int
	// originOf holds the origin of each declaration.
	originOf map[dst.Decl]*typed.File

	decls   []dst.Decl
	symbols map[*dst.Ident]symbol
	lines   map[dst.Node]int // in the source, for directives
	origins map[dst.Stmt]int // the same for comments, and so for trivial statements too

	dispatchers dispatchers
	spawned     []*task.Task // directly, by the task being written

	imports map[string]imported // by path
	// localTypes are the names that no import may have, as they cannot be changed.
	localTypes map[string]bool
	// copiedTypes holds the source of each declaration of a type that has been copied.
	copiedTypes map[dst.Spec]*ast.TypeSpec
}

type imported struct{ name, own string }

// File returns the output for source. It calls begin before it writes each of source's tasks.
func (p *Package) File(source *typed.File, tasks []*ir.Task, begin func(*ir.Task)) []byte {
	f := &file{
		Package: p, source: source, originOf: map[dst.Decl]*typed.File{},
		symbols: map[*dst.Ident]symbol{}, lines: map[dst.Node]int{}, origins: map[dst.Stmt]int{},
		imports: map[string]imported{}, localTypes: map[string]bool{}, copiedTypes: map[dst.Spec]*ast.TypeSpec{},
	}
	tasks = p.WithIterators(tasks)
	for _, t := range tasks {
		for _, name := range t.LocalTypes {
			f.localTypes[name] = true
		}
	}
	version := &dst.ValueSpec{Names: []*dst.Ident{dst.NewIdent("_")}, Values: exprs(f.abi(task.ABIVersion))}
	f.declare("", remark(&dst.GenDecl{Tok: token.CONST, Specs: []dst.Spec{version}}, "fails to compile against a runtime that is too old"))
	for _, t := range tasks {
		begin(t)
		f.add(t)
	}
	f.declareRegistry(tasks)
	f.register(tasks)
	return f.print()
}

// add writes everything that is generated for t.
func (f *file) add(t *ir.Task) {
	f.turnTo(t)
	f.stamps()
	if t.Iterator {
		f.iteratorConstructor()
	} else {
		f.constructor()
	}
	if t.Shape == task.Tuple {
		f.resultType()
	}
	if t.Plain != nil {
		f.plainCopy()
	}
	frames := f.plan.Frames(t)
	if frames == nil {
		return
	}
	var methods []*method
	for _, l := range frames {
		methods = append(methods, f.methodsWithSource(l)...)
	}
	shared := f.declareLocals(methods)
	for _, l := range frames {
		if l.Constructed {
			f.literalConstructor(l)
		}
		f.frameStruct(l)
		for _, m := range methods {
			if m.layout == l {
				f.declareMethod(m)
			}
		}
		f.bookkeeping(l)
	}
	f.declareDynamic()
	f.declareSpawners()
	f.describeStructs()
	if shared != nil {
		f.declare(f.sharedName(t)+" holds the code of "+t.Name+", so that all of it means the same local types.", shared)
	}
}

// declare adds a top-level declaration, which is complete but for its names.
func (f *file) declare(doc string, decl dst.Decl) {
	f.markLocalTypes(decl)
	f.chooseNames(decl)
	decs := decl.Decorations()
	decs.Before, decs.After = dst.EmptyLine, dst.EmptyLine
	if doc != "" {
		decs.Start.Append("// " + doc)
	}
	f.decls, f.originOf[decl] = append(f.decls, decl), f.origin
}

func (f *file) print() []byte {
	tree := &dst.File{Name: dst.NewIdent(f.source.Syntax.Name.Name), Decls: slices.Insert(f.decls, 0, f.importDecl())}
	tree.Decs.Start.Append(task.Header, "\n")
	if f.source.Constraint != "" {
		tree.Decs.Start.Append("//go:build "+f.source.Constraint, "\n")
	}
	var text bytes.Buffer
	must(decorator.Fprint(&text, tree))
	return f.withLineDirectives(tree, text.Bytes())
}

// must stops at an error that only a malformed tree can cause, which is corogen's own fault.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// importDecl lists the standard library's packages, then the others.
func (f *file) importDecl() dst.Decl {
	decl := &dst.GenDecl{Tok: token.IMPORT, Lparen: true, Rparen: true}
	for _, standard := range []bool{true, false} {
		gap := len(decl.Specs) > 0
		for _, path := range slices.Sorted(maps.Keys(f.imports)) {
			if root, _, _ := strings.Cut(path, "/"); strings.Contains(root, ".") == standard {
				continue
			}
			spec := &dst.ImportSpec{Path: quote(path).(*dst.BasicLit)}
			if as := f.imports[path]; as.name != as.own || !strings.HasSuffix("/"+path, "/"+as.name) {
				spec.Name = dst.NewIdent(as.name)
			}
			if gap {
				spec.Decs.Before, gap = dst.EmptyLine, false
			}
			decl.Specs = append(decl.Specs, spec)
		}
	}
	onOwnLines(decl.Specs)
	return decl
}

// importName returns the name under which the file imports pkg.
func (f *file) importName(pkg *types.Package) string {
	if known, ok := f.imports[pkg.Path()]; ok {
		return known.name
	}
	taken := func(name string) bool {
		for _, other := range f.imports {
			if other.name == name {
				return true
			}
		}
		return f.TopLevel[name] || f.localTypes[name] || f.private.Has(name) || types.Universe.Lookup(name) != nil || name == "init"
	}
	name := pkg.Name()
	for n := 2; taken(name); n++ {
		name = fmt.Sprint(pkg.Name(), n)
	}
	f.imports[pkg.Path()] = imported{name, pkg.Name()}
	return name
}
