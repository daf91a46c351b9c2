package facts

// go/types keeps only the number of an array's length. Where that varies, generated code
// needs an expression that gives it in each build. These are tried in turn:
//
//	[2 * MaxGuards]int                                    the package's source, with local constants written out
//	[len(level.Doors)]int                                 the length of something that has the type
//	[level.MaxDoors]int                                   another package's source
//	[unsafe.Sizeof(doors()) / unsafe.Sizeof(doors()[0])]int    the size of a result, which is not evaluated
//
// Each build offers those that suit its own array, and the first that all offer is taken.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/corogen/corogen/lower/internal/typing"
)

// Arrays holds the syntax that gives each array type its length.
type Arrays struct {
	lengths   map[*types.Array]lengthSyntax
	bySyntax  map[ast.Expr]*types.Array     // the inverse
	constants map[types.Object]typing.Value // the local ones
}

type lengthSyntax struct {
	expr ast.Expr // the length, or the literal that [...] counts
	file *ast.File
	info *types.Info
}

// Add notes the array types of a file.
func (a *Arrays) Add(file *ast.File, info *types.Info) {
	if a.lengths == nil {
		a.lengths, a.constants = map[*types.Array]lengthSyntax{}, map[types.Object]typing.Value{}
		a.bySyntax = map[ast.Expr]*types.Array{}
	}
	add := func(typed, length ast.Expr) {
		if array, ok := info.Types[typed].Type.(*types.Array); ok && a.lengths[array].expr == nil {
			a.lengths[array], a.bySyntax[length] = lengthSyntax{length, file, info}, array
		}
	}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.CompositeLit:
			if typing.IsCounted(n) {
				add(n, n)
			}
		case *ast.ArrayType:
			add(n, n.Len)
		case *ast.DeclStmt:
			for name, value := range typing.Values(n.Decl.(*ast.GenDecl)) {
				if constant, ok := info.Defs[name].(*types.Const); ok {
					a.constants[constant] = value
				}
			}
		}
	}
}

// namedLengths returns the lengths that read better as the source has them, whether or not they vary.
func namedLengths(arrays Arrays, view *typing.View, present map[*ast.File]bool) map[*types.Array]typing.Length {
	lengths := map[*types.Array]typing.Length{}
	for array, syntax := range arrays.lengths {
		if present[syntax.file] && isSimple(syntax.expr, syntax.info) {
			lengths[array] = typing.Length{Spelling: (&copier{view: view, info: syntax.info}).spell(syntax.expr)}
		}
	}
	return lengths
}

// isSimple reports whether e is made of literals and package-level names.
func isSimple(e ast.Expr, info *types.Info) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		obj := info.Uses[e]
		return obj != nil && obj.Parent() != nil && !typing.IsLocal(obj) && obj.Name() != "iota"
	case *ast.SelectorExpr:
		return isSimple(e.Sel, info)
	case *ast.ParenExpr:
		return isSimple(e.X, info)
	case *ast.UnaryExpr:
		return isSimple(e.X, info)
	case *ast.BinaryExpr:
		return isSimple(e.X, info) && isSimple(e.Y, info)
	case *ast.CallExpr:
		return len(e.Args) == 1 && isSimple(e.Fun, info) && isSimple(e.Args[0], info)
	}
	return false
}

// spellLengths gives the View a spelling for each length that varies.
func (m *merger) spellLengths(tasks []*ast.FuncDecl) {
	made := map[*Build]*offers{}
	offersOf := func(b *Build) *offers {
		if made[b] == nil {
			made[b] = newOffers(m.File, b, tasks)
		}
		return made[b]
	}
	for array, counterparts := range m.counterparts {
		if slices.ContainsFunc(counterparts, func(c counterpart) bool { return c.array.Len() != array.Len() }) {
			m.View.Lengths[array] = typing.Length{Varies: true, Spelling: m.commonLength(array, counterparts, offersOf)}
		}
	}
	for array, original := range m.rebuilt {
		m.View.Lengths[array] = m.View.Lengths[original]
	}
}

// commonLength returns a spelling that gives the length of array and of each counterpart, or nil.
func (m *merger) commonLength(array *types.Array, counterparts []counterpart, offersOf func(*Build) *offers) typing.Spelling {
	// common returns the first of own that each counterpart is offered too.
	common := func(own []offer, kind func(*offers, *types.Array) []offer) typing.Spelling {
		for _, candidate := range own {
			if !slices.ContainsFunc(counterparts, func(c counterpart) bool {
				return !slices.ContainsFunc(kind(offersOf(c.build), c.array), func(o offer) bool { return o.key == candidate.key })
			}) {
				return candidate.spelling
			}
		}
		return nil
	}
	primary, first := offersOf(m.primary), counterparts[0]
	for _, kind := range []func(*offers, *types.Array) []offer{(*offers).fromSource, (*offers).byLen} {
		if spelling := common(kind(primary, array), kind); spelling != nil {
			return spelling
		}
	}
	// The primary build may know other packages only as compiled, so it has no say in this.
	if spelling := m.translate(common(offersOf(first.build).fromImport(first.array), (*offers).fromImport)); spelling != nil {
		return spelling
	}
	return common(primary.bySize(array), (*offers).bySize)
}

