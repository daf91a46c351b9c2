package corotest

import (
	"reflect"

	"github.com/corogen/corogen/runtime/internal/classify"
)

// maxSuspects bounds the fields that a failure lists.
const maxSuspects = 5

// A pair is the same place in two games.
type pair struct {
	a, b reflect.Value
	path classify.Path
	// hidden is set at and below a field whose tag leaves it out of the state. The path stops at that field.
	hidden *hiddenField
}

type hiddenField struct {
	owner reflect.Type
	name  string
}

// A hiddenSearch walks two games side by side. It reads only what the game's own objects reach,
// and not the variables of tasks, which have no tags.
type hiddenSearch struct {
	rules  *classify.Rules
	queue  []pair
	met    map[meeting]bool
	named  map[hiddenField]bool
	result []string
}

type meeting struct {
	a, b uintptr
	t    reflect.Type
}

// hiddenDifferences returns the paths of tagged fields in which two games differ, one for each declaration.
func hiddenDifferences(a, b any) []string {
	root := reflect.TypeOf(a)
	s := hiddenSearch{rules: classify.RulesFor(root, nil), met: map[meeting]bool{}, named: map[hiddenField]bool{}}
	s.queue = []pair{{a: reflect.ValueOf(a), b: reflect.ValueOf(b), path: classify.Root(root)}}
	for i := 0; i < len(s.queue) && len(s.result) < maxSuspects; i++ {
		if p := s.queue[i]; !s.expand(p) && p.hidden != nil && !s.named[*p.hidden] {
			s.named[*p.hidden] = true
			s.result = append(s.result, p.path.String())
		}
	}
	return s.result
}

func (s *hiddenSearch) add(from pair, a, b reflect.Value, path classify.Path) {
	if from.hidden != nil {
		path = from.path
	}
	s.queue = append(s.queue, pair{a, b, path, from.hidden})
}

// expand queues the parts of p, and reports whether the two are alike but for those.
func (s *hiddenSearch) expand(p pair) (alike bool) {
	a, b := p.a, p.b
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return a.IsValid() == b.IsValid() && !a.IsValid()
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice:
		m := meeting{a.Pointer(), b.Pointer(), a.Type()}
		if s.met[m] || m.a == m.b {
			return a.Kind() != reflect.Slice || a.Len() == b.Len()
		}
		s.met[m] = true
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		s.add(p, a.Elem(), b.Elem(), p.path)
	case reflect.Slice, reflect.Array:
		for i := range min(a.Len(), b.Len()) {
			s.add(p, a.Index(i), b.Index(i), p.path.Index(i))
		}
		return a.Len() == b.Len()
	case reflect.Map:
		for entries := a.MapRange(); entries.Next(); {
			s.add(p, entries.Value(), b.MapIndex(entries.Key()), p.path.Key(entries.Key()))
		}
		return a.Len() == b.Len()
	case reflect.Struct:
		s.addFields(p)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return a.IsNil() == b.IsNil()
	default:
		return a.Equal(b)
	}
	return true
}

// addFields leaves out the runtime's types, and those that other goroutines may be using.
func (s *hiddenSearch) addFields(p pair) {
	t := s.rules.Of(p.a.Type())
	if t.Runtime || t.Kind != classify.Struct {
		return
	}
	for _, f := range t.Fields {
		field := p
		if p.hidden == nil {
			field.path = p.path.Field(f.Name)
			if f.Role != classify.State {
				field.hidden = &hiddenField{t.Reflect, f.Name}
			}
		}
		s.add(field, p.a.Field(f.Index), p.b.Field(f.Index), field.path)
	}
}
