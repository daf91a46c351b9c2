package emit

// A call runs its callee in one of three ways. An embedded frame is resumed by its
// caller, a pooled one is linked to it, and any other comes from its constructor:
//
//	f.walk.to, f.walk.state = wp, 0     callee := abi.Get[walkFrame](co)     task := walkTask(wp)
//	f.walk.Resume(co)                   callee.to = wp; co.Call(callee)      abi.Await(co, task)

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/corogen/corogen/lower/internal/frame"
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
)

// suspend writes the way into state s, and returns its block if control may go straight on there.
func (w *writer) suspend(s *frame.State) *ir.Block {
	store := func() {
		w.enter(s)
		w.at(s.Suspend.Pos)
	}
	switch s.Suspend.Kind {
	case ir.Wait:
		status := w.operand(s, "$ := $", w.status)
		store()
		w.line("return $", status)
	case ir.Produce:
		value := w.operand(s, "var $ = $", w.value)
		store()
		w.line("return $, $", value, ir.Universe("true"))
	case ir.Invoke:
		run := w.prepareCall(s)
		if s.Child != nil {
			w.enter(s)
			return s.Block
		}
		store()
		if w.layout.Yields != nil {
			w.line("return $", run)
			break
		}
		w.passUp(run)
		return s.Block
	}
	return nil
}

// operand returns the operand of a suspension. It is evaluated first if the stores
// could change its value or it theirs, or if a leaf generator could panic in it.
func (w *writer) operand(s *frame.State, template string, temporary *ir.Var) ir.Code {
	code, early := s.Suspend.Operand, w.layout.Leaf && !isVariable(s.Suspend.Operand) && !w.isConstant(s.Suspend.Operand)
	for ref := range code.Refs() {
		early = early || ref.Access&ir.Write != 0 || w.home(ref.Var).Resident
	}
	if !early {
		return w.translate(code)
	}
	left := ir.Format("$", temporary)
	if s.Suspend.Kind == ir.Produce {
		left = ir.Format("$ $", temporary, ir.Type{Type: w.layout.Yields})
	}
	w.at(s.Suspend.Pos)
	w.line(template, left, w.translate(code))
	return ir.Format("$", temporary)
}

func significant(code ir.Code) ir.Code {
	return slices.DeleteFunc(slices.Clone(code), func(p ir.Piece) bool { text, ok := p.(ir.Text); return ok && text == "" })
}

func isVariable(code ir.Code) bool {
	code = significant(code)
	_, ref := code[0].(ir.Ref)
	return ref && len(code) == 1
}

// isConstant reports whether code is made of literals alone.
func (w *writer) isConstant(code ir.Code) bool {
	code = significant(code)
	text, ok := code[0].(ir.Text)
	if !ok || len(code) > 1 {
		return false
	}
	value, err := types.Eval(w.Fset, nil, 0, string(text))
	return err == nil && value.Value != nil
}

// passUp returns from Resume unless status, a callee's, is Done.
func (w *writer) passUp(status ir.Code) {
	w.line("if $ := $; $ != $ {\nreturn $\n}", w.status, status, w.status, ir.Runtime("Done"), w.status)
}

// resumeChild leaves s once its callee has ended, so that the trace of a later panic omits that.
func (w *writer) resumeChild(s *frame.State) {
	w.at(s.Suspend.Pos)
	w.passUp(ir.Format("$.Resume($)", w.field(s.Child), w.co))
	w.line("$.state = 0", w.self)
}

// prepareCall evaluates the arguments of the call that suspends into s, and returns what runs it.
func (w *writer) prepareCall(s *frame.State) ir.Code {
	call := s.Suspend.Call
	switch {
	case s.Child != nil:
		w.fill(s, w.field(s.Child))
		return nil
	case s.Callee == nil:
		w.at(s.Suspend.Pos)
		w.line("$ := $", w.callee, w.translate(call.Construct))
		if yields := w.layout.Yields; yields != nil {
			return ir.Format("$.Delegate((*$[$])($))", w.co, ir.Runtime("Gen"), ir.Type{Type: yields}, w.callee)
		}
		return ir.Format("$($, $)", ir.Runtime("Await"), w.co, w.callee)
	case w.layout.Yields != nil:
		w.line("$ := $[$]()", w.callee, ir.Runtime("New"), w.frameType(s.Callee.Func, call.TypeArgs))
	default:
		w.line("$ := $[$]($)", w.callee, ir.Runtime("Get"), w.frameType(s.Callee.Func, call.TypeArgs), w.co)
	}
	w.fill(s, ir.Format("$", w.callee))
	return ir.Format("$.Call($)", w.co, w.callee)
}

