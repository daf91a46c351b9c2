// Package twin finds the builds in which a task may mean something else.
//
// A task file has one output, which must be right in every build that includes the file.
// But go/types sees one build at a time, and there are too many to look at them all. This
// package picks the few that matter, from syntax, and package facts compares them.
//
// # Twins
//
// Builds differ only in the files that they include. Suppose that Guard.Patrol calls
// g.Look(), and there are two files:
//
//	//go:build debug                  //go:build !debug
//	func (g *Guard) Look() { ... }    func (g *Guard) Look() {}
//
// The two declarations are twins. Their shapes, which are their text without bodies, are
// equal, so Patrol means the same in both builds and one look is enough. This is the
// usual case, even in libraries with a file for each platform.
//
// If the second had a value receiver, the shapes would differ. "What does g.Look select?"
// would then be a Question with two answers, and the loader would type-check a build for
// each. A question may involve many twins: those of the types that Guard embeds, of the
// aliases in a signature, of the constants in an array's length. The size of an int counts
// as a pair of twins too.
//
// # Surveys
//
// A Survey lists the questions that one file's tasks raise in one build. Another build may
// raise further ones, since there a value may have another type. So the loader surveys each
// build that it loads, until every answer to every question has been seen.
//
// # Invariants
//
//   - If a survey has no questions, every expression of its tasks has the same kind and the
//     same type in every build that compiles.
//   - If it does not vary at all, those types have the same layout too, so every host
//     generates the same bytes.
//   - A needless question costs time, and never a note: only type-checked builds are compared.
package twin

import (
	"go/ast"
	"go/build/constraint"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/iterator"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Library is what a survey needs to know of packages and builds.
type Library interface {
	// Index returns the declarations of a package that the surveyed one is or depends on, or nil.
	Index(path string) *Index
	// Name returns the name of such a package, or "".
	Name(path string) string
	IsStandard(path string) bool
	// IsConstrained reports whether obj is declared in a file with a build constraint.
	IsConstrained(obj types.Object) bool

	// Ports returns the systems and architectures to try.
	Ports() []Build
	// FreeTags returns the tags of expr that a build may set or not.
	FreeTags(expr constraint.Expr) []string
	Satisfies(b Build, expr constraint.Expr) bool
}

// A Survey is what the tasks of one file depend on, as one build sees them.
type Survey struct {
	Space
	// Questions have several answers each.
	Questions []*Question
	// LayoutVaries reports that the tasks hold a value whose type another build may define differently.
	LayoutVaries bool
	// Iterators are the functions of the package that may be lowered with the tasks, and so count as part of them.
	Iterators []*ast.FuncDecl

	info      *types.Info
	helpers   []*ast.FuncDecl  // the functions of the package that the tasks may lend a pointer to
	asked     map[inquiry]bool // whether the answer varies
	walked    map[types.Type]bool
	constants map[types.Object]ast.Expr // the values of the tasks' own
}

// An inquiry is a question before its twins are gathered.
type inquiry struct {
	name
	aspect string
}

// Take surveys the tasks of space.File, which info describes along with the rest of its package.
func Take(space Space, info *types.Info) *Survey {
	s := &Survey{Space: space, info: info, asked: map[inquiry]bool{}, walked: map[types.Type]bool{}, constants: map[types.Object]ast.Expr{}}
	var tasks []*ast.FuncDecl
	for _, decl := range space.File.Syntax.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && space.File.Tasks[decl] {
			tasks = append(tasks, decl)
		}
	}
	s.Iterators = iterator.Reached(info, tasks, s.bodyOf)
	for _, decl := range slices.Concat(tasks, s.Iterators) {
		for n := range ast.Preorder(decl) {
			s.visit(n)
		}
	}
	for _, name := range []string{"len", "nil", "panic", "recover"} { // which generated code needs, and has no stand-in for
		s.visitPredeclared(name)
	}
	for i := 0; i < len(s.helpers); i++ {
		s.visitHelper(s.helpers[i])
	}
	return s
}

// Varies reports whether the choice of build may change the output.
func (s *Survey) Varies() bool { return len(s.Questions) > 0 || s.LayoutVaries }

// Redefined reports whether another build may define the type differently.
func (s *Survey) Redefined(obj *types.TypeName) bool {
	n, ok := nameOf(obj)
	if !ok {
		return false
	}
	if s.Library.IsStandard(n.path) && n.path != "syscall" {
		return s.Library.IsConstrained(obj)
	}
	key := inquiry{n, "definition"}
	if _, known := s.asked[key]; !known {
		g := s.newGatherer()
		g.definition(n)
		s.asked[key] = s.varies(g.question(n.name))
	}
	return s.asked[key]
}

