package analyzer

import (
	"fmt"
	"go/ast"
	"go/constant"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typed"
)

// reportStale compares the fingerprints in each output with those of the source.
func (in *input) reportStale() {
	current := map[typed.Stamp]bool{}
	for _, file := range in.Files {
		for _, declaration := range file.Fingerprints() {
			current[typed.Stamp{File: filepath.Base(file.Path), Sum: declaration.Sum}] = true
		}
	}
	orphans := maps.Clone(in.outputs)
	for _, file := range in.Files {
		output, name := orphans[file.Output], filepath.Base(file.Output)
		delete(orphans, file.Output)
		stamps := in.stampsIn(output)
		changed := slices.IndexFunc(file.Tasks, func(t *task.Task) bool { return !stamps[in.Stamps(t.Decl)[0]] })
		switch {
		case file.Output == "":
		case output == nil && changed >= 0:
			in.stale(file.Tasks[changed].Decl.Name, name+" is missing")
		case output == nil:
			in.stale(file.Syntax.Name, name+" is missing")
		case changed >= 0 && len(stamps) == 0:
			in.stale(file.Syntax.Name, name+" is stale: an older corogen wrote it")
		case changed >= 0:
			in.stale(file.Tasks[changed].Decl.Name, fmt.Sprintf("%s is stale: %s has changed since it was generated", name, file.Tasks[changed].Name))
		case slices.ContainsFunc(slices.Collect(maps.Keys(stamps)), func(s typed.Stamp) bool { return !current[s] }):
			in.stale(file.Syntax.Name, name+" is stale: code that it was generated from has changed or gone")
		}
	}
	for _, path := range slices.Sorted(maps.Keys(orphans)) {
		in.stale(orphans[path].Name, filepath.Base(path)+" is orphaned: its source has no tasks")
	}
}

// stampsIn returns the arguments of the calls of abi.Stamp in output, which may be nil.
func (in *input) stampsIn(output *ast.File) map[typed.Stamp]bool {
	stamps := map[typed.Stamp]bool{}
	if output == nil {
		return stamps
	}
	for n := range ast.Preorder(output) {
		call, ok := n.(*ast.CallExpr)
		if !ok || len(call.Args) != 3 {
			continue
		}
		fn, name, sum := typeutil.StaticCallee(in.Info, call), in.Info.Types[call.Args[1]].Value, in.Info.Types[call.Args[2]].Value
		if fn != nil && fn.FullName() == task.ABIPath+".Stamp" && name != nil && sum != nil {
			value, _ := constant.Uint64Val(sum)
			stamps[typed.Stamp{File: constant.StringVal(name), Sum: uint32(value)}] = true
		}
	}
	return stamps
}

func (in *input) stale(at ast.Node, cause string) {
	in.pass.Report(analysis.Diagnostic{Pos: at.Pos(), End: at.End(), Category: "stale", Message: cause + "\n\tfix: run go generate, or go tool corogen"})
}
