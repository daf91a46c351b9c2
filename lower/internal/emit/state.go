package emit

// In a package with //coro:state, each frame is followed by its description, and the file ends
// by registering those and whatever else a save may name:
//
//	var guardWalkToInfo = abi.FrameInfo{Task: "Guard.WalkTo", Struct: "guardWalkToFrame", ...}
//
//	var _ = abi.Register("main", struct{ here bool }{}, func(c *abi.Catalog) {
//		c.Frame(&guardWalkToInfo, (*guardWalkToFrame)(nil))
//		c.Type((*Guard)(nil))
//		c.Method("main.Guard.Flinch", func(r *Guard) any { return r.Flinch })
//	})

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/dave/dst"

	"github.com/corogen/corogen/lower/internal/catalog"
	"github.com/corogen/corogen/lower/internal/ir"
)

func (p *Package) infoName(s *catalog.Struct) string {
	return p.derive(strings.TrimSuffix(s.Struct, "Frame") + "Info")
}

// describeStructs writes the abi.FrameInfo of each struct of the task in hand.
func (f *file) describeStructs() {
	if f.Catalog == nil {
		return
	}
	for _, s := range f.Catalog.Tasks[f.task] {
		info := s.Frame
		info.Package = "" // Register knows it
		value := f.data(reflect.ValueOf(info)).(*dst.CompositeLit)
		value.Type = f.abi("FrameInfo")
		onOwnLines(value.Elts)
		name := f.infoName(s)
		spec := &dst.ValueSpec{Names: []*dst.Ident{f.generated(name)}, Values: exprs(value)}
		f.declare(name+" tells saves what "+s.Struct+" holds.", &dst.GenDecl{Tok: token.VAR, Specs: []dst.Spec{spec}})
	}
}

// data writes a value of package resume as a literal, without its zero fields. A struct's type is left to the caller.
func (f *file) data(v reflect.Value) dst.Expr {
	switch v.Kind() {
	case reflect.Bool:
		return f.universe("true")
	case reflect.Int:
		return number(int(v.Int()))
	case reflect.String:
		return quote(v.String())
	case reflect.Slice:
		list := new(dst.CompositeLit)
		for i := range v.Len() {
			list.Elts = append(list.Elts, f.data(v.Index(i)))
		}
		if elem := v.Type().Elem(); elem.Kind() == reflect.Struct {
			list.Type, list.Elts = &dst.ArrayType{Elt: f.abi(elem.Name())}, onOwnLines(list.Elts)
		} else {
			list.Type = &dst.ArrayType{Elt: f.universe(elem.Name())}
		}
		return list
	}
	record := new(dst.CompositeLit)
	for member, value := range v.Fields() {
		if !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
			record.Elts = append(record.Elts, keyed(member.Name, f.data(value)))
		}
	}
	return record
}

// A registrar writes the body of the function that a file gives to abi.Register.
type registrar struct {
	*file
	param, receiver *ir.Var
	body            []dst.Stmt
}

// register ends the file, whose tasks have been written.
func (f *file) register(tasks []*ir.Task) {
	if f.Catalog == nil {
		return
	}
	f.task = &ir.Task{View: f.source.Facts.View}
	r, listing := &registrar{file: f, param: local("c"), receiver: local("r")}, f.Catalog.Listings[f.source]
	for _, t := range tasks {
		for _, s := range f.Catalog.Tasks[t] {
			r.addStruct(s)
		}
	}
	for _, t := range listing.Types {
		r.addType(t)
	}
	for _, fn := range listing.Funcs {
		r.addFunc(fn)
	}
	for _, fn := range f.dispatchers.postponed {
		r.add("Func", nil, quote(fn.name), f.generated(fn.generated))
	}
	for _, e := range listing.Errors {
		r.add("Error", nil, quote(e.Name), addressOf(f.name(ir.Name{Object: e.Object})))
	}

	here := &dst.CompositeLit{Type: &dst.StructType{Fields: fields(field(dst.NewIdent("here"), f.universe("bool")))}}
	fill := &dst.FuncLit{Type: funcType(fields(field(f.ident(r.param), star(f.abi("Catalog"))))), Body: block(r.body...)}
	spec := &dst.ValueSpec{Names: []*dst.Ident{dst.NewIdent("_")}, Values: exprs(call(f.abi("Register"), quote(f.Catalog.Name), here, fill))}
	f.declare("The names that saves and checkpoints may use.", &dst.GenDecl{Tok: token.VAR, Specs: []dst.Spec{spec}})
}

