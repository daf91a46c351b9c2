package classify

import (
	"reflect"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/corogen/corogen/runtime/internal/catalog"
)

// owners tells the game's own types from other modules'. A type is the game's if it is declared in
// the main module, in the module of the root's type or in a package that has opted in.
type owners struct {
	catalog  *catalog.Index
	modules  map[string]bool
	included map[reflect.Type]bool
}

func newOwners(root reflect.Type, includes []reflect.Type, index *catalog.Index) owners {
	o := owners{catalog: index, modules: map[string]bool{}, included: map[reflect.Type]bool{}}
	for _, path := range build().main {
		o.modules[path] = true
	}
	if path := named(root).PkgPath(); path != "" && !isStandard(path) {
		o.modules[moduleOf(path)] = true
	}
	for _, t := range includes {
		o.include(t, named(t).PkgPath())
	}
	return o
}

// named returns the type that t points to, if t itself has no name.
func named(t reflect.Type) reflect.Type {
	for t.Name() == "" && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// include marks t, and the types of the same package that it is made of, which the game
// may be unable to name.
func (o *owners) include(t reflect.Type, path string) {
	if o.included[t] || t.PkgPath() != "" && t.PkgPath() != path {
		return
	}
	o.included[t] = true
	switch t.Kind() {
	case reflect.Map:
		o.include(t.Key(), path)
		o.include(t.Elem(), path)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		o.include(t.Elem(), path)
	case reflect.Struct:
		for i := range t.NumField() {
			o.include(t.Field(i).Type, path)
		}
	}
}

// isForeign reports whether another module declares t, and nobody has vouched for it.
func (o *owners) isForeign(t reflect.Type) bool {
	path := t.PkgPath()
	switch {
	case path == "" || path == "main" || strings.HasPrefix(path, noPackage):
		return false
	case o.included[t] || isRuntime(t) || copyableStandard[path]:
		return false
	}
	return !o.catalog.OptedIn(path) && !o.modules[moduleOf(path)]
}

// noPackage is the go command's name for files that were listed on its command line.
const noPackage = "command-line-arguments"

// modules lists module paths.
type modules struct{ main, all []string }

var build = sync.OnceValue(func() (m modules) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return m
	}
	listed := info.Main.Path == "" || info.Main.Path == noPackage
	if !listed {
		m.main = append(m.main, info.Main.Path)
	}
	for _, dep := range info.Deps {
		m.all = append(m.all, dep.Path)
		if listed && dep.Version == "(devel)" && dep.Replace == nil { // the module that the files lie in
			m.main = append(m.main, dep.Path)
		}
	}
	m.all = append(m.all, m.main...)
	return m
})

// moduleOf returns the module of a package, or the package's own path if the build lists none.
func moduleOf(path string) string {
	if module := listedModule(path); module != "" {
		return module
	}
	return strings.TrimSuffix(path, "_test")
}

func listedModule(path string) (longest string) {
	path = strings.TrimSuffix(path, "_test")
	for _, module := range build().all {
		if len(module) > len(longest) && (path == module || strings.HasPrefix(path, module+"/")) {
			longest = module
		}
	}
	return longest
}

func isStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".") && listedModule(path) == ""
}
