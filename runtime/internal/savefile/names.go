package savefile

// A file names a type in two ways. A signature, such as "[]*Guard", tells whether a field still
// has the type that it had. A full name, such as "*example.com/game.Guard", finds the type of
// what an interface holds.

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// signature leaves out packages and type arguments, and calls every numeric type "number".
func signature(t reflect.Type) string {
	prefix, parts := splitSignature(t)
	for i, part := range parts {
		prefix += strings.Repeat("]", i) + signature(part)
	}
	return prefix
}

// splitSignature returns how t's signature begins, and the types whose signatures follow.
func splitSignature(t reflect.Type) (prefix string, parts []reflect.Type) {
	switch k := t.Kind(); {
	case reflect.Int <= k && k <= reflect.Complex128:
		return "number", nil
	case isView(t):
		return viewName(t), nil
	case t.Name() != "":
		return lengthOf(t) + baseName(t), nil
	case k == reflect.Pointer:
		return "*", []reflect.Type{t.Elem()}
	case k == reflect.Slice:
		return "[]", []reflect.Type{t.Elem()}
	case k == reflect.Array:
		return lengthOf(t), []reflect.Type{t.Elem()}
	case k == reflect.Map:
		return "map[", []reflect.Type{t.Key(), t.Elem()}
	default:
		return k.String(), nil
	}
}

// lengthOf returns "[3]" for an array of three, whether it has a name or not, and "" for other types.
func lengthOf(t reflect.Type) string {
	if t.Kind() != reflect.Array {
		return ""
	}
	return "[" + strconv.Itoa(t.Len()) + "]"
}

// cutSignature removes from the start of text the signature that t has, or had before a renaming.
func (p *program) cutSignature(text string, t reflect.Type) (rest string, ok bool) {
	prefix, parts := splitSignature(t)
	if len(parts) == 0 {
		text, ok = strings.CutPrefix(text, lengthOf(t))
		name, _, _ := strings.Cut(text, "]")
		pkg, want := p.PackageName(t.PkgPath())+".", prefix[len(lengthOf(t)):]
		return text[len(name):], ok && (name == want || p.TypeName(pkg+name) == pkg+want)
	}
	rest, ok = strings.CutPrefix(text, prefix)
	for i := 0; i < len(parts) && ok; i++ {
		if rest, ok = strings.CutPrefix(rest, strings.Repeat("]", i)); ok {
			rest, ok = p.cutSignature(rest, parts[i])
		}
	}
	return rest, ok
}

// fits reports whether values of a file's type load into s. It does not look at a struct's fields.
func (p *program) fits(saved *wire.Type, s *shape) bool {
	switch {
	case saved.Kind.IsNumber():
		return s.wire.Kind.IsNumber()
	case saved.Kind != s.wire.Kind || saved.Kind == wire.List && !p.fits(saved.Elem, s.elem()):
		return false
	case saved.Name == s.wire.Name:
		return true
	}
	rest, ok := p.cutSignature(saved.Name, s.typ)
	return ok && rest == ""
}

// fullName is the name of t in Go's syntax, with packages as the catalog names them.
func (p *program) fullName(t reflect.Type) string {
	switch k := t.Kind(); {
	case t.PkgPath() != "":
		return p.ownName(t) + p.typeArguments(t)
	case t.Name() != "":
		return t.Name()
	case k == reflect.Map:
		return "map[" + p.fullName(t.Key()) + "]" + p.fullName(t.Elem())
	case k == reflect.Pointer || k == reflect.Slice || k == reflect.Array:
		prefix, _ := splitSignature(t)
		return prefix + p.fullName(t.Elem())
	}
	return t.String()
}

// typeArguments returns "[int]" for a Box[int], and "" for a type that is not generic.
func (p *program) typeArguments(t reflect.Type) string {
	return mapQualified(t.Name()[len(baseName(t)):], func(pkg, name string) string { return p.PackageName(pkg) + "." + name })
}

