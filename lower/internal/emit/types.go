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

// expand spells out the types and runtime names in code, and the stand-ins for
// predeclared names that the package has redeclared.
func (f *File) expand(code ir.Code) (out ir.Code) {
	for _, piece := range code {
		switch p := piece.(type) {
		case ir.Type:
			out = append(out, f.expand(f.spell(p.Type))...)
		case ir.Runtime:
			out = append(out, ir.Name{Object: f.ABI.Scope().Lookup(string(p))})
		case ir.Name:
			if name := p.Object.Name(); p.Object.Parent() == types.Universe && f.Types.Scope().Lookup(name) != nil {
				if standIn := f.ABI.Scope().Lookup("Std" + names.Exported(name)); standIn != nil && !p.Embedded {
					p.Object = standIn
				} else {
					f.giveUp(token.NoPos, fmt.Sprintf("generated code needs the predeclared %s, which the package redeclares", name), "rename the package's "+name)
				}
			}
			out = append(out, p)
		default:
			out = append(out, piece)
		}
	}
	return out
}

func (f *File) spellable(t types.Type) bool { return f.task.View.ReachOf(t) != typing.Nowhere }

// typeOf returns the type of v's value, for code that cannot do without it.
func (f *File) typeOf(v *ir.Var) ir.Type {
	if !f.spellable(v.Type) {
		f.cannotName(v.Pos, v.Type)
	}
	return ir.Type{Type: v.Type}
}

func (f *File) cannotName(pos token.Pos, t types.Type) {
	f.giveUp(pos, fmt.Sprintf("generated code must declare a value of type %s, but cannot name that type", types.TypeString(t, (*types.Package).Name)),
		"use an interface type or an exported type there, or move that part to a function that is not a task")
}

// spell writes one level of t. It keeps aliases and named lengths, which may mean
// something else on another platform.
func (f *File) spell(t types.Type) ir.Code {
	switch t := f.task.View.Spellable(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return ir.Code{ir.Name{Object: types.Unsafe.Scope().Lookup("Pointer")}}
		}
		return ir.Code{ir.Universe(types.Default(t).(*types.Basic).Name())}
	case *types.TypeParam:
		return ir.Code{ir.Name{Object: t.Obj()}}
	case *types.Alias:
		return f.instance(t, t.Obj(), t.TypeArgs())
	case *types.Named:
		return f.instance(t, t.Obj(), t.TypeArgs())
	case *types.Pointer:
		return ir.Format("*$", ir.Type{Type: t.Elem()})
	case *types.Slice:
		return ir.Format("[]$", ir.Type{Type: t.Elem()})
	case *types.Array:
		return ir.Format("[$]$", f.length(t), ir.Type{Type: t.Elem()})
	case *types.Map:
		return ir.Format("map[$]$", ir.Type{Type: t.Key()}, ir.Type{Type: t.Elem()})
	case *types.Chan:
		template := [...]string{types.SendRecv: "chan $", types.SendOnly: "chan<- $", types.RecvOnly: "<-chan $"}[t.Dir()]
		if elem, ok := types.Unalias(t.Elem()).(*types.Chan); ok && elem.Dir() == types.RecvOnly {
			return ir.Format(template, ir.Format("($)", ir.Type{Type: t.Elem()}))
		}
		return ir.Format(template, ir.Type{Type: t.Elem()})
	case *types.Signature:
		return ir.Format("func$", signature(t))
	case *types.Struct:
		return f.spellStruct(t)
	case *types.Interface:
		var elements []ir.Code
		for embedded := range t.EmbeddedTypes() {
			elements = append(elements, ir.Code{ir.Type{Type: embedded}})
		}
		for method := range t.ExplicitMethods() {
			f.requireMember(t, method)
			elements = append(elements, ir.Format("$$", ir.Text(method.Name()), signature(method.Signature())))
		}
		return ir.Format("interface{$}", join(elements, "; "))
	case *types.Union:
		var terms []ir.Code
		for term := range t.Terms() {
			if terms = append(terms, ir.Code{ir.Type{Type: term.Type()}}); term.Tilde() {
				terms[len(terms)-1] = ir.Format("~$", terms[len(terms)-1])
			}
		}
		return join(terms, " | ")
	}
	panic(fmt.Sprintf("cannot spell the type %v", t))
}

func (f *File) instance(t types.Type, name *types.TypeName, args *types.TypeList) ir.Code {
	if f.task.View.ReachOfName(name, nil) == typing.Nowhere {
		f.cannotName(token.NoPos, t)
	}
	return ir.Format("$$", ir.Name{Object: name}, ir.TypeArgList(slices.Collect(args.Types())))
}

