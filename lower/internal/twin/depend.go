package twin

// What a declaration means depends on the names in it, but not on all of them. The type of
//
//	func Load(name string) ([Count]Tile, *Atlas)
//
// depends on the value of Count, and on Tile and Atlas only if they are aliases: a defined
// type has its name in every build. Each method here follows one such kind of dependence,
// from syntax alone, and gathers the twins that it meets.

import (
	"go/ast"
	"go/build/constraint"
	"go/token"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A name is a package-level name.
type name struct{ path, name string }

// A gatherer gathers the choices of one Question.
type gatherer struct {
	library Library
	choices []choice
	seen    map[string]bool
	// mentioned are the types that the declarations so far refer to. A value that is
	// computed from those declarations has one of them.
	mentioned []name
	// measuring: it is within the length of an array, where even the standard library varies.
	measuring bool
}

func (g *gatherer) question(subject string) *Question {
	return &Question{Subject: subject, choices: slices.DeleteFunc(g.choices, func(c choice) bool { return !c.isOpen() })}
}

// index returns the declarations of a package, or nil if what it exports is the same in
// every build. The Go 1 promise says so of the standard library, but for package syscall
// and the values of constants.
func (g *gatherer) index(path string) *Index {
	if isRuntime(path) || g.library.IsStandard(path) && path != "syscall" && !g.measuring {
		return nil
	}
	return g.library.Index(path)
}

func isRuntime(path string) bool {
	return path == task.CoroPath || path == task.ABIPath || strings.HasPrefix(path, strings.TrimSuffix(task.ABIPath, "abi")+"internal/")
}

func (g *gatherer) twins(n name) []*declaration {
	if x := g.index(n.path); x != nil {
		return x.names[n.name]
	}
	return nil
}

// choose adds the choice between twins by one aspect of them. It returns them, or nil if they were added before.
func (g *gatherer) choose(n name, aspect string, twins []*declaration, shape func(*declaration, Library) string) []*declaration {
	key := n.path + "." + n.name + ":" + aspect
	if g.seen[key] || twins == nil {
		return nil
	}
	g.seen[key] = true
	c := choice{key: key}
	if !twins[0].file.inEveryBuild() {
		for _, d := range twins {
			c.twins = append(c.twins, shaped{d.file, shape(d, g.library)})
		}
		// A name that is reached through one twin may be missing from the builds of another.
		if c.isOpen() {
			c.optional = slices.ContainsFunc(g.choices, choice.isOpen)
		}
	}
	g.choices = append(g.choices, c)
	return twins
}

// resolve returns the package-level names that e may be, if it is a name.
func (g *gatherer) resolve(file *File, e ast.Expr) (names []name) {
	switch e := e.(type) {
	case *ast.Ident:
		names = []name{{file.index.path, e.Name}}
		for _, path := range file.imported(".", g.library) {
			names = append(names, name{path, e.Name})
		}
	case *ast.SelectorExpr:
		if qualifier, ok := e.X.(*ast.Ident); ok {
			for _, path := range file.imported(qualifier.Name, g.library) {
				names = append(names, name{path, e.Sel.Name})
			}
		}
	}
	return names
}

// taskNames returns the name, and that of the task for which it may be generated.
func taskNames(generated string) []string {
	names := []string{generated}
	for _, suffix := range []string{"Task", "Gen"} {
		if stem, ok := strings.CutSuffix(generated, suffix); ok {
			names = append(names, stem)
		}
	}
	return names
}

// object follows what decides the kind and the type of what n names.
func (g *gatherer) object(n name) {
	for _, n.name = range taskNames(n.name) {
		twins := g.twins(n)
		if twins != nil && !isAlias(twins) && !slices.ContainsFunc(twins, func(d *declaration) bool { return d.spec == nil }) {
			g.mention(n)
			continue
		}
		for _, d := range g.choose(n, "type", twins, (*declaration).typeShape) {
			switch {
			case d.function != nil:
				g.typeExpr(d.file, d.function.Type)
			case d.spec != nil:
				g.mention(n)
				g.typeExpr(d.file, d.spec.Type)
			case d.typ != nil:
				g.typeExpr(d.file, d.typ)
			default:
				g.typeOf(d.file, d.value)
			}
		}
	}
}

func (g *gatherer) mention(n name) {
	if !slices.Contains(g.mentioned, n) {
		g.mentioned = append(g.mentioned, n)
	}
}

// typeExpr follows what decides which type the syntax n denotes.
func (g *gatherer) typeExpr(file *File, n ast.Node) {
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Field:
			g.typeExpr(file, n.Type)
			return false
		case *ast.ArrayType:
			g.length(file, n.Len)
			g.typeExpr(file, n.Elt)
			return false
		case *ast.Ident, *ast.SelectorExpr:
			for _, named := range g.resolve(file, n.(ast.Expr)) {
				g.object(named)
			}
			return false
		}
		return true
	})
}

