package manifest

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/catalog"
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A Type is described by its underlying type, and its name if it has one.
type Type struct {
	// Kind is the name of a basic type, or pointer, slice, array, map, chan, func, interface,
	// struct or parameter. It is opaque for a type whose inside is not the game's.
	Kind string `json:"kind"`
	// Name is the full name of a defined type, without type arguments.
	Name   string `json:"name,omitempty"`
	Length int64  `json:"length,omitempty"`
	// Parts are its key and element, a function's parameters and results, or an opaque type's arguments.
	Parts  []string `json:"parts,omitempty"`
	Fields []Field  `json:"fields,omitempty"`
	// Declared reports a type at package level, and no instance of one.
	Declared bool `json:"declared,omitempty"`
	// Boxed reports a Declared type that an interface in the state may hold.
	Boxed bool `json:"boxed,omitempty"`
	// Implements has those of them that have methods, and PointerImplements those that may hold a pointer to it.
	Implements        []string `json:"implements,omitempty"`
	PointerImplements []string `json:"pointer_implements,omitempty"`

	pos token.Position
}

// A Field is one that is state.
type Field struct {
	Name string `json:"name"`
	Type string `json:"type"`

	was []string
	pos token.Position
}

// addType returns the text of t, for which Types then has an entry. Without inside, no more
// than its name is state.
func (b *builder) addType(t types.Type, inside bool) string {
	t = types.Unalias(t)
	text := types.TypeString(t, b.packageName)
	named, _ := t.(*types.Named)
	if named != nil && typing.IsLocal(named.Obj()) { // two tasks may each declare one
		text += fmt.Sprintf(" (%s)", diag.Brief(b.fset.Position(named.Obj().Pos())))
	}
	if !inside {
		text = "shared " + text
	}
	if b.Types[text] != nil {
		return text
	}
	described := new(Type)
	b.Types[text] = described
	if named != nil {
		described.Name, described.pos = named.Obj().Name(), b.fset.Position(named.Obj().Pos())
		if pkg := named.Obj().Pkg(); pkg != nil {
			described.Name = b.packageName(pkg) + "." + described.Name
			described.Declared = inside && named == named.Origin() && !typing.IsLocal(named.Obj())
		}
	}

	var parts []types.Type
	switch under := t.Underlying().(type) {
	case *types.Basic:
		described.Kind = types.Typ[under.Kind()].Name()
	case *types.Pointer:
		described.Kind, parts = "pointer", []types.Type{under.Elem()}
	case *types.Slice:
		described.Kind, parts = "slice", []types.Type{under.Elem()}
	case *types.Array:
		described.Kind, described.Length, parts = "array", under.Len(), []types.Type{under.Elem()}
	case *types.Map:
		described.Kind, parts = "map", []types.Type{under.Key(), under.Elem()}
	case *types.Chan:
		described.Kind = "chan"
	case *types.Signature:
		described.Kind, described.Length, inside = "func", int64(under.Params().Len()), false
		params, _ := typing.Parts(under.Params())
		results, _ := typing.Parts(under.Results())
		parts = append(params, results...)
	case *types.Interface:
		if described.Kind = "parameter"; typing.IsInterface(t) {
			described.Kind = "interface"
			if inside {
				b.interfaces[text] = under
			}
		}
	case *types.Struct:
		if described.Kind = "struct"; !inside || named != nil && !b.isGames(named.Obj().Pkg()) {
			described.Kind = "opaque"
			if named != nil {
				parts = slices.Collect(named.TypeArgs().Types())
			}
		} else {
			b.addFields(described, under)
		}
	}
	for _, part := range parts {
		described.Parts = append(described.Parts, b.addType(part, inside))
	}
	return text
}

// isGames reports whether a patch may change the fields of pkg's types. The standard library's and the runtime's have file forms of their own.
func (b *builder) isGames(pkg *types.Package) bool {
	root, _, _ := strings.Cut(pkg.Path(), "/")
	return (b.roots[root] || strings.Contains(root, ".")) && !strings.HasPrefix(pkg.Path(), strings.TrimSuffix(task.CoroPath, "coro"))
}

func (b *builder) addFields(described *Type, fields *types.Struct) {
	for i := range fields.NumFields() {
		if field, tag := fields.Field(i), catalog.ParseTag(fields.Tag(i)); field.Name() != "_" && !tag.Skipped {
			described.Fields = append(described.Fields, Field{field.Name(), b.addType(field.Type(), !tag.Shared), tag.Was, b.fset.Position(field.Pos())})
		}
	}
}

func (b *builder) markBoxedTypes() {
	for _, name := range b.declaredTypes {
		t := name.Type()
		if types.IsInterface(t) {
			continue
		}
		described := b.Types[b.addType(t, true)]
		for text, iface := range b.interfaces {
			if !hasMethods(name, iface, true) {
				continue
			}
			if described.Boxed = true; iface.NumMethods() == 0 {
				continue
			}
			if hasMethods(name, iface, false) {
				described.Implements = sorted(append(described.Implements, text))
			}
			described.PointerImplements = sorted(append(described.PointerImplements, text))
		}
	}
}

// hasMethods reports whether a type, or a pointer to it, has the methods of iface. Builds are
// checked apart, so they are compared by name.
func hasMethods(name *types.TypeName, iface *types.Interface, byPointer bool) bool {
	for method := range iface.Methods() {
		if found, _, _ := types.LookupFieldOrMethod(name.Type(), byPointer, name.Pkg(), method.Name()); found == nil {
			return false
		}
	}
	return true
}

