package catalog

import (
	"cmp"
	"reflect"
	"strings"
	"sync"

	"github.com/corogen/corogen/runtime/abi/resume"
	"github.com/corogen/corogen/runtime/internal/funcval"
)

// An Index answers questions about the packages that have opted in.
type Index struct {
	// Program finds tasks by name, and decides where a saved call goes on.
	Program *resume.Program

	names, paths map[string]string // of packages: each name by its path, and the reverse
	structs      map[typeName]*resume.Frame
	kept         []any                   // see Builder.Frame
	types        map[string]reflect.Type // by full name
	renamed      map[string]string       // today's full name of a type, by an earlier one

	funcs    map[string]*Func // by full name, and by each earlier one
	byCode   map[uintptr]*Func
	closures sync.Map // of *Func, by Env; generic ones are added when they are met
	// knownLayout says that method values can be taken apart.
	knownLayout bool

	errors       []Error
	errorsByName map[string]Error
}

// A typeName is a type's PkgPath, and its Name without type arguments.
type typeName struct{ path, name string }

func newIndex() *Index {
	return &Index{
		names: map[string]string{}, paths: map[string]string{},
		structs: map[typeName]*resume.Frame{}, types: map[string]reflect.Type{}, renamed: map[string]string{},
		funcs: map[string]*Func{}, byCode: map[uintptr]*Func{}, knownLayout: funcval.Known(),
		errorsByName: map[string]Error{},
	}
}

// OptedIn reports whether the package with the given reflect PkgPath has //coro:state.
func (x *Index) OptedIn(path string) bool { return x.names[path] != "" }

// PackageName returns the name by which files know the package with the given reflect PkgPath.
func (x *Index) PackageName(path string) string { return cmp.Or(x.names[path], path) }

// PackagePath is the reverse of PackageName.
func (x *Index) PackagePath(name string) string { return cmp.Or(x.paths[name], name) }

// Frame returns the description of t, the struct of a frame or a closure, or nil.
// Its Go type is called Struct, in the package with the path PackagePath(Package).
func (x *Index) Frame(t reflect.Type) *resume.Frame {
	name, _, _ := strings.Cut(t.Name(), "[")
	return x.structs[typeName{t.PkgPath(), name}]
}

// TypeName returns today's full name of the type that has or had the given one, without type arguments.
func (x *Index) TypeName(name string) string { return cmp.Or(x.renamed[name], name) }

// Type returns the package-level type that has or had the given full name, or nil. Generic types are not listed.
func (x *Index) Type(name string) reflect.Type { return x.types[x.TypeName(name)] }

// An Error is a package variable whose type is or implements error. Besides their own,
// packages list those of others that they mention, such as io.EOF.
type Error struct {
	Name     string
	Variable reflect.Value
}

// Errors returns all such variables, in an order that is the same on every platform.
func (x *Index) Errors() []Error { return x.errors }

// Error returns the variable with the given full name.
func (x *Index) Error(name string) (Error, bool) {
	e, ok := x.errorsByName[name]
	return e, ok
}