// IsUniversal reports whether every build of the file declares the alias obj, and as the same type.
func (s *Survey) IsUniversal(obj *types.TypeName) bool {
	return !s.Library.IsConstrained(obj) && !s.Redefined(obj)
}

// nameOf reports false unless obj is package-level.
func nameOf(obj types.Object) (name, bool) {
	if obj == nil || obj.Pkg() == nil || obj.Parent() != obj.Pkg().Scope() {
		return name{}, false
	}
	return name{obj.Pkg().Path(), obj.Name()}, true
}

func (s *Survey) newGatherer() *gatherer {
	return &gatherer{library: s.Library, seen: map[string]bool{}}
}

// ask adds the question that gather makes, unless it has one answer or is there already.
func (s *Survey) ask(subject string, gather func(*gatherer)) {
	g := s.newGatherer()
	gather(g)
	q := g.question(subject)
	key := inquiry{aspect: q.Key()}
	if _, known := s.asked[key]; known {
		return
	}
	if s.asked[key] = s.varies(q); s.asked[key] {
		s.Questions = append(s.Questions, q)
	}
}

// askOnce is ask for a question about n, which many places may raise.
func (s *Survey) askOnce(n name, aspect string, gather func(*gatherer)) {
	if key := (inquiry{n, aspect}); !s.asked[key] {
		s.asked[key] = true
		s.ask(n.name, gather)
	}
}

func (s *Survey) visit(n ast.Node) {
	switch n := n.(type) {
	case *ast.Ident:
		s.visitName(n)
	case *ast.SelectorExpr:
		if t := s.info.TypeOf(n.X); t != nil {
			s.visitMember(t, n.Sel.Name)
		}
	case *ast.CallExpr:
		if s.takesAddress(n) {
			s.addHelper(n)
		}
	case *ast.GenDecl:
		for name, value := range typing.Values(n) {
			if constant, ok := s.info.Defs[name].(*types.Const); ok {
				s.constants[constant] = value.Expr
			}
		}
	case *ast.ArrayType:
		if n.Len != nil {
			s.visitLength(n.Len)
		}
	case *ast.CompositeLit:
		s.visitLiteral(n)
	}
	if e, ok := n.(ast.Expr); ok {
		s.visitType(s.info.TypeOf(e))
	}
}

func (s *Survey) visitName(id *ast.Ident) {
	obj := s.info.Uses[id]
	if n, ok := nameOf(obj); ok {
		s.askOnce(n, "object", func(g *gatherer) { g.object(n) })
	}
	if types.Universe.Lookup(id.Name) != nil && obj != nil && obj.Parent() != nil && !typing.IsLocal(obj) {
		s.visitPredeclared(id.Name)
	}
}

// visitPredeclared asks whether some builds declare a name that the others take from the universe.
func (s *Survey) visitPredeclared(predeclared string) {
	n := name{s.File.index.path, predeclared}
	s.askOnce(n, "universe", func(g *gatherer) {
		if g.choose(n, "universe", g.twins(n), (*declaration).typeShape) != nil {
			g.choices[0].optional = true
		}
	})
}

// visitMember asks what x.selected means for an x of type t.
func (s *Survey) visitMember(t types.Type, selected string) {
	owners := owners(t, map[types.Type]bool{})
	gather := func(g *gatherer) {
		for _, n := range owners {
			g.member(n, selected)
		}
	}
	if len(owners) == 1 {
		s.askOnce(owners[0], "member "+selected, gather)
	} else if len(owners) > 1 {
		s.ask(selected, gather)
	}
}

// owners returns the package-level types from which t has its fields and methods.
func owners(t types.Type, seen map[types.Type]bool) (names []name) {
	if seen[t] {
		return nil
	}
	seen[t] = true
	var inner []types.Type
	switch t := t.(type) {
	case *types.Alias:
		inner = []types.Type{t.Rhs()}
	case *types.Named:
		if n, ok := nameOf(t.Obj()); ok {
			return []name{n}
		}
		inner = []types.Type{t.Underlying()}
	case *types.Pointer:
		inner = []types.Type{t.Elem()}
	case *types.TypeParam:
		inner = []types.Type{t.Constraint()}
	case *types.Interface:
		inner = slices.Collect(t.EmbeddedTypes())
	case *types.Union:
		inner, _ = typing.Parts(t)
	case *types.Struct:
		for field := range t.Fields() {
			if field.Embedded() {
				inner = append(inner, field.Type())
			}
		}
	}
	for _, t := range inner {
		names = append(names, owners(t, seen)...)
	}
	return names
}

