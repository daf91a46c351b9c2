package catalog

// A rename changes the text of every task that mentions the old name. So each fingerprint is taken
// twice: of the source as it is, and as it would be with the earlier names.

import (
	"cmp"
	"go/ast"
	"go/types"
	"reflect"
	"strings"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/lower/internal/typing"
)

func (d *describer) findFormerNames() {
	d.former = map[types.Object]string{}
	for obj, was := range d.State.Was {
		old := was[0][strings.LastIndex(was[0], ".")+1:]
		d.former[obj] = old
		if fn, ok := obj.(*types.Func); ok && d.IsTask(fn) {
			if constructor := task.Constructor(fn); constructor != nil {
				d.former[constructor] = old + strings.TrimPrefix(constructor.Name(), fn.Name())
			}
		}
	}
	for _, file := range d.Files {
		for n := range ast.Preorder(file.Syntax) {
			if syntax, ok := n.(*ast.StructType); ok {
				d.findFormerFields(syntax)
			}
		}
	}
}

func (d *describer) findFormerFields(syntax *ast.StructType) {
	fields, ok := d.Info.TypeOf(syntax).(*types.Struct)
	if !ok {
		return
	}
	for i := range fields.NumFields() {
		field := fields.Field(i)
		if was := ParseTag(fields.Tag(i)).Was; was != nil {
			d.former[field] = was[0]
		} else if field.Embedded() {
			name, _ := typing.EmbeddedName(field)
			d.former[field] = d.former[name]
		}
	}
}

// A Tag is what the coro key of a field's tag says.
type Tag struct {
	Skipped, Shared bool
	Was             []string
}

// ParseTag reads a field's tag. The runtime reports options that it does not know.
func ParseTag(text string) (tag Tag) {
	for option := range strings.SplitSeq(reflect.StructTag(text).Get("coro"), ",") {
		option = strings.TrimSpace(option)
		tag.Skipped, tag.Shared = tag.Skipped || option == "-", tag.Shared || option == "shared"
		if old, ok := strings.CutPrefix(option, "was="); ok {
			tag.Was = append(tag.Was, old)
		}
	}
	return tag
}

// presentName names obj in fingerprints. A member of another package is qualified, however the source imports it.
func (d *describer) presentName(obj types.Object) string {
	if pkg := obj.Pkg(); pkg != nil && pkg != d.Types && obj.Parent() == pkg.Scope() {
		return pkg.Name() + "." + obj.Name()
	}
	return obj.Name()
}

func (d *describer) formerName(obj types.Object) string {
	return cmp.Or(d.former[origin(obj)], d.presentName(obj))
}

func origin(obj types.Object) types.Object {
	switch obj := obj.(type) {
	case *types.Func:
		return obj.Origin()
	case *types.Var:
		return obj.Origin()
	}
	return obj
}

// fullName returns "example.com/game.Guard.Patrol".
func fullName(obj types.Object) string {
	if obj.Pkg() == nil {
		return check.DeclaredName(obj)
	}
	return PackageName(obj.Pkg()) + "." + check.DeclaredName(obj)
}

// formerFullName is fullName with the latest earlier names.
func (d *describer) formerFullName(obj types.Object) string {
	if was := d.earlierNames(obj); was != nil {
		return d.out.Name + "." + was[0]
	}
	return fullName(obj)
}

// earlierNames returns all that a type, function, method or constructor may have been called,
// without the package. If both a method and its receiver were renamed, the first has both old names.
func (d *describer) earlierNames(obj types.Object) (names []string) {
	obj = origin(obj)
	own := d.State.Was[obj]
	if fn, ok := obj.(*types.Func); ok && fn.Pkg() == d.Types {
		if made := task.MadeBy(fn); made != nil {
			for _, old := range d.State.Was[made.Origin()] {
				own = append(own, old+strings.TrimPrefix(fn.Name(), made.Name()))
			}
		}
	}
	owner := check.ReceiverName(obj)
	if owner == nil {
		return own
	}
	for _, method := range append(own[:len(own):len(own)], obj.Name()) {
		if strings.Contains(method, ".") {
			names = append(names, method)
			continue
		}
		for _, receiver := range d.State.Was[owner] {
			names = append(names, receiver+"."+method)
		}
		if method != obj.Name() {
			names = append(names, owner.Name()+"."+method)
		}
	}
	return names
}
