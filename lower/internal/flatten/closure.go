package flatten

// A literal that must be recognized at run time becomes the method value of a struct, which holds
// the value of each captured variable that never changes and the address of the others:
//
//	func(co *coro.Co) { hits++; g.WalkTo(co, exit) }  =>  closure1{&hits, g, exit}.call
//
// So does a task that generic code uses as a value, or a generic method, since gc would make a closure of its own for it.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/check"
	"github.com/corogen/corogen/lower/internal/dynamic"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/names"
	"github.com/corogen/corogen/lower/internal/typing"
)

// A closure is a ClosureType, with the local types that its own type parameters stand for.
type closure struct {
	*ir.ClosureType
	typeArgs []types.Type
}

// declareClosures makes the ClosureType of each Value, but for its body.
func (u *unit) declareClosures() {
	for i, value := range u.ValuesInOrder() {
		c := u.newClosure(value.Literal, u.info.TypeOf(value.Literal).(*types.Signature))
		if c.Frame, c.Name = u.funcs[value.Frame], fmt.Sprintf("%s.closure%d", u.Name, i+1); c.Frame != nil {
			c.Name, c.Frame.Constructed, c.Recovers = c.Frame.Name, true, u.RecoversIn(value.Literal)
		}
		fields := newCaptureScope()
		for _, free := range value.Free {
			capture := u.newCapture(fields.Claim(free.Name()), u.Facts.TypeOf(free), u.Variable(free).Changes)
			capture.Variable = free
			c.Captures = append(c.Captures, capture)
		}
	}
}

// newCaptureScope returns a scope for the fields of a ClosureType, without the names that emit needs.
func newCaptureScope() *names.Scope {
	return names.NewScope("call", "task", "value", "start", "itself", "Func")
}

// newCapture returns the field for a value of type t or, if it is shared, for its address.
func (u *unit) newCapture(field string, t types.Type, shared bool) ir.Capture {
	capture := ir.Capture{Field: field, Value: t, Type: t, Shared: shared, Boxed: !u.nameable(t)}
	if capture.Boxed {
		capture.Type = types.Universe.Lookup("any").Type()
	} else if shared {
		capture.Type = types.NewPointer(t)
	}
	return capture
}

// readCapture returns what the field of the struct self holds.
func (u *unit) readCapture(self *ir.Var, capture ir.Capture) ir.Expr {
	field := &ir.Select{X: self, Name: capture.Field}
	if !capture.Boxed {
		return field
	}
	t := capture.Value
	if capture.Shared {
		t = types.NewPointer(t)
	}
	return ir.Apply(ir.Instance(u.runtime("Unbox"), []ir.Expr{ir.Type{Type: t}}), field)
}

func (u *unit) newClosure(syntax ast.Expr, signature *types.Signature) closure {
	c := closure{ClosureType: &ir.ClosureType{Task: u.out, Index: len(u.out.Closures), Syntax: syntax}}
	c.Signature, c.TypeParams, c.typeArgs = dynamic.Generalize(signature, func(t types.Type) bool { return !u.nameable(t) }, u.isTaken)
	u.closureTypes[syntax], u.out.Closures = c, append(u.out.Closures, c.ClosureType)
	return c
}

// copyClosures gives a Body to each ClosureType that can run its literal as it is written.
func (u *unit) copyClosures() {
	for _, value := range u.ValuesInOrder() {
		c := u.closureTypes[value.Literal]
		if value.Frame != nil && (!u.RunsAsWritten(value) || slices.ContainsFunc(c.Captures, func(c ir.Capture) bool { return c.Boxed })) {
			continue // a second copy of its body would mean other local types
		}
		c.Receiver = &ir.Var{Name: "c", Role: ir.Temporary, Native: true}
		b := u.newBuilder(&check.Func{Body: value.Literal.Body})
		b.captured = map[*types.Var]ir.Expr{}
		for _, capture := range c.Captures {
			b.captured[capture.Variable] = u.readCapture(c.Receiver, capture)
		}
		for n := range ast.Preorder(value.Literal.Body) {
			b.readFromCaptures(n)
		}
		c.Body = b.literalSource(value.Literal)
	}
}

// readFromCaptures replaces n if it is a captured variable, or the address of one.
func (b *builder) readFromCaptures(n ast.Node) {
	operand := n
	address, takesAddress := n.(*ast.UnaryExpr)
	if takesAddress = takesAddress && address.Op == token.AND; takesAddress {
		operand = ast.Unparen(address.X)
	}
	id, _ := operand.(*ast.Ident)
	v, _ := b.info.Uses[id].(*types.Var)
	switch field := b.captured[v]; {
	case field == nil:
	case !b.Variable(v).Changes && takesAddress: // it is never evaluated
	case b.Variable(v).Changes && !takesAddress:
		b.replaced[n] = &ir.Unary{Op: token.MUL, X: field}
	default:
		b.replaced[n] = field
	}
}

// closureValue returns the function value of a literal that is a Value.
func (b *builder) closureValue(value *check.Value) ir.Expr {
	c := b.closureTypes[value.Literal]
	return &ir.ClosureValue{Type: c.ClosureType, TypeArgs: ir.Types(c.typeArgs), Captures: valuesOf(b.captures(&check.Func{Free: value.Free}))}
}

// genericValue returns the function value for n if it is one of the task's GenericValues, and otherwise nil.
func (b *builder) genericValue(n ast.Node) ir.Expr {
	e, _ := n.(ast.Expr)
	target := b.GenericValues[e]
	if target == nil {
		return nil
	}
	var captures []ir.Expr
	if selector, _ := typing.Method(b.info, e); target.Form == dynamic.MethodValue {
		receiver := b.primary(selector.X)
		if _, param := types.Unalias(receiver.typ).(*types.TypeParam); !param {
			receiver = b.receiver(receiver, selector)
		}
		if receiver == nil {
			return nil
		}
		captures = []ir.Expr{receiver.code}
	}
	c, made := b.closureTypes[e]
	if !made {
		c = b.newClosure(e, typing.TypeOf(b.info, e).(*types.Signature))
		c.Name, c.Target = check.Describe(e), target
		if captures != nil {
			c.Captures = []ir.Capture{{Field: "receiver", Value: target.Receiver, Type: target.Receiver}}
		}
	}
	return &ir.ClosureValue{Type: c.ClosureType, Captures: captures}
}
