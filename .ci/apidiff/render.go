package main

import (
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A renderer writes one package's export.
type renderer struct {
	pkg     *types.Package
	body    strings.Builder
	imports map[string]bool
	names   map[*types.TypeName]string // what the export calls each type that it declares
	pending []*types.Named             // types that have a name there and no declaration yet
}

// render returns pkg's API as Go source that imports no internal package.
func render(pkg *types.Package) ([]byte, error) {
	r := &renderer{pkg: pkg, imports: map[string]bool{}, names: map[*types.TypeName]string{}}
	var others []types.Object
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		if named := r.declaredBy(object); named != nil {
			r.adopt(named, name)
		} else {
			others = append(others, object)
		}
	}
	for _, object := range others {
		r.object(object)
	}
	for i := 0; i < len(r.pending); i++ { // a declaration may add to the list
		r.declare(r.pending[i])
	}
	header := "package " + pkg.Name() + "\n\n"
	for _, path := range slices.Sorted(maps.Keys(r.imports)) {
		header += fmt.Sprintf("import %q\n", path)
	}
	return format.Source([]byte(header + r.body.String()))
}

func isInternal(pkg *types.Package) bool {
	return pkg != nil && slices.Contains(strings.Split(pkg.Path(), "/"), "internal")
}

// declaredBy returns the type that object defines, or the internal type that it is the first alias of.
func (r *renderer) declaredBy(object types.Object) *types.Named {
	name, isType := object.(*types.TypeName)
	named, isNamed := types.Unalias(object.Type()).(*types.Named)
	if !isType || !isNamed {
		return nil
	}
	if alias, ok := name.Type().(*types.Alias); ok {
		isInstance := alias.TypeParams().Len() != named.TypeParams().Len()
		if isInstance || !isInternal(named.Obj().Pkg()) || r.names[named.Obj()] != "" {
			return nil
		}
	}
	return named.Origin()
}

func (r *renderer) adopt(named *types.Named, name string) {
	r.names[named.Obj()] = name
	r.pending = append(r.pending, named)
}

func (r *renderer) printf(format string, args ...any) { fmt.Fprintf(&r.body, format+"\n", args...) }

func (r *renderer) object(object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		typ := r.spell(object.Type())
		if strings.HasPrefix(typ, "untyped ") {
			typ = ""
		}
		r.printf("const %s %s = %s", object.Name(), typ, object.Val().ExactString())
	case *types.Var:
		r.printf("var %s %s", object.Name(), r.spell(object.Type()))
	case *types.Func:
		r.printf("func %s%s", object.Name(), r.signature(object))
	case *types.TypeName:
		alias := object.Type().(*types.Alias)
		r.printf("type %s%s = %s", object.Name(), r.typeParams(alias.TypeParams()), r.spell(alias.Rhs()))
	}
}

// declare writes a type with its exported fields and methods.
func (r *renderer) declare(named *types.Named) {
	name := r.names[named.Obj()]
	values, pointers := types.NewMethodSet(named), types.NewMethodSet(types.NewPointer(named))
	r.printf("\ntype %s%s %s\n", name, r.typeParams(named.TypeParams()), r.underlying(named, pointers.Len() > values.Len()))
	if types.IsInterface(named) {
		return
	}
	for selection := range pointers.Methods() {
		method := selection.Obj().(*types.Func)
		if !method.Exported() {
			continue
		}
		receiver := name
		if values.Lookup(nil, method.Name()) == nil {
			receiver = "*" + name
		}
		params := method.Signature().RecvTypeParams()
		if len(selection.Index()) > 1 { // promoted, so it is written in terms of named's parameters
			params = named.TypeParams()
		}
		if params.Len() > 0 {
			var names []string
			for param := range params.TypeParams() {
				names = append(names, param.Obj().Name())
			}
			receiver += "[" + strings.Join(names, ", ") + "]"
		}
		r.printf("func (%s) %s%s", receiver, method.Name(), r.signature(method))
	}
}

func (r *renderer) underlying(named *types.Named, hasPointerMethods bool) string {
	var members []string
	switch t := named.Underlying().(type) {
	case *types.Struct:
		members = r.fields(t)
		// An opaque type with pointer methods is used through pointers, and does not promise ==.
		if !types.Comparable(t) || len(members) == 0 && hasPointerMethods {
			members = append(members, "_ [0]func()")
		}
		return "struct {\n" + strings.Join(members, "\n") + "\n}"
	case *types.Interface:
		if !t.IsMethodSet() && isInternal(named.Obj().Pkg()) {
			return "any" // its terms name hidden fields; the corpus shows that released code satisfies it
		}
		if !t.IsMethodSet() {
			break
		}
		for method := range t.Methods() {
			if method.Exported() {
				members = append(members, method.Name()+r.signature(method))
			} else {
				members = append(members, method.Name()+"()")
			}
		}
		return "interface {\n" + strings.Join(members, "\n") + "\n}"
	}
	return r.spell(named.Underlying())
}

// fields lists the fields of t that another package can select.
func (r *renderer) fields(t *types.Struct) (fields []string) {
	for field := range t.Fields() {
		inner, isStruct := field.Type().Underlying().(*types.Struct)
		switch {
		case field.Exported() && field.Embedded():
			fields = append(fields, r.spell(field.Type()))
		case field.Exported():
			fields = append(fields, field.Name()+" "+r.spell(field.Type()))
		case field.Embedded() && isStruct:
			fields = append(fields, r.fields(inner)...)
		}
	}
	return fields
}

func (r *renderer) signature(f *types.Func) string {
	return strings.TrimPrefix(r.spell(f.Type()), "func")
}

func (r *renderer) typeParams(list *types.TypeParamList) string {
	var params []string
	for param := range list.TypeParams() {
		params = append(params, param.Obj().Name()+" "+r.spell(param.Constraint()))
	}
	if params == nil {
		return ""
	}
	return "[" + strings.Join(params, ", ") + "]"
}

var qualifiedName = regexp.MustCompile(`<([^<>\s]+)>\.(\w+)`)

// spell writes t with the export's names for types. TypeString can only choose a
// qualifier, so each name is first marked with its package and then replaced.
func (r *renderer) spell(t types.Type) string {
	packages := map[string]*types.Package{}
	marked := types.TypeString(t, func(pkg *types.Package) string {
		packages[pkg.Path()] = pkg
		return "<" + pkg.Path() + ">"
	})
	return qualifiedName.ReplaceAllStringFunc(marked, func(text string) string {
		match := qualifiedName.FindStringSubmatch(text)
		return r.nameOf(packages[match[1]].Scope().Lookup(match[2]).(*types.TypeName))
	})
}

func (r *renderer) nameOf(object *types.TypeName) string {
	switch {
	case object.Pkg() == r.pkg && object.Exported():
		return object.Name()
	case object.Pkg() != r.pkg && !isInternal(object.Pkg()):
		r.imports[object.Pkg().Path()] = true
		return object.Pkg().Name() + "." + object.Name()
	}
	named, ok := types.Unalias(object.Type()).(*types.Named)
	if alias, isAlias := object.Type().(*types.Alias); !ok || isAlias && alias.TypeParams().Len() == 0 {
		return r.spell(types.Unalias(object.Type()))
	}
	if r.names[named.Obj()] == "" {
		r.adopt(named.Origin(), object.Pkg().Name()+"_"+object.Name())
	}
	return r.names[named.Obj()]
}
