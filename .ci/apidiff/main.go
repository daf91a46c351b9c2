// Apidiff fails if the checkout breaks the API of a release.
//
//	go -C .ci/apidiff run . CHECKOUT EXPORTS                  compare
//	go -C .ci/apidiff run . -w CHECKOUT EXPORTS PACKAGE...    keep a new release's exports
//
// The comparison is that of golang.org/x/exp/apidiff. Its own command does not suit
// this module, whose public types are often aliases of internal ones: it compares such
// a type by name alone, so it misses a removed method and reports a type that only
// moved. Its exports are also binary, and tied to a version of Go.
//
// So an export here is Go source without bodies, in which each internal type that the
// API shows is declared in place. Both the release's export and the checkout's are
// type-checked and given to apidiff. A member that is deleted from a kept export is
// free to change, which is how abi's leaves out the methods that only the engine calls.
package main

import (
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

// suffix follows a package's directory in the name of its export, and hides it from the go command.
const suffix = ".go.txt"

func main() {
	log.SetFlags(0)
	write := flag.Bool("w", false, "write the exports of the named package directories")
	flag.Parse()
	if flag.NArg() < 2 {
		log.Fatal("usage: apidiff [-w] CHECKOUT EXPORTS [PACKAGE...]")
	}
	checkout, exports := flag.Arg(0), flag.Arg(1)
	if *write {
		if err := keep(checkout, exports, flag.Args()[2:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	breaks, err := compare(checkout, exports)
	if err != nil {
		log.Fatal(err)
	}
	if len(breaks) > 0 {
		log.Fatalf("incompatible with %s:\n%s", exports, strings.Join(breaks, "\n"))
	}
}

// keep writes the exports of the packages in dirs, which are relative to checkout.
func keep(checkout, exports string, dirs []string) error {
	_, sources, err := export(checkout, dirs)
	if err != nil {
		return err
	}
	for dir, source := range sources {
		file := filepath.Join(exports, dir+suffix)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, source, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// compare lists the incompatible changes from the kept exports to checkout.
func compare(checkout, exports string) (breaks []string, err error) {
	var dirs []string
	kept := map[string][]byte{}
	err = fs.WalkDir(os.DirFS(exports), ".", func(name string, _ fs.DirEntry, err error) error {
		if dir, ok := strings.CutSuffix(name, suffix); ok && err == nil {
			dirs = append(dirs, dir)
			kept[dir], err = os.ReadFile(filepath.Join(exports, name))
		}
		return err
	})
	if err != nil || len(dirs) == 0 {
		return nil, fmt.Errorf("no exports in %s: %v", exports, err)
	}
	module, current, err := export(checkout, dirs)
	if err != nil {
		return nil, err
	}
	std := importer.Default()
	before, after := newAPI(module, kept, std), newAPI(module, current, std)
	for _, dir := range dirs {
		was, err := before.Import(module + "/" + dir)
		if err != nil {
			return nil, fmt.Errorf("the kept export: %w", err)
		}
		is, err := after.Import(module + "/" + dir)
		if err != nil {
			return nil, fmt.Errorf("the checkout's export: %w", err)
		}
		for _, change := range apidiff.Changes(was, is).Changes {
			if !change.Compatible {
				breaks = append(breaks, dir+": "+change.Message)
			}
		}
	}
	return breaks, nil
}

// export returns the path of checkout's module, and by directory the exports of the
// packages in dirs and of the module's public packages that they import.
func export(checkout string, dirs []string) (module string, sources map[string][]byte, err error) {
	var patterns []string
	for _, dir := range dirs {
		patterns = append(patterns, "./"+dir)
	}
	const mode = packages.NeedName | packages.NeedModule | packages.NeedTypes | packages.NeedImports | packages.NeedDeps
	roots, err := packages.Load(&packages.Config{Dir: checkout, Mode: mode}, patterns...)
	if err != nil {
		return "", nil, err
	}
	sources = map[string][]byte{}
	for pkg := range packages.Postorder(roots) {
		if len(pkg.Errors) > 0 {
			return "", nil, pkg.Errors[0]
		}
		if pkg.Module == nil || !pkg.Module.Main || isInternal(pkg.Types) {
			continue
		}
		module = pkg.Module.Path
		if sources[strings.TrimPrefix(pkg.PkgPath, module+"/")], err = render(pkg.Types); err != nil {
			return "", nil, err
		}
	}
	return module, sources, nil
}

// An api type-checks one version's exports, which may import each other.
type api struct {
	module  string
	sources map[string][]byte
	std     types.Importer
	checked map[string]*types.Package
}

func newAPI(module string, sources map[string][]byte, std types.Importer) *api {
	return &api{module, sources, std, map[string]*types.Package{}}
}

func (a *api) Import(path string) (*types.Package, error) {
	dir, ours := strings.CutPrefix(path, a.module+"/")
	if !ours {
		return a.std.Import(path)
	}
	if pkg := a.checked[path]; pkg != nil {
		return pkg, nil
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, dir+suffix, string(a.sources[dir]), 0)
	if err != nil {
		return nil, err
	}
	var failures []error
	config := types.Config{Importer: a, IgnoreFuncBodies: true, Error: func(err error) {
		if !err.(types.Error).Soft { // a generic function without a body is a soft error
			failures = append(failures, err)
		}
	}}
	a.checked[path], _ = config.Check(path, fset, []*ast.File{file}, nil)
	return a.checked[path], errors.Join(failures...)
}
