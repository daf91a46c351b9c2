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
	stops, statesOf := l.stops(), make([][]int, len(l.Vars))
	for _, s := range l.States {
		for _, id := range s.kept.AppendTo(nil) {
			statesOf[id] = stops.adding(statesOf[id], s)
		}
	}
	for _, stop := range stops.all {
		next := func() ([]int, bool) { return stops.next(stop) }
		frame.States = append(frame.States, report.State{Waits: stop.text, Pos: r.Fset.Position(stop.pos), Next: next})
	}
	offsets := r.Sizes.Offsetsof(slices.Collect(layout.Fields()))
	for i, f := range l.Fields {
		field := r.field(l, f, stops, statesOf)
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

func (r Reporter) field(l *Layout, f *Field, stops *stops, statesOf [][]int) report.Field {
	field := report.Field{Name: f.Name, Slot: f.Name, Kind: f.Kind}
	if f.Child != nil {
		field.Type = r.frameType(f.Child, f.TypeArgs)
		holder := report.Holder{Name: f.Child.Name, Pos: r.Fset.Position(f.Child.Pos)}
		for _, s := range l.States {
			if s.Child == f {
				holder.States = stops.adding(holder.States, s)
			}
		}
		holder.Why = "embedded for " + stops.all[holder.States[0]].text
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
		holder := report.Holder{Name: v.Name, Pos: r.Fset.Position(v.Pos), Why: l.why(v, stops, statesOf[v.ID]), States: statesOf[v.ID]}
		if v.Part != "" {
			holder.Why = v.Part + ", " + holder.Why
		}
		field.Holders = append(field.Holders, holder)
	}
	return field
}

func (l *Layout) why(v *ir.Var, stops *stops, states []int) string {
	switch i := slices.IndexFunc(states, func(n int) bool { return n > 0 }); {
	case v == l.DeferList:
		return "the deferred calls"
	case v == l.Interrupted:
		return "whether Unless has interrupted its task"
	case v == l.FirstValuesLost:
		return "whether a loaded save lacked the first arguments"
	case v.Pinned && v.Role != ir.Deferred:
		return "the result of the task under Unless"
	case v.Pinned && v.Type != types.Typ[types.Bool]:
		return "a deferred call that may wait"
	case v.Pinned:
		return "whether a deferred call is pending"
	case slices.Contains(l.Results, v):
		return "the result"
	case i >= 0:
		return "live across " + stops.all[states[i]].text
	case len(states) > 0:
		return "a parameter, kept until the first resume"
	}
	return "needed by a deferred call"
}