var qualified = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.~%/+-]+\.[\pL\pN_]+`) })

// mapQualified replaces each name in text that has a package.
func mapQualified(text string, replace func(pkg, name string) string) string {
	if !strings.Contains(text, ".") {
		return text
	}
	return qualified().ReplaceAllStringFunc(text, func(match string) string {
		dot := strings.LastIndexByte(match, '.')
		return replace(match[:dot], match[dot+1:])
	})
}

// renamed returns today's form of a name from a file.
func (p *program) renamed(name string) string {
	return mapQualified(p.renamedTasks(name), func(pkg, name string) string { return p.TypeName(pkg + "." + name) })
}

// A linkedName is a type's PkgPath and its Name. A type without a name has only its String.
type linkedName struct{ path, name string }

// namedTypes indexes the types that the linker has kept. Generic frames are found in no other way,
// since no list can be made of the instances that a program will have.
var namedTypes = sync.OnceValue(func() map[linkedName][]reflect.Type {
	index := map[linkedName][]reflect.Type{}
	for _, t := range memory.LinkedTypes() {
		if t.Kind() == reflect.Pointer && t.Elem().Name() != "" {
			name := linkedName{t.Elem().PkgPath(), t.Elem().Name()}
			index[name] = append(index[name], t.Elem())
		}
	}
	return index
})

// linked returns the type with a package's path, a name, and today's type arguments from a file.
// It is nil if there is none, or if two functions each declare one.
func (p *program) linked(path, name, arguments string) reflect.Type {
	arguments = mapQualified(arguments, func(pkg, name string) string { return p.PackagePath(pkg) + "." + name })
	if found := namedTypes()[linkedName{path, name + arguments}]; len(found) == 1 {
		return found[0]
	}
	return nil
}

// A typeSet holds types by their full names. A name that two types have gives nil.
type typeSet map[string]reflect.Type

func (set typeSet) add(name string, t reflect.Type) {
	if other, taken := set[name]; taken && other != t {
		t = nil
	}
	set[name] = t
}

// unnamedTypes is a typeSet of the linked types that have no name, such as []*Guard.
func (p *program) unnamedTypes() typeSet {
	return cached(&p.reachables, nil, func() typeSet {
		set := typeSet{}
		for _, t := range memory.LinkedTypes() {
			set.add(p.fullName(t), t)
		}
		return set
	})
}

// reachable returns the types that are met in following the fields and elements of root.
func (p *program) reachable(root reflect.Type) typeSet {
	return cached(&p.reachables, root, func() typeSet {
		set, seen := typeSet{}, map[reflect.Type]bool{}
		var visit func(t reflect.Type)
		visit = func(t reflect.Type) {
			if seen[t] {
				return
			}
			seen[t] = true
			set.add(p.fullName(t), t)
			for _, part := range partsOf(p.shapeOf(t)) {
				visit(part)
			}
		}
		visit(root)
		return set
	})
}

func partsOf(s *shape) (parts []reflect.Type) {
	if s.elem != nil {
		parts = append(parts, s.elem().typ)
	}
	if s.key != nil {
		parts = append(parts, s.key().typ)
	}
	for _, f := range s.fields {
		parts = append(parts, f.shape.typ)
	}
	return parts
}

// A universe is the types that the interfaces of one state may hold.
//
// It is not all that are linked. The linker drops the methods of a type that no code puts in an
// interface, and a call of one would then end the process.
type universe struct {
	*program
	known []typeSet // from the root, the included types and the assets
	home  string    // the path of the root's package
}

func (p *program) newUniverse(root reflect.Type, o *classify.Config) *universe {
	u := &universe{program: p, known: []typeSet{p.reachable(root), p.reachable(reflect.TypeFor[standIns]())}, home: root.Elem().PkgPath()}
	for _, t := range o.Includes {
		u.known = append(u.known, p.reachable(t))
	}
	for _, asset := range o.Assets {
		u.known = append(u.known, p.reachable(asset.Value.Type()))
	}
	return u
}

// find returns the type that has or had a full name, or nil.
func (u *universe) find(name string) reflect.Type {
	name = u.renamed(name)
	if t := u.findNamed(name); t != nil {
		return t
	}
	if elem, ok := strings.CutPrefix(name, "*"); ok {
		if t := u.findNamed(elem); t != nil {
			return reflect.PointerTo(t)
		}
	}
	if t := u.unnamedTypes()[name]; t != nil && u.admits(t) {
		return t
	}
	return nil
}

func (u *universe) findNamed(name string) reflect.Type {
	for _, set := range u.known {
		if t := set[name]; t != nil {
			return t
		}
	}
	if t := u.Type(name); t != nil {
		return t
	}
	if t := u.localTypes()[name]; t != nil {
		return t
	}
	base, _, _ := strings.Cut(name, "[")
	dot := strings.LastIndexByte(base, '.')
	if t := u.linked(u.PackagePath(base[:max(dot, 0)]), base[dot+1:], name[len(base):]); t != nil && u.admits(t) {
		return t
	}
	return nil
}

// admits reports whether an interface may hold a t that was found among the linked types.
func (u *universe) admits(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer && t.Name() == "" && t.Elem().Kind() != reflect.Pointer {
		t = t.Elem()
	}
	path := t.PkgPath()
	return t.NumMethod() == 0 && reflect.PointerTo(t).NumMethod() == 0 ||
		path == u.home || u.OptedIn(path) || strings.HasPrefix(path, runtimePath) || standardPackages[path]
}

func notInUniverse(name string) *classify.Problem {
	return &classify.Problem{
		What: fmt.Sprintf("it holds a %s, and no one type of this program is known by that name", name),
		Fix:  "declare the type at the top level of a package with //coro:state, or pass corostate.Include for it",
	}
}
