package emit

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/names"
	"github.com/corogen/corogen/lower/internal/typing"
)

// endOfSource, after the last code that comes from the source, ties lines to the output again.
var endOfSource = ir.Code{ir.Text("\n"), ir.Line(token.NoPos)}

// A naming holds the names of what one top-level declaration declares inside itself.
// Each keeps the source's name unless that would hide something.
type naming struct {
	vars    map[*ir.Var]string
	objects map[token.Pos]string // the clauses of a type switch have a variable each, all at one position
}

// print writes a top-level declaration.
func (f *File) print(code ir.Code) {
	code = f.expand(code)
	n := f.name(code)
	for _, piece := range code {
		switch p := piece.(type) {
		case ir.Text:
			f.text.WriteString(string(p))
		case ir.Generated:
			f.text.WriteString(string(p))
		case ir.Ref:
			f.text.WriteString(n.vars[p.Var])
		case ir.Name:
			switch obj := p.Object; {
			case typing.IsLocal(obj):
				f.text.WriteString(n.objects[obj.Pos()])
			case obj.Pkg() != nil && obj.Pkg() != f.Types:
				f.text.WriteString(f.importName(obj.Pkg()) + "." + obj.Name())
			default:
				f.text.WriteString(obj.Name())
			}
		case ir.Line:
			line := 0
			if token.Pos(p).IsValid() {
				line = f.printer.Line(token.Pos(p))
			}
			f.text.WriteString("//" + f.printer.Marker + strconv.Itoa(line) + "\n")
		default:
			panic(fmt.Sprintf("cannot print a %T", piece))
		}
	}
}

func (f *File) name(code ir.Code) naming {
	n := naming{map[*ir.Var]string{}, map[token.Pos]string{}}
	// needed are the names that generated code may mention in any scope.
	needed, inSource := map[string]bool{}, map[string]bool{}
	var vars []*ir.Var
	var objects []types.Object
	leaving := map[*ir.Var]bool{}
	for _, piece := range code {
		switch p := piece.(type) {
		case ir.Generated:
			needed[string(p)] = true
		case ir.Ref:
			if _, seen := n.vars[p.Var]; !seen {
				n.vars[p.Var], vars = "", append(vars, p.Var)
				inSource[p.Var.Name] = inSource[p.Var.Name] || p.Var.Role == ir.Declared
			}
			leaving[p.Var] = leaving[p.Var] || p.Access&ir.Leaving != 0
		case ir.Name:
			switch obj := p.Object; {
			case typing.IsLocal(obj):
				if _, seen := n.objects[obj.Pos()]; !seen {
					n.objects[obj.Pos()], objects, inSource[obj.Name()] = "", append(objects, obj), true
				}
			case obj.Pkg() != nil && obj.Pkg() != f.Types:
				needed[f.importName(obj.Pkg())] = true
			default:
				needed[obj.Name()] = true
			}
		}
	}

	scope := names.NewScope()
	scope.Avoid = func(name string) bool { return inSource[name] }
	for _, obj := range objects {
		if _, isType := obj.(*types.TypeName); isType && !f.isTypeParam(obj) {
			n.objects[obj.Pos()], needed[obj.Name()] = obj.Name(), true // %T shows it
		}
	}
	for name := range needed {
		scope.Take(name)
	}
	keep := func(name string) string {
		if scope.Take(name) {
			return name
		}
		return scope.Claim(name)
	}
	for _, obj := range objects {
		if f.isTypeParam(obj) && obj.Name() == "_" {
			n.objects[obj.Pos()] = scope.Claim("T")
		} else if f.isTypeParam(obj) || n.objects[obj.Pos()] == "" && f.hoistedIn(obj) >= 0 {
			n.objects[obj.Pos()] = keep(obj.Name())
		}
		if f.isTypeParam(obj) {
			needed[n.objects[obj.Pos()]] = true
		}
	}
	for _, v := range vars {
		if v.Role != ir.Declared {
			n.vars[v] = scope.Claim(v.Name)
			continue
		}
		// The source's scopes keep it apart from the variables of verbatim code, unless
		// generated code mentions it in places where the source does not.
		if n.vars[v] = keep(v.Name); v.Native || leaving[v] {
			needed[n.vars[v]] = true
		}
	}
	renamed := map[string]string{}
	for _, obj := range objects {
		if name := obj.Name(); n.objects[obj.Pos()] == "" {
			if needed[name] && renamed[name] == "" {
				renamed[name] = scope.Claim(name)
			}
			if n.objects[obj.Pos()] = name; needed[name] {
				n.objects[obj.Pos()] = renamed[name]
			}
		}
	}
	return n
}

func (f *File) isTypeParam(obj types.Object) bool {
	param, ok := obj.Type().(*types.TypeParam)
	return ok && param.Obj() == obj && slices.Contains(f.task.TypeParams, param)
}