// visitLength asks for the value of a constant expression of the task.
func (s *Survey) visitLength(e ast.Expr) {
	s.ask("the length "+types.ExprString(e), func(g *gatherer) {
		seen := map[types.Object]bool{}
		var follow func(ast.Expr)
		follow = func(e ast.Expr) {
			g.length(s.File, e)
			for n := range ast.Preorder(e) {
				id, _ := n.(*ast.Ident)
				obj := s.info.Uses[id]
				if !typing.IsLocal(obj) || seen[obj] {
					continue
				}
				seen[obj] = true
				if s.constants[obj] != nil {
					follow(s.constants[obj])
					continue
				}
				g.measuring = true // the expression takes the size or length of a local
				for t := range typing.Held(obj.Type()) {
					if n, ok := nameOf(typing.NameOf(t)); ok {
						g.layout(n)
					}
				}
			}
		}
		follow(e)
	})
}

func (s *Survey) visitLiteral(lit *ast.CompositeLit) {
	for _, key := range countedKeys(lit) {
		s.visitLength(key)
	}
	t := s.info.TypeOf(lit)
	if t == nil {
		return
	}
	t, _ = typing.Deref(t)
	fields, ok := typing.Core(t).(*types.Struct)
	if !ok {
		return
	}
	for i, element := range lit.Elts {
		if entry, keyed := element.(*ast.KeyValueExpr); keyed {
			s.visitMember(t, types.ExprString(entry.Key))
		} else if n, ok := nameOf(typing.NameOf(types.Unalias(t))); ok && i < fields.NumFields() {
			s.askOnce(n, "fields", func(g *gatherer) { g.definition(n) })
		}
	}
}

// visitType asks what kind of type t is, and sees whether its layout may vary.
func (s *Survey) visitType(t types.Type) {
	if t == nil || s.walked[t] {
		return
	}
	s.walked[t] = true
	s.visitMember(t, "")
	for held := range typing.Held(t) {
		if obj, ok := typing.NameOf(held).(*types.TypeName); ok && s.Redefined(obj) {
			s.LayoutVaries = true
		}
	}
}

// takesAddress reports whether call may be given the address of a variable, as an argument or as its receiver.
func (s *Survey) takesAddress(call *ast.CallExpr) bool {
	if _, sel := typing.Method(s.info, call.Fun); sel != nil && !typing.MayBe[*types.Pointer](sel.Recv()) {
		return true
	}
	return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		_, unary := ast.Unparen(arg).(*ast.UnaryExpr)
		return unary
	})
}

// addHelper adds the function that call calls, if it is of the file's package. One that
// only some builds have counts as keeping every pointer, so its body does not matter.
func (s *Survey) addHelper(call *ast.CallExpr) {
	callee := typeutil.StaticCallee(s.info, call)
	if callee == nil {
		return
	}
	key := inquiry{name{name: callee.Origin().FullName()}, "helper"}
	if s.asked[key] {
		return
	}
	s.asked[key] = true
	if decl := s.bodyOf(callee.Origin()); decl != nil {
		s.helpers = append(s.helpers, decl)
	}
}

// bodyOf returns the declaration of fn, if it is of the file's package and has a body. It
// returns nil for one that has a build constraint, unless the file has one too.
func (s *Survey) bodyOf(fn *types.Func) *ast.FuncDecl {
	for _, d := range slices.Concat(s.File.index.names[fn.Name()], s.File.index.methods[fn.Name()]) {
		if d.function != nil && d.function.Body != nil && s.info.Defs[d.function.Name] == fn && (d.file.Constraint == nil || s.File.Constraint != nil) {
			return d.function
		}
	}
	return nil
}

// visitHelper surveys the expressions of a helper that start from a pointer parameter,
// and the calls that are given them. They decide whether it keeps the pointer.
func (s *Survey) visitHelper(decl *ast.FuncDecl) {
	ast.PreorderStack(decl.Body, nil, func(n ast.Node, outer []ast.Node) bool {
		id, _ := n.(*ast.Ident)
		param, ok := s.info.Uses[id].(*types.Var)
		if !ok || param.Kind() != types.ParamVar && param.Kind() != types.RecvVar || !typing.MayBe[*types.Pointer](param.Type()) {
			return true
		}
		s.visitMember(param.Type(), "")
		for _, around := range slices.Backward(outer) {
			e, ok := around.(ast.Expr)
			if !ok {
				break
			}
			if call, ok := e.(*ast.CallExpr); ok {
				s.addHelper(call)
				s.visitOperand(typing.Uninstantiated(s.info, call.Fun))
				break
			}
			s.visitOperand(e)
		}
		return true
	})
}

// visitOperand asks about e, but not about its layout.
func (s *Survey) visitOperand(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Ident:
		s.visitName(e)
	case *ast.SelectorExpr:
		if t := s.info.TypeOf(e.X); t != nil {
			s.visitMember(t, e.Sel.Name)
		}
	}
	if t := s.info.TypeOf(e); t != nil {
		s.visitMember(t, "")
	}
}