// fill assigns the arguments to the callee's frame in one statement, which keeps a call's order of evaluation.
func (w *writer) fill(s *frame.State, callee ir.Code) {
	var fields, values []ir.Code
	for i, arg := range s.Suspend.Call.Args {
		param, target := s.Callee.Params[i], blank
		field, taken := s.Callee.Homes[param.ID].Field, s.Callee.Takes(param)
		if taken {
			target = ir.Format("$.$", callee, ir.Text(field.Name))
		} else if arg.Pure || isVariable(arg.Code) {
			continue
		}
		value := w.translate(arg.Code)
		if (!taken || field.Boxed) && arg.Type != nil && w.spellable(arg.Type) {
			value = ir.Format("($)($)", ir.Type{Type: arg.Type}, value)
		}
		fields, values = append(fields, target), append(values, value)
	}
	if s.Child != nil && !s.Callee.Stateless {
		fields, values = append(fields, ir.Format("$.state", callee)), append(values, ir.Code{number(0)})
	}
	if fields != nil {
		w.at(s.Suspend.Pos)
		w.line("$ = $", ir.List(fields), ir.List(values))
	}
}

// receive takes the results from the callee that has ended, and lets go of it.
func (w *writer) receive(in *ir.Instr) {
	s, call := w.layout.StateOf(in.Receive), in.Receive.Call
	wanted := slices.ContainsFunc(in.Targets, func(t ir.Target) bool { return t.Var != nil })
	if s.Callee == nil {
		if wanted {
			w.assign(in, w.unpack(in))
		} else if w.layout.Yields == nil {
			w.line("$($)", ir.Runtime("Discard"), w.co)
		}
		return
	}

	var callee ir.Code
	if s.Child != nil {
		callee = w.field(s.Child)
	} else if callee = ir.Format("$.Returned().(*$)", w.co, w.frameType(s.Callee.Func, call.TypeArgs)); wanted {
		w.line("$ := $", w.returned, callee)
		callee = ir.Format("$", w.returned)
	}
	var results, pointers, zeros []ir.Code
	for i, v := range s.Callee.Results {
		field := s.Callee.Homes[v.ID].Field
		code := ir.Format("$.$", callee, ir.Text(field.Name))
		results = append(results, unbox(field, code, v.Type))
		if t := call.Results[i]; s.Child != nil && w.task.View.HasPointers(t) {
			if field.Boxed {
				t = field.Type
			}
			pointers, zeros = append(pointers, code), append(zeros, w.zero(t))
		}
	}
	if wanted {
		w.assign(in, ir.List(results))
	}
	switch {
	case s.Child != nil:
		w.out = append(w.out, assignments(pointers, "=", zeros))
	case w.layout.Yields != nil:
		w.line("$.Release($)", callee, w.zero(w.runtimePointer("Co")))
	default:
		w.line("$.Release($)", callee, w.co)
	}
}

// unpack returns the results of a callee that came from its constructor.
func (w *writer) unpack(in *ir.Instr) ir.Code {
	call := in.Receive.Call
	packed := ir.Format("$[$]($)", ir.Runtime("Result"), ir.Type{Type: call.ResultType}, w.co)
	switch {
	case w.spellable(call.ResultType):
	case call.Witness != nil:
		packed = ir.Format("$($, $)", w.inferringResult(w.layout.StateOf(in.Receive)), w.co, call.Witness.Code)
	default:
		w.cannotName(in.Pos, call.ResultType)
	}
	switch call.Shape {
	case task.ValueError:
		w.line("$ := $", w.returned, packed)
		return ir.Format("$.Value, $.Err", w.returned, w.returned)
	case task.Tuple:
		return ir.Format("$.Values()", packed)
	}
	return packed
}

// inferringResult declares an abi.Result that infers its type from the constructor of s's callee.
func (w *writer) inferringResult(s *frame.State) ir.Generated {
	witness, result, co := s.Suspend.Call.Witness, local("T"), local("co")
	typeParams, params := []*ir.Var{result}, []ir.Code{}
	for range witness.Params {
		param := local("P")
		typeParams, params = append(typeParams, param), append(params, ir.Format("$", param))
	}
	if last := len(params) - 1; witness.Variadic {
		params[last] = ir.Format("...$", params[last])
	}
	name := ir.Generated(w.derive(fmt.Sprintf("%s_result%d", w.FrameName(w.layout.Func), s.Number)))
	w.declare(fmt.Sprintf("%s returns the result of %s, whose type this package cannot name.", name, s.Suspend.Waits),
		ir.Format("func $[$ $]($ *$, _ func($) $[$]) $ {\nreturn $[$]($)\n}", name, ir.List(typeParams), ir.Universe("any"),
			co, ir.Runtime("Co"), ir.List(params), w.coro("TaskOf"), result, result, ir.Runtime("Result"), result, co))
	return name
}

func (w *writer) runtimePointer(name string) types.Type {
	return types.NewPointer(w.ABI.Scope().Lookup(name).Type())
}
