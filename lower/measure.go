package lower

import (
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/load"
	"github.com/corogen/corogen/lower/internal/report"
)

// remeasure gives each frame the sizes that it has in the first of the packages to
// include it, which is the build that was asked for. The one that laid it out may be
// another. generated holds the types of each package with its output.
func remeasure(frames []report.Frame, packages []*load.Package, generated []*types.Package) {
	first := make(map[string]int)
	for i, p := range slices.Backward(packages) {
		for _, file := range p.Files {
			if first[file.Path] = i; file.Output != "" {
				delete(first, file.Path)
			}
		}
	}
	for i := range frames {
		frame := &frames[i]
		at, ok := first[frame.Pos.Filename]
		if !ok || generated[at] == nil {
			continue
		}
		// A generic frame is not found, since its name has type parameters.
		if name := generated[at].Scope().Lookup(frame.Type); name != nil {
			measure(frame, name.Type().Underlying().(*types.Struct), packages[at].Sizes)
		}
	}
}

func measure(frame *report.Frame, layout *types.Struct, sizes types.Sizes) {
	frame.Size = sizes.Sizeof(layout)
	frame.Padding = frame.Size
	for i, offset := range sizes.Offsetsof(slices.Collect(layout.Fields())) {
		field := &frame.Fields[i]
		field.Offset, field.Size = offset, sizes.Sizeof(layout.Field(i).Type())
		frame.Padding -= field.Size
	}
}
