package emit

// While a declaration is built, its identifiers are blank and each stands for a symbol.
// Names are chosen last, with the whole declaration in view. Each keeps the source's
// name unless that would hide something:
//
//	abi := g.ability    =>  abi2 := g.ability
//	co.Yield()              return abi.Yield

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/names"
	"github.com/corogen/corogen/lower/internal/spell"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A symbol is what an identifier means. With no field set, it is a package-level name of generated code.
type symbol struct {
	variable *ir.Var
	// outOfScope reports a mention of variable where the source has none, so that verbatim code may hide it.
	outOfScope bool

	ir.Name
	imported *types.Package
}

func (f *file) symbol(s symbol, name string) *dst.Ident {
	id := dst.NewIdent(name)
	f.symbols[id] = s
	return id
}

// local returns a variable that generated code declares for itself.
func local(name string) *ir.Var { return &ir.Var{Name: name, Role: ir.Temporary, Native: true} }

// parameter returns a variable for a parameter that the source may have left blank.
func parameter(name, fallback string) *ir.Var {
	if name == "" || name == "_" {
		return local(fallback)
	}
	return &ir.Var{Name: name, Role: ir.Declared, Native: true}
}

// ident mentions the Go local of v.
func (f *file) ident(v *ir.Var) *dst.Ident { return f.symbol(symbol{variable: v}, "") }

func (f *file) idents(vars []*ir.Var) (list []dst.Expr) {
	for _, v := range vars {
		list = append(list, f.ident(v))
	}
	return list
}

// generated mentions a name that generated code declares at package level.
func (f *file) generated(name string) *dst.Ident { return f.symbol(symbol{}, name) }

// name mentions a declared object. Package abi has stand-ins for the predeclared names that the package hides.
func (f *file) name(name ir.Name) dst.Expr {
	obj := name.Object
	if obj.Parent() == types.Universe && f.hides(name) {
		obj = f.ABI.Scope().Lookup("Std" + names.Exported(obj.Name()))
	}
	if pkg := obj.Pkg(); pkg != nil && pkg.Path() != f.Types.Path() && !typing.IsLocal(obj) {
		return selector(f.symbol(symbol{imported: pkg}, ""), obj.Name())
	}
	return f.symbol(symbol{Name: name}, obj.Name())
}

// hides reports whether the package redeclares a predeclared name, in this build or, if the
// stand-in would serve as well, perhaps in another.
func (f *file) hides(name ir.Name) bool {
	word := name.Object.Name()
	_, isType := name.Object.(*types.TypeName)
	replaceable := (isType || word == "true" || word == "false") && !name.Copied && !name.Embedded
	return f.Types.Scope().Lookup(word) != nil || replaceable && f.TopLevel[word]
}

func (f *file) universe(name string) dst.Expr { return f.name(ir.Universe(name)) }

// abi and coro mention a member of those packages.
func (f *file) abi(name string, typeArgs ...dst.Expr) dst.Expr {
	return spell.Instance(f.name(ir.Name{Object: f.ABI.Scope().Lookup(name)}), typeArgs...)
}

func (f *file) coro(name string, typeArgs ...dst.Expr) dst.Expr {
	return spell.Instance(f.name(ir.Name{Object: f.Coro.Scope().Lookup(name)}), typeArgs...)
}

// eachSymbol visits the identifiers in root that stand for symbols, in order.
func (f *file) eachSymbol(root dst.Node, visit func(*dst.Ident, symbol)) {
	dst.Inspect(root, func(n dst.Node) bool {
		if id, ok := n.(*dst.Ident); ok {
			if s, ok := f.symbols[id]; ok {
				visit(id, s)
			}
		}
		return true
	})
}

// A naming chooses the names of what one top-level declaration declares inside itself.
type naming struct {
	*file
	vars    []*ir.Var
	objects []types.Object // the source's, declared by verbatim code or in a preamble

	varNames    map[*ir.Var]string
	objectNames map[token.Pos]string // the clauses of a type switch have a variable each, all at one position
	outOfScope  map[*ir.Var]bool
	needed      map[string]bool // what generated code may mention in any scope
	inSource    map[string]bool
	scope       *names.Scope
}

