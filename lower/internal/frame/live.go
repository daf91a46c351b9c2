package frame

import "github.com/corogen/corogen/lower/internal/ir"

// Kept returns the variables whose fields matter in s, by ID. It leaves out those that are Pinned.
func (l *Layout) Kept(s *State) (vars []*ir.Var) {
	for _, id := range s.kept.AppendTo(nil) {
		vars = append(vars, l.Vars[id])
	}
	return vars
}

// IsLive reports whether the code after s, or its callee, may read v. A kept variable that is
// not live is held for a deferred call or for saves.
func (s *State) IsLive(v *ir.Var) bool { return s.live.Has(v.ID) }
