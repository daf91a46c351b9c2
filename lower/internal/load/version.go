package load

// corogen reads code with the parser and type checker of the Go that built it, and takes
// the standard library from the installed Go. Code for a later version than either may
// seem to have errors, and the user must then be told the real cause.

import (
	"fmt"
	"go/version"
	"path/filepath"
	"slices"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/triage"
	"github.com/corogen/corogen/lower/internal/load/typecheck"
)

// blameOwnVersion explains syntax and type errors that may only be this binary's ignorance.
func (l *loader) blameOwnVersion() {
	fromGo := func(d diag.Diagnostic) bool { return d.Severity == diag.Error && d.Fix == "" }
	if !slices.ContainsFunc(l.program.Diagnostics, fromGo) {
		return
	}
	if newest := l.newestGo(); version.Compare(newest, typecheck.OwnGo) > 0 {
		l.report(diag.Diagnostic{
			Cause: fmt.Sprintf("this corogen was built with %s, an older Go than the %s of the code, so it may find errors where there are none", typecheck.OwnGo, newest),
			Fix:   fmt.Sprintf("run it as go tool corogen, or install it again with %s", newest),
		})
	}
}

// newestGo returns the highest language version among the files that the installed Go builds and corogen has read.
func (l *loader) newestGo() string {
	versions := []string{""}
	for _, g := range l.checker.Graphs {
		for _, u := range g.Order {
			if !u.FromSource || g.Target.Exact || u.Meta.Module == nil {
				continue
			}
			versions = append(versions, version.Lang("go"+u.Meta.Module.GoVersion))
			for _, f := range u.Files {
				versions = append(versions, f.Syntax.GoVersion)
			}
		}
	}
	return slices.MaxFunc(versions, version.Compare)
}

// passOverNewerGo reports whether u has files for a later Go than the one at hand, and
// has errors that may come of that. Their outputs then stay as they are, with a warning,
// since a team may use both versions. A missing output is refused.
func (l *loader) passOverNewerGo(u *typecheck.Unit) bool {
	if !u.Graph.Target.Exact {
		return false
	}
	host, _ := l.Host() // it has chosen the target
	atHand := slices.MinFunc([]string{typecheck.OwnGo, slices.MaxFunc(host.ReleaseTags, version.Compare)}, version.Compare)
	newer := slices.DeleteFunc(slices.Clone(u.Files), func(f *typecheck.File) bool { return version.Compare(f.Syntax.GoVersion, atHand) <= 0 })
	if len(newer) == 0 || len(u.SyntaxErrors()) == 0 && len(l.Errors(u.Meta)) == 0 && !triage.Errors(u).BlocksAny() {
		return false
	}
	for _, f := range newer {
		if !f.HasDirective() {
			continue
		}
		d := diag.Errorf(l.Sources.Fset.Position(f.Syntax.Package), "%s cannot be generated or checked with %s, an older Go than the %s that its source needs",
			filepath.Base(f.OutputPath()), atHand, f.Syntax.GoVersion).WithFix("run go tool corogen with %s, as GOTOOLCHAIN can select", f.Syntax.GoVersion)
		if output := l.Sources.Get(f.OutputPath()); output.Generated && output.ReadError == nil {
			d.Severity = diag.Warning
		}
		l.report(d)
	}
	return true
}