// chooseNames fills in the identifiers of decl.
func (f *file) chooseNames(decl dst.Decl) {
	n := &naming{
		file: f, varNames: map[*ir.Var]string{}, objectNames: map[token.Pos]string{}, outOfScope: map[*ir.Var]bool{},
		needed: map[string]bool{}, inSource: map[string]bool{}, scope: names.NewScope(),
	}
	f.eachSymbol(decl, n.collect)
	n.nameHoisted()
	n.nameVariables()
	n.nameVerbatim()
	f.eachSymbol(decl, func(id *dst.Ident, s symbol) {
		switch {
		case s.variable != nil:
			id.Name = n.varNames[s.variable]
		case typing.IsLocal(s.Object):
			id.Name = n.objectNames[s.Object.Pos()]
		}
		delete(f.symbols, id)
	})
}

func (n *naming) collect(id *dst.Ident, s symbol) {
	switch v, obj := s.variable, s.Object; {
	case v != nil:
		if _, seen := n.varNames[v]; !seen {
			n.varNames[v], n.vars = "", append(n.vars, v)
			n.inSource[v.Name] = n.inSource[v.Name] || v.Role == ir.Declared
		}
		n.outOfScope[v] = n.outOfScope[v] || s.outOfScope
	case typing.IsLocal(obj):
		if _, seen := n.objectNames[obj.Pos()]; !seen {
			n.objectNames[obj.Pos()], n.objects, n.inSource[obj.Name()] = "", append(n.objects, obj), true
		}
	default:
		if s.imported != nil {
			id.Name = n.importName(s.imported)
		}
		n.needed[id.Name] = true
	}
}

// claim returns name itself if that is free.
func (n *naming) claim(name string) string {
	if n.scope.Take(name) {
		return name
	}
	return n.scope.Claim(name)
}

// nameHoisted names local types, type parameters and the constants of a preamble.
func (n *naming) nameHoisted() {
	n.scope.Avoid = func(name string) bool { return n.inSource[name] }
	for _, obj := range n.objects {
		if _, isType := obj.(*types.TypeName); isType && !n.isTypeParam(obj) {
			n.objectNames[obj.Pos()], n.needed[obj.Name()] = obj.Name(), true // %T shows it
		}
	}
	for name := range n.needed {
		n.scope.Take(name)
	}
	for _, obj := range n.objects {
		param := n.isTypeParam(obj)
		if param && obj.Name() == "_" {
			n.objectNames[obj.Pos()] = n.scope.Claim("T")
		} else if param || n.objectNames[obj.Pos()] == "" && frame.DeclOf(n.task, obj) >= 0 {
			n.objectNames[obj.Pos()] = n.claim(obj.Name())
		}
		if param {
			n.needed[n.objectNames[obj.Pos()]] = true
		}
	}
}

func (n *naming) nameVariables() {
	for _, v := range n.vars {
		if v.Role != ir.Declared {
			n.varNames[v] = n.scope.Claim(v.Name)
			continue
		}
		n.varNames[v] = n.claim(v.Name)
		// The source's scopes keep it apart from the variables of verbatim code, unless
		// generated code mentions it in places where the source does not.
		if v.Native || v.Shared || n.outOfScope[v] {
			n.needed[n.varNames[v]] = true
		}
	}
}

// nameVerbatim names what verbatim code declares. All objects of one name are renamed alike, so they hide each other as before.
func (n *naming) nameVerbatim() {
	renamed := map[string]string{}
	for _, obj := range n.objects {
		if n.objectNames[obj.Pos()] != "" {
			continue
		}
		name := obj.Name()
		if n.needed[name] {
			if renamed[name] == "" {
				renamed[name] = n.scope.Claim(name)
			}
			name = renamed[name]
		}
		n.objectNames[obj.Pos()] = name
	}
}

func (f *file) isTypeParam(obj types.Object) bool {
	param, ok := obj.Type().(*types.TypeParam)
	return ok && param.Obj() == obj && slices.Contains(f.task.TypeParams, param)
}