func (f *File) requireMember(t types.Type, member types.Object) {
	if !member.Exported() && member.Pkg() != f.Types {
		f.cannotName(token.NoPos, t)
	}
}

func (f *File) spellStruct(t *types.Struct) ir.Code {
	if alias := f.task.StructAliases[t]; alias != nil && f.task.View.ReachOf(t) == typing.InTask {
		return ir.Code{ir.Name{Object: alias}}
	}
	var fields []ir.Code
	for i := range t.NumFields() {
		field := t.Field(i)
		f.requireMember(t, field)
		code := ir.Format("$ $", ir.Text(field.Name()), ir.Type{Type: field.Type()})
		if field.Embedded() {
			name, args := typing.EmbeddedName(field)
			if f.task.View.ReachOfName(name, args) == typing.Nowhere {
				f.cannotName(token.NoPos, t)
			}
			code = ir.Format("$$", ir.Name{Object: name, Embedded: true}, ir.TypeArgList(slices.Collect(args.Types())))
			if _, pointer := field.Type().(*types.Pointer); pointer {
				code = ir.Format("*$", code)
			}
		}
		if tag := t.Tag(i); tag != "" {
			code = ir.Format("$ $", code, ir.Text(strconv.Quote(tag)))
		}
		fields = append(fields, code)
	}
	return ir.Format("struct{$}", join(fields, "; "))
}

func signature(t *types.Signature) ir.Code {
	params := typesOf(t.Params())
	if last := len(params) - 1; t.Variadic() {
		params[last] = ir.Format("...$", ir.Type{Type: t.Params().At(last).Type().(*types.Slice).Elem()})
	}
	if t.Results().Len() == 0 {
		return ir.Format("($)", ir.List(params))
	}
	return ir.Format("($) ($)", ir.List(params), ir.List(typesOf(t.Results())))
}

func typesOf(tuple *types.Tuple) (list []ir.Code) {
	for v := range tuple.Variables() {
		list = append(list, ir.Code{ir.Type{Type: v.Type()}})
	}
	return list
}

func join(items []ir.Code, separator string) (code ir.Code) {
	for i, item := range items {
		if i > 0 {
			code = append(code, ir.Text(separator))
		}
		code = append(code, item...)
	}
	return code
}

// length spells the length of an array type.
func (f *File) length(t *types.Array) (code ir.Code) {
	length := f.task.View.Lengths[t]
	if length.Spelling == nil {
		if length.Varies {
			f.cannotName(token.NoPos, t)
		}
		return ir.Code{ir.Text(strconv.FormatInt(t.Len(), 10))}
	}
	for _, word := range length.Spelling {
		switch {
		case word.Type != nil:
			code = append(code, ir.Type{Type: word.Type})
		case word.Object != nil:
			code = append(code, ir.Name{Object: word.Object})
		default:
			code = append(code, ir.Text(word.Text))
		}
	}
	return code
}

// predeclared reports whether name means the universe's object throughout the task.
func (f *File) predeclared(name string) bool {
	return f.Types.Scope().Lookup(name) == nil && !slices.Contains(f.task.LocalTypes, name)
}

// zero returns the zero value of t, for assignment to a variable of that type.
func (f *File) zero(t types.Type) ir.Code {
	_, param := types.Unalias(t).(*types.TypeParam)
	_, array := t.(*types.Array)
	switch {
	case param, f.task.View.MayDiffer(t) && !array:
	case typing.MayBe[*types.Struct](t), typing.MayBe[*types.Array](t):
		return ir.Format("${}", ir.Type{Type: t})
	case typing.IsBasic(t, types.IsBoolean):
		return ir.Code{ir.Universe("false")}
	case typing.IsBasic(t, types.IsString):
		return ir.Code{ir.Text(`""`)}
	case typing.IsBasic(t, types.IsNumeric):
		return ir.Code{ir.Text("0")}
	case f.predeclared("nil"):
		return ir.Code{ir.Universe("nil")}
	}
	return ir.Format("*$", f.allocate(ir.Code{ir.Type{Type: t}}))
}

// allocate returns new(t).
func (f *File) allocate(t ir.Code) ir.Code {
	if f.predeclared("new") {
		return ir.Format("$($)", ir.Universe("new"), t)
	}
	return ir.Format("$[$]()", ir.Runtime("StdNew"), t)
}