// add calls a method of the catalog, with the earlier names last.
func (r *registrar) add(method string, was []string, args ...dst.Expr) {
	for _, old := range was {
		args = append(args, quote(old))
	}
	r.body = append(r.body, evaluate(callMethod(r.ident(r.param), method, args...)))
}

// nilPointer returns (*t)(nil).
func (r *registrar) nilPointer(t dst.Expr) dst.Expr {
	if !r.predeclared("nil") {
		return call(r.abi("StdNew", t))
	}
	return call(star(t), r.universe("nil"))
}

func (r *registrar) addStruct(s *catalog.Struct) {
	info := addressOf(r.generated(r.infoName(s)))
	switch {
	case s.IsGeneric:
		r.add("Frames", nil, info)
	case s.IsClosure():
		r.add("Closure", nil, info, r.binder(r.generated(s.Struct), "call", nil))
	default:
		r.add("Frame", nil, info, r.nilPointer(r.generated(s.Struct)))
	}
}

func (r *registrar) addType(t catalog.Type) {
	switch named, _ := t.Object.Type().(*types.Named); {
	case named != nil && named.TypeParams().Len() == 0:
		r.add("Type", t.Was, r.nilPointer(r.name(ir.Name{Object: t.Object})))
	case t.Was != nil:
		r.add("Renamed", t.Was, quote(t.Object.Name()))
	}
}

// binder returns func(r receiver) any { return r.method }.
func (r *registrar) binder(receiver dst.Expr, method string, typeArgs []types.Type) dst.Expr {
	return &dst.FuncLit{
		Type: funcType(fields(field(r.ident(r.receiver), receiver)), r.universe("any")),
		Body: oneLine(returns(r.instance(selector(r.ident(r.receiver), method), typeArgs))),
	}
}

func (r *registrar) addFunc(fn catalog.Func) {
	switch name := quote(fn.Name); {
	case fn.Form == catalog.Function:
		r.add("Func", fn.Was, name, r.instance(r.name(ir.Name{Object: fn.Object}), fn.TypeArgs))
	case fn.Form == catalog.MethodExpression:
		r.add("Func", fn.Was, name, r.instance(selector(&dst.ParenExpr{X: r.typ(fn.Receiver)}, fn.Object.Name()), fn.TypeArgs))
	case types.IsInterface(fn.Receiver):
		r.add("InterfaceMethod", fn.Was, name, r.binder(r.typ(fn.Receiver), fn.Object.Name(), nil), r.implementation(fn.Receiver))
	default:
		r.add("Method", fn.Was, name, r.binder(r.typ(fn.Receiver), fn.Object.Name(), fn.TypeArgs))
	}
}

// implementation returns a value that implements iface, by embedding it. That takes a name that is not also a method's.
func (r *registrar) implementation(iface types.Type) dst.Expr {
	embedding := func(t dst.Expr) dst.Expr {
		return &dst.CompositeLit{Type: &dst.StructType{Fields: fields(field(nil, t))}}
	}
	methods := slices.Collect(iface.Underlying().(*types.Interface).Methods())
	isMethod := func(name string) bool {
		return slices.ContainsFunc(methods, func(m *types.Func) bool { return m.Name() == name })
	}
	if named, ok := iface.(*types.Named); ok && !isMethod(named.Obj().Name()) && r.task.View.Spellable(iface) == iface {
		return embedding(r.typ(iface))
	}
	alias := local("embedded")
	for isMethod(alias.Name) {
		alias.Name += "_"
	}
	body := block(declareAlias(r.ident(alias), r.typ(iface)), returns(embedding(r.ident(alias))))
	return call(&dst.FuncLit{Type: funcType(fields(), r.universe("any")), Body: body})
}
