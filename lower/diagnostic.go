package lower

import (
	"fmt"
	"go/token"

	"github.com/corogen/corogen/lower/internal/diag"
)

// A Diagnostic is what corogen has to say about a place in the code.
type Diagnostic struct {
	Pos      token.Position // its Filename is "" if it concerns no one file
	Severity Severity
	Cause    string
	Fix      string // empty where the cause says it all, as in a type error
}

// A Severity tells whether a Diagnostic stops generation.
type Severity uint8

const (
	// Error is a refusal: nothing is generated.
	Error = Severity(diag.Error)
	// Note marks correct code that runs on a fiber. [Config.Strict] makes it an Error.
	Note = Severity(diag.Note)
	// Warning points at a likely mistake. It never stops generation, even with [Config.Strict].
	Warning = Severity(diag.Warning)
)

// String formats d as "file:line:col: cause", with "note: " or "warning: " before the
// cause if it is one of those, and the fix on a second line.
func (d Diagnostic) String() string {
	return diag.Diagnostic{Pos: d.Pos, Severity: diag.Severity(d.Severity), Cause: d.Cause, Fix: d.Fix}.String()
}

// WithFix returns d with the formatted fix.
func (d Diagnostic) WithFix(format string, args ...any) Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

func publicDiagnostic(d diag.Diagnostic) Diagnostic {
	return Diagnostic{Pos: d.Pos, Severity: Severity(d.Severity), Cause: d.Cause, Fix: d.Fix}
}
