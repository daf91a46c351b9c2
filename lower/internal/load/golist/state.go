package golist

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/task"
)

// importRuntime makes a package that has //coro:state depend on the runtime, whose types its output
// needs, although it may have no task. It reports whether the packages must be listed again.
func (l *Lister) importRuntime(roots []*packages.Package) (changed bool) {
	for _, meta := range roots {
		if !IsEditable(meta) || meta.Imports[task.CoroPath] != nil {
			continue
		}
		i := slices.IndexFunc(meta.GoFiles, func(path string) bool { return l.Sources.Get(path).OptsIn() })
		if i < 0 {
			continue
		}
		output := l.Sources.Get(l.Sources.Get(meta.GoFiles[i]).OutputPath())
		if output.Generated && l.standIns[output.Path] == nil {
			l.standIns[output.Path], changed = fmt.Appendf(nil, "package %s\n\nimport _ %q\n", meta.Name, task.CoroPath), true
		}
	}
	maps.Copy(l.overlay, l.standIns) // also over an output that has been hidden
	return changed
}
