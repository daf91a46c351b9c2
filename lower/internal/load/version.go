package load

import (
	"fmt"
	"go/build"
	"go/version"
	"slices"

	"github.com/corogen/corogen/lower/internal/diag"
)

// ownGo is the language version that the parser and type checker in this binary know, such as "go1.26".
var ownGo = slices.MaxFunc(build.Default.ReleaseTags, version.Compare)

// noteVersion records the language version of a package that is read from source.
func (u *unit) noteVersion() {
	versions := []string{u.graph.newestGo}
	if m := u.meta.Module; m != nil {
		versions = append(versions, version.Lang("go"+m.GoVersion))
	}
	for _, f := range u.files {
		versions = append(versions, f.syntax.GoVersion)
	}
	u.graph.newestGo = slices.MaxFunc(versions, version.Compare)
}

// blameOwnVersion explains syntax and type errors that may only be this binary's ignorance.
func (l *loader) blameOwnVersion() {
	fromGo := func(d diag.Diagnostic) bool { return d.Severity == diag.Error && d.Fix == "" }
	if version.Compare(l.newestGo, ownGo) > 0 && slices.ContainsFunc(l.program.Diagnostics, fromGo) {
		l.report(diag.Diagnostic{
			Cause: fmt.Sprintf("this corogen was built with %s, an older Go than the %s of the code, so it may find errors where there are none", ownGo, l.newestGo),
			Fix:   fmt.Sprintf("run it as go tool corogen, or install it again with %s", l.newestGo),
		})
	}
}
