package savefile

// A type that a task declares has the full name "example.com/game.Guard.Patrol#tally". Generated code
// gives it in the tag of a marker, a struct that points to the type, which the linker lists.

import (
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/corogen/corogen/runtime/internal/memory"
)

// localNames holds the name that its marker gives each local type, without package or type arguments.
var localNames = sync.OnceValue(func() map[reflect.Type]string {
	names := map[reflect.Type]string{}
	for _, t := range memory.LinkedTypes() {
		if t.Kind() != reflect.Struct || t.NumField() != 1 {
			continue
		}
		if f := t.Field(0); f.Name == "local" && f.Type.Kind() == reflect.Pointer && f.Tag.Get("corogen") != "" {
			names[f.Type.Elem()] = f.Tag.Get("corogen")
		}
	}
	return names
})

// ownName returns the full name of t, which has a package, without type arguments.
func (p *program) ownName(t reflect.Type) string {
	pkg := p.PackageName(t.PkgPath()) + "."
	switch topLevel := p.Type(pkg + baseName(t)); {
	case topLevel == t || !p.OptedIn(t.PkgPath()):
	case localNames()[t] != "":
		return pkg + localNames()[t]
	case topLevel != nil: // code that is no task's has hidden that one
		return pkg + baseName(t) + "#hidden"
	}
	return pkg + baseName(t)
}

// localTypes returns those that have a marker.
func (p *program) localTypes() typeSet {
	type key struct{}
	return cached(&p.reachables, key{}, func() typeSet {
		set := typeSet{}
		for t := range localNames() {
			set.add(p.fullName(t), t)
		}
		return set
	})
}

var taskOfLocalType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(qualified().String() + "#") })

// renamedTasks gives the local types in a name from a file the names that their tasks have today.
func (p *program) renamedTasks(name string) string {
	if !strings.Contains(name, "#") {
		return name
	}
	return taskOfLocalType().ReplaceAllStringFunc(name, func(match string) string {
		if task := p.Program.Task(strings.TrimSuffix(match, "#")); task != nil {
			return task.FullTask() + "#"
		}
		return match
	})
}
