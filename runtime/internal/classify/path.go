package classify

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A Path is the way from the root to a value, as a person would write it:
//
//	Game.World.Guards[3].sprite
//	Game.scheduler, task Guard.Patrol, variable route[2]
//
// Extending a Path leaves it as it is, and takes constant time. The zero Path is empty.
type Path struct{ last *step }

type step struct {
	text   string
	before *step
}

// maxSteps bounds the text of a path into a long list. Its middle is left out.
const maxSteps = 24

// Root returns the path of a root of type t.
func Root(t reflect.Type) Path {
	if name := BaseName(named(t)); name != "" {
		return Path{}.then(name)
	}
	return Path{}.then("root")
}

func (p Path) then(text string) Path { return Path{&step{text, p.last}} }

// Field extends p to a field.
func (p Path) Field(name string) Path { return p.then("." + name) }

// Index extends p to an element.
func (p Path) Index(i int) Path { return p.then(fmt.Sprintf("[%d]", i)) }

// Key extends p to the entry of a map.
func (p Path) Key(key reflect.Value) Path {
	if key.Kind() == reflect.Interface {
		key = key.Elem()
	}
	switch kind := key.Kind(); {
	case kind == reflect.String:
		return p.then(fmt.Sprintf("[%q]", key.String()))
	case kind != reflect.Invalid && !holdsPointers(key.Type()):
		return p.then(fmt.Sprintf("[%v]", key))
	}
	return p.then("[…]")
}

// Task extends p to a call of a task, or to a closure made in one.
func (p Path) Task(name string) Path { return p.then(", task " + name) }

// Variable extends the path of a call to one of its variables.
func (p Path) Variable(name string) Path { return p.then(", variable " + name) }

func (p Path) String() string {
	var texts []string
	for s := p.last; s != nil; s = s.before {
		texts = append(texts, s.text)
	}
	slices.Reverse(texts)
	if len(texts) > maxSteps {
		texts = slices.Replace(texts, maxSteps/2, len(texts)-maxSteps/2, " … ")
	}
	return strings.Join(texts, "")
}