// typeOf follows what decides the type of the expression e, which may be nil.
func (g *gatherer) typeOf(file *File, e ast.Expr) {
	if names := g.resolve(file, e); names != nil {
		for _, n := range names {
			g.object(n)
		}
		return
	}
	// from follows an operation whose result depends on how its operand's type is defined.
	from := func(operand ast.Expr, selected string) {
		g.typeOf(file, operand)
		for _, n := range slices.Clone(g.mentioned) {
			g.member(n, selected)
		}
	}
	switch e := e.(type) {
	case nil, *ast.BasicLit:
	case *ast.FuncLit:
		g.typeExpr(file, e.Type)
	case *ast.CompositeLit:
		if e.Type != nil {
			g.typeExpr(file, e.Type)
		}
		for _, key := range countedKeys(e) {
			g.length(file, key)
		}
	case *ast.ParenExpr:
		g.typeOf(file, e.X)
	case *ast.BinaryExpr:
		g.typeOf(file, e.X)
		g.typeOf(file, e.Y)
	case *ast.TypeAssertExpr:
		g.typeOf(file, e.Type)
	case *ast.SelectorExpr:
		from(e.X, e.Sel.Name)
	case *ast.StarExpr:
		from(e.X, "")
	case *ast.UnaryExpr:
		from(e.X, "")
	case *ast.SliceExpr:
		from(e.X, "")
	case *ast.IndexExpr:
		from(e.X, "")
		g.typeOf(file, e.Index)
	case *ast.IndexListExpr:
		g.typeOf(file, e.X)
		for _, index := range e.Indices {
			g.typeOf(file, index)
		}
	case *ast.CallExpr:
		from(e.Fun, "")
		for _, arg := range e.Args { // a generic function infers from them
			g.typeOf(file, arg)
		}
	default:
		g.typeExpr(file, e)
	}
}

// countedKeys returns the keys of a literal [...]T{...}, which decide its length.
func countedKeys(lit *ast.CompositeLit) (keys []ast.Expr) {
	for _, element := range lit.Elts {
		if entry, keyed := element.(*ast.KeyValueExpr); keyed && typing.IsCounted(lit) {
			keys = append(keys, entry.Key)
		}
	}
	return keys
}

// narrowWord stands for the builds in which an int has 32 bits.
var narrowWord = func() choice {
	expr, _ := constraint.Parse("//go:build 386 || arm || mips || mipsle")
	return choice{key: "word", optional: true, twins: []shaped{{&File{Constraint: expr}, "32 bits"}}}
}()

func (g *gatherer) dependOnWord() {
	if !g.seen[narrowWord.key] {
		g.seen[narrowWord.key], g.choices = true, append(g.choices, narrowWord)
	}
}

// length follows what decides the value of the constant expression e, which may be nil.
func (g *gatherer) length(file *File, e ast.Expr) {
	measuring := g.measuring
	g.measuring = true
	defer func() { g.measuring = measuring }()
	for _, n := range g.resolve(file, e) {
		for _, d := range g.choose(n, "value", g.twins(n), (*declaration).valueShape) {
			g.length(d.file, d.value)
		}
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		g.length(file, e.X)
	case *ast.UnaryExpr:
		if e.Op == token.XOR { // as in ^uint(0)
			g.dependOnWord()
		}
		g.length(file, e.X)
	case *ast.BinaryExpr:
		g.length(file, e.X)
		g.length(file, e.Y)
	case *ast.CallExpr:
		g.constantCall(file, e)
	}
}

// constantCall follows a conversion, or a call of a function such as len, min or unsafe.Sizeof.
func (g *gatherer) constantCall(file *File, call *ast.CallExpr) {
	callee := g.resolve(file, ast.Unparen(call.Fun))
	sizes := slices.ContainsFunc(callee, func(n name) bool { return n.path == "unsafe" && strings.HasSuffix(n.name, "of") })
	if sizes {
		g.dependOnWord()
	}
	for _, arg := range call.Args {
		g.length(file, arg)
		g.typeOf(file, arg)
	}
	for _, n := range slices.Clone(g.mentioned) {
		if sizes {
			g.layout(n)
		} else {
			g.member(n, "")
		}
	}
}