// translate returns another build's spelling with the primary build's objects, or nil.
func (m *merger) translate(spelling typing.Spelling) typing.Spelling {
	spelling = slices.Clone(spelling)
	for i, word := range spelling {
		if word.Type != nil {
			return nil
		}
		if word.Object == nil || word.Object.Pkg() == nil || word.Object.Pkg() == types.Unsafe {
			continue
		}
		imports := m.primary.Package.Imports()
		at := slices.IndexFunc(imports, func(pkg *types.Package) bool { return pkg.Path() == word.Object.Pkg().Path() })
		if at < 0 {
			return nil
		}
		if spelling[i].Object = imports[at].Scope().Lookup(word.Object.Name()); spelling[i].Object == nil {
			return nil
		}
	}
	return spelling
}

// A copier spells a constant expression for a place outside its scope.
type copier struct {
	view      *typing.View
	info      *types.Info
	constants map[types.Object]typing.Value
	typeOf    func(*types.Var) types.Type
	iota      int
	inGroup   bool // iota is set

	words  typing.Spelling
	failed bool
}

// spell returns nil if e mentions something that generated code cannot.
func (c *copier) spell(e ast.Expr) typing.Spelling {
	if lit, counted := e.(*ast.CompositeLit); counted {
		c.write(types.Universe.Lookup("len"), "(", lit, ")")
	} else {
		c.expr(e)
	}
	if c.failed {
		return nil
	}
	return c.words
}

// write adds strings, expressions, objects and types.
func (c *copier) write(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			c.words = append(c.words, typing.Word{Text: part})
		case ast.Expr:
			c.expr(part)
		case types.Object:
			c.words, c.failed = append(c.words, typing.Word{Object: part}), c.failed || !c.view.CanMention(part)
		case types.Type:
			c.words = append(c.words, typing.Word{Type: part})
		}
	}
}

func (c *copier) list(exprs []ast.Expr) {
	for i, e := range exprs {
		if i > 0 {
			c.write(", ")
		}
		c.expr(e)
	}
}

func (c *copier) expr(e ast.Expr) {
	switch e := e.(type) {
	case *ast.BasicLit:
		c.write(e.Value)
	case *ast.Ident:
		c.name(e)
	case *ast.SelectorExpr:
		if member := c.info.Uses[e.Sel]; member != nil && member.Parent() == nil {
			c.write(e.X, "."+e.Sel.Name)
			c.failed = c.failed || !member.Exported() && member.Pkg().Path() != c.view.Package.Path()
		} else {
			c.name(e.Sel)
		}
	case *ast.ParenExpr:
		c.write("(", e.X, ")")
	case *ast.StarExpr:
		c.write("*", e.X)
	case *ast.UnaryExpr:
		c.write(e.Op.String()+" ", e.X)
	case *ast.BinaryExpr:
		c.write(e.X, " "+e.Op.String()+" ", e.Y)
	case *ast.IndexExpr:
		c.write(e.X, "[", e.Index, "]")
	case *ast.CallExpr:
		c.write(e.Fun, "(")
		c.list(e.Args)
		c.write(")")
	case *ast.ArrayType:
		c.write("[", e.Len, "]", e.Elt)
	case *ast.CompositeLit:
		c.literal(e)
	default:
		kind := c.info.Types[e]
		c.write(kind.Type)
		c.failed = c.failed || !kind.IsType()
	}
}

// literal writes lit without its values, since only its type matters.
func (c *copier) literal(lit *ast.CompositeLit) {
	if !typing.IsCounted(lit) {
		c.write(lit.Type, "{}")
		return
	}
	c.write("[...]struct{}{")
	for _, element := range lit.Elts {
		if entry, keyed := element.(*ast.KeyValueExpr); keyed {
			c.write(entry.Key, ": ")
		}
		c.write("{}, ")
	}
	c.write("}")
}

func (c *copier) name(id *ast.Ident) {
	obj := c.info.Uses[id]
	value, localConstant := c.constants[obj]
	switch v, variable := obj.(*types.Var); {
	case obj == nil:
		c.failed = true
	case obj == types.Universe.Lookup("iota") && c.inGroup:
		c.write(strconv.Itoa(c.iota))
	case obj == types.Universe.Lookup("iota"):
		c.write(fmt.Sprint(c.info.Types[id].Value))
	case localConstant:
		delete(c.constants, obj) // a repeated expression may seem to mention its own constant
		iota, inGroup := c.iota, c.inGroup
		c.iota, c.inGroup = value.Position, true
		c.write(value.Type, "(", value.Expr, ")")
		c.iota, c.inGroup, c.constants[obj] = iota, inGroup, value
	case variable && typing.IsLocal(v):
		c.zero(c.typeOf(v))
	case typing.IsLocal(obj) && c.info.Types[id].IsType():
		c.write(obj.Type())
	default:
		c.write(obj)
	}
}

// zero writes an expression of type t that has no call in it.
func (c *copier) zero(t types.Type) {
	if _, named := t.(*types.Named); named && (typing.MayBe[*types.Struct](t) || typing.MayBe[*types.Array](t)) {
		c.write(t, "{}")
	} else {
		c.write("(*(*", t, ")(", types.Universe.Lookup("nil"), "))")
	}
}
