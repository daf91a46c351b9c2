package fuzz

import (
	"fmt"
	"strings"

	"github.com/corogen/corogen/lower/internal/scratch"
)

// twinTag selects the second of each pair of twin files.
const twinTag = "twin"

// A twin is one way in which a name can differ between two builds. Each ordered pair of
// its variants is declared under a name of its own, both in the programs' package and in
// lib, so that every variant is at times the one that corogen's own build sees.
// In all of the texts NAME stands for that name.
type twin struct {
	name     string
	shared   string   // declarations in the file that both builds include
	variants []string // declarations in the files that only one does
	// Uses must compile whichever variant is declared.
	exprs      map[typ][]string
	statements []string
}

// twinFiles returns the files that declare every twin.
func twinFiles() scratch.Tree {
	var shared, first, second strings.Builder
	for _, t := range twins {
		for i := range t.variants {
			for j := range t.variants {
				if i != j {
					named := strings.NewReplacer("NAME", t.nameOf(i, j))
					fmt.Fprintf(&shared, "\n%s\n", named.Replace(t.shared))
					fmt.Fprintf(&first, "\n%s\n", named.Replace(t.variants[i]))
					fmt.Fprintf(&second, "\n%s\n", named.Replace(t.variants[j]))
				}
			}
		}
	}
	files := scratch.Tree{}
	for dir, pkg := range map[string]string{"": "main", "lib/": "lib"} {
		header := "package " + pkg + "\n\nimport \"github.com/corogen/corogen/runtime/coro\"\n"
		files[dir+"twins.go"] = header + shared.String()
		files[dir+"twins_first.go"] = "//go:build !" + twinTag + "\n\n" + header + first.String()
		files[dir+"twins_second.go"] = "//go:build " + twinTag + "\n\n" + header + second.String()
	}
	return files
}

func (t *twin) nameOf(first, second int) string { return fmt.Sprint(t.name, first, "or", second) }

// useTwin fills one of the templates for some pair of t's variants.
func (g *generator) useTwin(t *twin, templates []string) string {
	first := g.intn(len(t.variants))
	second := (first + 1 + g.intn(len(t.variants)-1)) % len(t.variants)
	name := pick(g, []string{"", "lib."}) + t.nameOf(first, second)
	return g.fill(strings.ReplaceAll(pick(g, g.usable(templates)), "NAME", name))
}

// someTwin is a production that uses a twin, in one of the templates that uses gives for it.
func (g *generator) someTwin(weight int, uses func(*twin) []string) production {
	var fitting []*twin
	for _, t := range twins {
		if g.twins && len(g.usable(uses(t))) > 0 {
			fitting = append(fitting, t)
		}
	}
	return production{when(len(fitting) > 0, weight), func() string {
		t := pick(g, fitting)
		return g.useTwin(t, uses(t))
	}}
}
