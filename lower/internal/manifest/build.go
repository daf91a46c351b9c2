package manifest

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/catalog"
	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/typed"
	"github.com/corogen/corogen/runtime/abi/resume"
)

// A Source is one package as it was compiled. A package may come several times, once for each build.
type Source struct {
	*typed.Package
	Catalog *catalog.Package // nil unless it has //coro:state
}

type builder struct {
	*Manifest
	fset *token.FileSet
	// command is the path of the package that is called "main". Any other command goes by its path.
	command string
	roots   map[string]bool // the first elements of the packages' paths
	frames  []*resume.Frame

	declaredTypes []*types.TypeName
}

// Build describes sources. If they have several commands, the one that earlier calls "main" is
// called so again. earlier may be nil.
func Build(sources []Source, earlier *Manifest) *Manifest {
	b := &builder{roots: map[string]bool{}, Manifest: &Manifest{
		Format: Format, Version: Version, Packages: []Package{}, Tasks: []*Task{}, Types: map[string]*Type{}, Functions: []string{}, Errors: []string{},
		byFrame: map[*resume.Frame]*Task{}, renamed: map[string]string{}, declared: map[string]bool{}, interfaces: map[string]*types.Interface{},
	}}
	b.namePackages(sources, earlier)
	uses := newUses(b)
	for _, source := range sources {
		b.fset = source.Fset
		uses.add(source)
		if source.Catalog != nil {
			b.addListings(source)
		}
	}
	for _, source := range sources {
		if source.Catalog != nil {
			b.addTasks(source, uses)
		}
	}
	b.markBoxedTypes()
	b.program = resume.NewProgram(b.frames)
	slices.SortStableFunc(b.Tasks, func(x, y *Task) int { return cmp.Or(cmp.Compare(x.Package, y.Package), cmp.Compare(x.Name, y.Name)) })
	b.Functions, b.Errors = sorted(b.Functions), sorted(b.Errors)
	return b.Manifest
}

func sorted(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

func (b *builder) namePackages(sources []Source, earlier *Manifest) {
	var commands []string
	for _, source := range sources {
		if source.Catalog != nil && source.Catalog.Name == "main" {
			commands = append(commands, source.Types.Path())
		}
	}
	for _, path := range sorted(slices.Clone(commands)) {
		isOnly := !slices.ContainsFunc(commands, func(other string) bool { return other != path })
		if earlier == nil && isOnly || earlier != nil && (slices.Contains(earlier.Packages, Package{"main", path}) ||
			isOnly && !slices.Contains(earlier.Packages, Package{path, path})) {
			b.command = path
		}
	}
	for _, source := range sources {
		if source.Catalog != nil {
			root, _, _ := strings.Cut(source.Types.Path(), "/")
			b.Packages, b.roots[root] = append(b.Packages, Package{b.packageName(source.Types), source.Types.Path()}), true
		}
	}
	slices.SortFunc(b.Packages, func(x, y Package) int { return cmp.Compare(x.Name, y.Name) })
	b.Packages = slices.Compact(b.Packages)
}

func (b *builder) packageName(pkg *types.Package) string {
	if pkg.Path() == b.command {
		return "main"
	}
	return pkg.Path()
}

func (b *builder) fullName(obj types.Object) string {
	return b.packageName(obj.Pkg()) + "." + check.DeclaredName(obj)
}

// requalify returns a full name from the catalog of pkg as the manifest has it.
func (b *builder) requalify(name string, pkg *types.Package) string {
	for _, prefix := range []string{"", "(", "(*"} {
		if rest, ok := strings.CutPrefix(name, prefix+"main."); ok {
			return prefix + b.packageName(pkg) + "." + rest
		}
	}
	return name
}

func (b *builder) addListings(source Source) {
	for _, file := range source.Files {
		listing := source.Catalog.Listings[file]
		if listing == nil || file.IsTest() {
			continue
		}
		for _, t := range listing.Types {
			b.addType(t.Object.Type(), true)
			b.declaredTypes = append(b.declaredTypes, t.Object)
			for _, old := range t.Was {
				b.renamed[b.packageName(source.Types)+"."+old] = b.fullName(t.Object)
			}
		}
		for _, fn := range listing.Funcs {
			for _, name := range append([]string{fn.Name}, fn.Was...) {
				b.declared[b.requalify(name, source.Types)] = true
			}
		}
		for _, name := range listing.Values {
			b.Functions = append(b.Functions, b.requalify(name, source.Types))
		}
		for _, e := range listing.Errors {
			b.Errors = append(b.Errors, b.requalify(e.Name, source.Types))
		}
	}
}

func (b *builder) addTasks(source Source, uses *uses) {
	for _, s := range source.Catalog.Structs {
		if s.Source.File.IsTest() {
			continue
		}
		f := s.Frame
		f.Package, f.States, f.Defers = b.packageName(source.Types), slices.Clone(f.States), slices.Clone(f.Defers)
		for _, places := range [][]resume.Place{f.States, f.Defers} {
			for i := range places {
				places[i].Callee = b.requalify(places[i].Callee, source.Types)
			}
		}
		t := &Task{Package: f.Package, Name: f.Task, Literal: f.Literal, Places: []Place{}, positions: s.Positions}
		for _, typ := range s.Types {
			t.variableTypes = append(t.variableTypes, b.addType(typ, true))
		}
		if s.Signature != nil {
			t.Signature = b.addType(s.Signature, true)
		}
		mayBeUnstarted := uses.describe(t, s)
		if s.Source.Func != nil && t.Literal == "" {
			for result := range s.Source.Func.Signature().Results().Variables() {
				t.Results = append(t.Results, types.TypeString(types.Unalias(result.Type()), b.packageName))
			}
		}
		for i := range f.States {
			if f.States[i].Kind != resume.Start || mayBeUnstarted {
				place := t.place(&f, &f.States[i])
				place.Position, place.Listed = diag.Brief(s.Positions[i]), f.DeferList != "" && i > 0
				t.Places = append(t.Places, place)
			}
		}
		if s.Cleans {
			exit := t.place(&f, f.PlaceAt(len(f.States)))
			exit.Position, exit.Listed = diag.Brief(s.Positions[0]), f.DeferList != ""
			t.Places = append(t.Places, exit)
		}
		b.Tasks, b.frames, b.byFrame[&f] = append(b.Tasks, t), append(b.frames, &f), t
	}
}

func (t *Task) place(f *resume.Frame, p *resume.Place) Place {
	place := Place{Kind: p.Kind, Text: p.Text, ID: p.Prints.ID(), Label: p.Label, Callee: p.Callee, Prints: p.Prints, Waits: p.Kind == resume.Defer && p.Frame != ""}
	for _, i := range p.Live {
		v := &f.Variables[i]
		place.Variables = append(place.Variables, Variable{v.Name, t.variableTypes[i], v.Shared, v.First})
	}
	for _, i := range p.Pending {
		place.Defers = append(place.Defers, t.place(f, &f.Defers[i]))
	}
	return place
}
