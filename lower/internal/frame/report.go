package frame

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/report"
)

// A Reporter describes layouts.
type Reporter struct {
	Fset  *token.FileSet
	Sizes types.Sizes
	// TypeName returns the name of a frame's struct.
	TypeName func(*ir.Func) string
}

func (l *Layout) typeString(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == l.Task.Func.Pkg() {
			return ""
		}
		return pkg.Name()
	})
}

func (r Reporter) frameType(l *Layout, args []types.Type) string {
	if len(args) == 0 {
		return r.TypeName(l.Func)
	}
	var list []string
	for _, arg := range args {
		list = append(list, l.typeString(arg))
	}
	return r.TypeName(l.Func) + "[" + strings.Join(list, ", ") + "]"
}

// Describe reports l's size, fields, states and cells.
func (r Reporter) Describe(l *Layout) report.Frame {
	layout := l.concrete(nil)
	frame := report.Frame{
		Package: l.Task.Func.Pkg().Path(),
		Task:    l.Name,
		Type:    r.frameType(l, l.Task.OwnTypeArgs()),
		Pos:     r.Fset.Position(l.Pos),
		Size:    r.Sizes.Sizeof(layout),
		Plain:   l.Task.Plain != nil,
	}
	frame.Padding = frame.Size
	statesOf := make([][]int, len(l.Vars))
	for _, s := range l.States {
		for _, id := range s.kept.AppendTo(nil) {
			statesOf[id] = append(statesOf[id], s.Number)
		}
		frame.States = append(frame.States, r.state(l, s))
	}
	offsets := r.Sizes.Offsetsof(slices.Collect(layout.Fields()))
	for i, f := range l.Fields {
		field := r.field(l, f, statesOf)
		field.Offset, field.Size = offsets[i], r.Sizes.Sizeof(layout.Field(i).Type())
		frame.Fields, frame.Padding = append(frame.Fields, field), frame.Padding-field.Size
		frame.DependsOn = append(frame.DependsOn, f.dependsOn()...)
	}
	slices.Sort(frame.DependsOn)
	frame.DependsOn = slices.Compact(frame.DependsOn)
	for _, v := range l.Vars {
		if why := l.Homes[v.ID].Cell; why != "" && !v.Indirect {
			frame.Cells = append(frame.Cells, report.Cell{Name: v.Name, Type: l.typeString(v.Type), Pos: r.Fset.Position(v.Pos), Why: why})
		}
	}
	return frame
}

func (r Reporter) field(l *Layout, f *Field, statesOf [][]int) report.Field {
	field := report.Field{Name: f.Name, Slot: f.Name, Kind: f.Kind}
	if f.Child != nil {
		field.Type = r.frameType(f.Child, f.TypeArgs)
		holder := report.Holder{Name: f.Child.Name, Pos: r.Fset.Position(f.Child.Pos)}
		for _, s := range l.States {
			if s.Child == f {
				holder.States = append(holder.States, s.Number)
			}
		}
		holder.Why = "embedded for " + l.States[holder.States[0]].Suspend.Text
		field.Holders = []report.Holder{holder}
		return field
	}
	field.Type = l.typeString(f.Type)
	if f.Holders == nil {
		return field
	}
	first := f.namesake()
	if first.Role == ir.Declared {
		field.Name = first.Name
	}
	others := slices.DeleteFunc(slices.Clone(f.Holders), func(v *ir.Var) bool { return v == first })
	for _, v := range append([]*ir.Var{first}, others...) {
		field.Holders = append(field.Holders, report.Holder{Name: v.Name, Pos: r.Fset.Position(v.Pos), Why: l.why(v, statesOf[v.ID]), States: statesOf[v.ID]})
	}
	return field
}

func (l *Layout) why(v *ir.Var, states []int) string {
	switch i := slices.IndexFunc(states, func(n int) bool { return n > 0 }); {
	case v == l.DeferList:
		return "the deferred calls"
	case v.Pinned:
		return "whether a deferred call is pending"
	case slices.Contains(l.Results, v):
		return "the result"
	case i >= 0:
		return "live across " + l.States[states[i]].Suspend.Text
	case len(states) > 0:
		return "a parameter, kept until the first resume"
	}
	return "needed by a deferred call"
}

func (r Reporter) state(l *Layout, s *State) (state report.State) {
	if state.Pos = r.Fset.Position(l.Pos); s.Suspend != nil {
		state.Waits, state.Pos = s.Suspend.Text, r.Fset.Position(s.Suspend.Pos)
	}
	state.Next = func() ([]int, bool) { return l.next(s) }
	return state
}

// next finds where the frame may stop, once it is resumed in s.
func (l *Layout) next(s *State) (states []int, mayEnd bool) {
	var seen set
	for work := []*ir.Block{s.Block}; len(work) > 0; {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; !seen.Insert(b.Index) {
			continue
		}
		next := b.Successors()
		switch end := b.End.(type) {
		case *ir.Suspend:
			states, next = append(states, l.stateOf[end].Number), next[:len(next)-1]
		case *ir.Return:
			mayEnd = true
		}
		work = append(work, next...)
	}
	slices.Sort(states)
	return states, mayEnd
}