// definition follows what decides the whole definition of the type n.
func (g *gatherer) definition(n name) {
	for _, d := range g.choose(n, "definition", g.twins(n), (*declaration).typeShape) {
		if d.spec == nil {
			continue
		}
		g.typeExpr(d.file, d.spec.Type)
		for _, underlying := range g.resolve(d.file, uninstantiated(d.spec.Type)) {
			g.definition(underlying)
		}
	}
}

// layout follows what decides the size of the type n.
func (g *gatherer) layout(n name) {
	for _, d := range g.choose(n, "layout", g.twins(n), (*declaration).typeShape) {
		if d.spec == nil {
			continue
		}
		g.typeExpr(d.file, d.spec.Type)
		for _, held := range heldByValue(d.spec.Type) {
			for _, n := range g.resolve(d.file, held) {
				g.layout(n)
			}
		}
	}
}

// heldByValue returns the names of the types whose values may lie within one of type e.
func heldByValue(e ast.Expr) (names []ast.Expr) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident, *ast.SelectorExpr:
			names = append(names, n.(ast.Expr))
			return false
		case *ast.Field:
			names = append(names, heldByValue(n.Type)...)
			return false
		case *ast.ArrayType:
			return n.Len != nil
		case *ast.StarExpr, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.InterfaceType:
			return false
		}
		return true
	})
	return names
}

// member follows what decides the meaning of x.selected, for an x of type n. With
// selected "" it follows what decides the kind of n and the types of its elements.
func (g *gatherer) member(n name, selected string) {
	x := g.index(n.path)
	if x == nil {
		return
	}
	for _, method := range taskNames(selected) {
		before := len(g.choices)
		twins := g.choose(n, "method "+method, x.methodsOf(n.name, method), (*declaration).typeShape)
		if twins != nil && g.mayHaveOther(n, selected) {
			g.choices[before].optional = true
		}
		for _, d := range twins {
			g.typeExpr(d.file, d.function.Type)
		}
		if method == selected && slices.ContainsFunc(twins, func(d *declaration) bool { return d.file.inEveryBuild() }) {
			return // it hides all that is embedded
		}
	}
	shape := func(d *declaration, library Library) string { return d.memberShape(selected, library) }
	for _, d := range g.choose(n, "member "+selected, x.names[n.name], shape) {
		if d.spec != nil {
			g.membersIn(d.file, d.spec.Type, selected)
		}
	}
}

// membersIn is member for a type that is written out.
func (g *gatherer) membersIn(file *File, e ast.Expr, selected string) {
	fields := membersOf(e)
	if fields == nil {
		g.typeExpr(file, e)
		if pointer, ok := ast.Unparen(e).(*ast.StarExpr); ok {
			g.membersIn(file, pointer.X, selected)
		}
		for _, n := range g.resolve(file, uninstantiated(e)) {
			g.member(n, selected)
		}
		return
	}
	for _, field := range fields.List {
		if declares(field, selected) {
			g.typeExpr(file, field.Type)
			return // it hides all that is embedded
		}
	}
	for _, field := range fields.List {
		if field.Names == nil && selected != "" {
			g.membersIn(file, field.Type, selected)
		}
	}
}

// mayHaveOther reports whether x.selected may compile without a method of n itself, since n
// has such a field or embeds a type, or since another type was searched before it.
func (g *gatherer) mayHaveOther(n name, selected string) bool {
	searched := slices.ContainsFunc(g.choices, func(c choice) bool { return strings.HasSuffix(c.key, ":member "+selected) })
	return searched || slices.ContainsFunc(g.twins(n), func(d *declaration) bool {
		if d.spec == nil {
			return false
		}
		fields := membersOf(d.spec.Type)
		if fields == nil {
			return g.resolve(d.file, uninstantiated(d.spec.Type)) != nil || d.spec.Assign.IsValid()
		}
		return slices.ContainsFunc(fields.List, func(field *ast.Field) bool { return field.Names == nil || declares(field, selected) })
	})
}

// uninstantiated returns T for T[A], and otherwise e.
func uninstantiated(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return e.X
	case *ast.IndexListExpr:
		return e.X
	default:
		return e
	}
}