// compareInterfaces reports each interface in the state that may hold a type which it no longer takes.
func (c *comparison) compareInterfaces(old, now *Type) {
	for _, text := range old.PointerImplements {
		iface := c.renamedIn(text)
		if c.now.interfaces[iface] == nil {
			continue
		}
		held, fix := "*"+short(now.Name), "give it the methods that it lacks"
		if slices.Contains(now.PointerImplements, iface) {
			if !slices.Contains(old.Implements, text) || slices.Contains(now.Implements, iface) {
				continue
			}
			held, fix = short(now.Name), "keep the value receivers of that interface's methods"
		}
		c.report(diag.Error, now.pos, fmt.Sprintf("%s no longer implements %s, which may hold one", held, short(iface)), fix)
	}
}

var qualified = regexp.MustCompile(`[\w.~/+-]+\.[\pL\pN_]+`)

// renamedIn returns the text of an old type with today's names.
func (c *comparison) renamedIn(text string) string {
	return qualified.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(c.now.renamed[name], name) })
}

// describeChange continues a sentence about something whose type has changed.
func describeChange(old, now string) string {
	if short(old) == short(now) {
		return fmt.Sprintf("is a %s whose definition has changed", short(now))
	}
	return fmt.Sprintf("was a %s and is now a %s", short(old), short(now))
}

// A fit tells whether the values of one type load into another. A greater one is worse.
type fit uint8

const (
	fits      fit = iota
	mostlyFit     // but for numbers near the ends of the old range
	someFit       // a number fits only if it happens to
	noneFit
)

// compareTypes tells how the old type loads into the new one. A named struct's fields are
// reported where they are declared, once, and do not count.
func (c *comparison) compareTypes(oldText, newText string) fit {
	pair := [2]string{oldText, newText}
	result, known := c.fits[pair]
	if !known {
		c.fits[pair] = fits // for types that mention themselves
		result = c.compareOnce(c.old.Types[oldText], c.now.Types[newText], newText)
		c.fits[pair] = result
	}
	return result
}

func (c *comparison) compareOnce(old, now *Type, text string) (worst fit) {
	from, wasNumber := numbers[old.Kind]
	to, isNumber := numbers[now.Kind]
	switch {
	case wasNumber && isNumber:
		return from.into(to)
	case old.Kind == "parameter" && now.Kind == "parameter":
		return fits
	case cmp.Or(c.now.renamed[old.Name], old.Name) != now.Name:
		return noneFit
	case old.Kind != now.Kind && (old.Kind == "opaque" || now.Kind == "opaque"):
		return fits // the field has become shared, or has ceased to be
	case old.Kind != now.Kind || old.Length != now.Length || len(old.Parts) != len(now.Parts):
		return noneFit
	}
	for i := range old.Parts {
		worst = max(worst, c.compareTypes(old.Parts[i], now.Parts[i]))
	}
	for _, field := range old.Fields {
		c.compareField(field, now, short(cmp.Or(now.Name, text)))
	}
	return worst
}

func (c *comparison) compareField(old Field, owner *Type, ownerName string) {
	i := slices.IndexFunc(owner.Fields, func(f Field) bool { return f.Name == old.Name })
	if i < 0 {
		i = slices.IndexFunc(owner.Fields, func(f Field) bool { return slices.Contains(f.was, old.Name) })
	}
	if i < 0 {
		c.report(diag.Warning, owner.pos, fmt.Sprintf("the field %s.%s is gone, so loading drops its value", ownerName, old.Name),
			fmt.Sprintf("if it has a new name, tag that field `coro:\"was=%s\"`", old.Name))
		return
	}
	now := owner.Fields[i]
	change := fmt.Sprintf("the field %s.%s %s", ownerName, now.Name, describeChange(old.Type, now.Type))
	switch c.compareTypes(old.Type, now.Type) {
	case mostlyFit:
		c.report(diag.Warning, now.pos, change+", which does not hold the largest values exactly", "make sure that no save has one")
	case someFit:
		c.report(diag.Error, now.pos, change+", which does not hold every value", keepOldField)
	case noneFit:
		c.report(diag.Error, now.pos, change+", so it would not load", keepOldField)
	}
}

const keepOldField = "keep the old field and convert it after loading, or give the new one another name; if only a type's name has changed, mark the type //coro:was Old"

// short returns a type's text without the directories of packages, nor "main.".
func short(text string) string {
	var out strings.Builder
	word := 0 // where in text the current name begins
	for i, r := range text + " " {
		if strings.ContainsRune(" *[](){},;", r) {
			name := text[word:i]
			out.WriteString(strings.TrimPrefix(name[strings.LastIndex(name, "/")+1:], "main."))
			out.WriteRune(r)
			word = i + 1
		}
	}
	return strings.TrimPrefix(strings.TrimSuffix(out.String(), " "), "shared ")
}

// A number describes a numeric type on a 64-bit platform.
type number struct {
	bits, digits               int // its size, and how many binary digits it holds exactly
	signed, fractions, complex bool
}

var numbers = map[string]number{
	"int": {64, 63, true, false, false}, "int8": {8, 7, true, false, false}, "int16": {16, 15, true, false, false},
	"int32": {32, 31, true, false, false}, "int64": {64, 63, true, false, false},
	"uint": {bits: 64, digits: 64}, "uint8": {bits: 8, digits: 8}, "uint16": {bits: 16, digits: 16},
	"uint32": {bits: 32, digits: 32}, "uint64": {bits: 64, digits: 64}, "uintptr": {bits: 64, digits: 64},
	"float32": {32, 24, true, true, false}, "float64": {64, 53, true, true, false},
	"complex64": {32, 24, true, true, true}, "complex128": {64, 53, true, true, true},
}

func (from number) into(to number) fit {
	switch {
	case to.bits < from.bits, from.signed && !to.signed, from.fractions && !to.fractions, from.complex && !to.complex:
		return someFit
	case to.digits < from.digits:
		return mostlyFit
	}
	return fits
}
