package methods

import (
	"bytes"
	"io"
	"path"
	"reflect"
	"testing"
)

type actor interface{ act() int }

type (
	grunt         struct{ hp int }
	ghost         struct{ hp int }
	elite         struct{ *grunt }
	rebel         struct{ *grunt }
	boss          struct{ ghost }
	masked        struct{ actor }
	crate[T any]  struct{ _ T }
	pallet[T any] struct{ crate[T] }
	name          string
	squad         map[string]int
	buffered      struct{ bytes.Buffer }
)

func (g *grunt) act() int  { return g.hp }
func (g ghost) act() int   { return g.hp }
func (r rebel) act() int   { return r.grunt.act() } // begins with inlined code
func (crate[T]) act() int  { return 0 }
func (name) act() int      { return 0 }
func (squad) act() int     { return 0 }
func (*buffered) act() int { return 0 }

func TestDeclares(t *testing.T) {
	act := Name{"act", reflect.TypeFor[actor]().PkgPath()}
	g := new(grunt)
	for _, c := range []struct {
		value actor
		want  Answer
	}{
		{g, Yes}, {ghost{}, Yes}, {elite{g}, No}, {rebel{g}, Yes}, {boss{}, No}, {masked{g}, No}, {struct{ *grunt }{g}, No},
		{crate[int]{}, Yes}, {pallet[int]{}, No}, {name(""), Yes}, {squad{}, Yes}, {new(buffered), Yes},
	} {
		c.value.act()
		typ := reflect.TypeOf(c.value)
		if typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		got, file := Declares(typ, act)
		if got != c.want || got == Yes && path.Base(file) != "methods_test.go" {
			t.Errorf("%v: got %v in %q, want %v", typ, got, file, c.want)
		}
		if got, _ := Declares(typ, Name{"act", "elsewhere"}); got != No {
			t.Errorf("%v declares another package's act", typ)
		}
	}
}

func TestInterfaces(t *testing.T) {
	type mixed interface {
		actor
		io.Closer
		reflect.Type
	}
	for name, want := range map[Name]Answer{
		{"act", reflect.TypeFor[actor]().PkgPath()}: Yes,
		{"Close", ""}:         Yes,
		{"common", "reflect"}: Yes,
		{"act", "reflect"}:    No,
		{"Read", ""}:          No,
	} {
		if got, _ := Declares(reflect.TypeFor[mixed](), name); got != want {
			t.Errorf("%v: got %v, want %v", name, got, want)
		}
	}
}
