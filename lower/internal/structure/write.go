package structure

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/corogen/corogen/lower/internal/ir"
)

// A writer turns groups into statements. Each of its methods is told which part, if any,
// control reaches by running off the end of what it writes, and reports whether it may.
type writer struct {
	*structurer
	body   *Body
	around []*construct // the statements being written that a jump can leave, outermost first

	again        *part // stands for another dispatch, where the end of a list leads to that
	redispatches bool  // some jump needs the loop around the whole
}

// A construct is a loop, a switch, or a stretch that a goto can leave.
type construct struct {
	label *Label
	exit  token.Token // BREAK or GOTO
	after *part       // where leaving it leads, or nil
	head  *part       // where continuing it leads, if it is a loop
	left  bool
}

func (s *structurer) write(whole *group, localState bool) *Body {
	w := &writer{structurer: s, body: &Body{Exits: map[*ir.Leave][]Stmt{}, LocalState: localState}, again: &part{}}
	loop := &construct{label: &Label{Name: "dispatch"}, head: w.again}
	var next *part
	if s.looped {
		w.around, next = append(w.around, loop), w.again
	}
	w.body.Stmts, _ = w.group(whole, next)
	if s.looped {
		w.body.Stmts = []Stmt{Loop{loop.label, w.body.Stmts}}
	}
	s.looped = s.looped || w.redispatches
	return w.body
}

func (w *writer) within(c *construct, write func()) {
	w.around = append(w.around, c)
	write()
	w.around = w.around[:len(w.around)-1]
}

func (w *writer) group(g *group, next *part) (stmts []Stmt, runsOff bool) {
	if g.last == nil {
		return w.dispatch(g.inner, nil, next)
	}
	if g.inner != nil {
		stmts, _ = w.dispatch(g.inner, g.last.numbers, g.last)
	}
	last, runsOff := w.part(g.last, next)
	return append(stmts, last...), runsOff
}

// entryOf returns the part that control may reach by running into g from above, or nil.
func (w *writer) entryOf(g *group) *part {
	switch {
	case g.inner == nil:
		return g.last
	case len(g.inner) == 1 && len(g.last.numbers) == 0:
		return w.entryOf(g.inner[0])
	}
	return nil
}

// dispatch chooses among groups by the state. It runs none of them in the states that skip.
func (w *writer) dispatch(groups []*group, skip []int, next *part) (stmts []Stmt, runsOff bool) {
	fallsInto := func(i int) *part {
		if entry := w.entryOf(groups[i+1]); entry != nil && slices.ContainsFunc(entry.from, groups[i].holds) {
			return entry
		}
		return nil
	}
	ends := next == nil || next == w.again // nothing follows it
	if len(groups) > 2 || len(groups) == 2 && !ends && (skip != nil || fallsInto(0) != nil) {
		return w.switchOnState(groups, skip, next, fallsInto)
	}

	after := next
	if len(groups) == 2 && ends {
		after = fallsInto(0)
	}
	leave := &construct{label: &Label{Name: "done"}, exit: token.GOTO}
	if after != nil && after != w.again {
		leave.after, leave.label.Name = after, cmp.Or(after.section.Root.Label, "done")
	}
	var then, otherwise []Stmt
	w.within(leave, func() {
		then, runsOff = w.group(groups[0], after)
		if len(groups) == 2 && !ends {
			var secondRunsOff bool
			otherwise, secondRunsOff = w.group(groups[1], after)
			runsOff = runsOff || secondRunsOff
		}
	})

	others := append(states(groups[1:]...), skip...)
	switch {
	case len(others) > 0:
		stmts, runsOff = w.guard(states(groups[0]), others, then, otherwise), runsOff || skip != nil
	case leave.left:
		stmts = []Stmt{Scope{then}}
	default:
		stmts = then
	}
	if leave.left {
		stmts, runsOff = append(stmts, Mark{leave.label}), true
	}
	if len(groups) == 2 && ends {
		otherwise, runsOff = w.group(groups[1], next)
		stmts = append(stmts, otherwise...)
	}
	return stmts, runsOff
}

func (g *group) holds(p *part) bool {
	return g.last == p || slices.ContainsFunc(g.inner, func(inner *group) bool { return inner.holds(p) })
}

// guard tests for whichever of the two sets of states is smaller.
func (w *writer) guard(own, others []int, then, otherwise []Stmt) []Stmt {
	w.body.Dispatches = true
	if len(others) < len(own) {
		return []Stmt{Guard{States: others, Negated: true, Then: then, Else: otherwise}}
	}
	return []Stmt{Guard{States: own, Then: then, Else: otherwise}}
}

func (w *writer) switchOnState(groups []*group, skip []int, next *part, fallsInto func(int) *part) (_ []Stmt, runsOff bool) {
	w.body.Dispatches = true
	c := &construct{label: &Label{Name: "states"}, exit: token.BREAK}
	if next != w.again {
		c.after = next
	}
	dispatch := Dispatch{Label: c.label}
	w.within(c, func() {
		for i, g := range groups {
			var below *part
			if i+1 < len(groups) {
				below = fallsInto(i)
			}
			body, reachesEnd := w.group(g, cmp.Or(below, next))
			if reachesEnd && below != nil {
				body = append(body, Jump{Tok: token.FALLTHROUGH})
			}
			runsOff = runsOff || reachesEnd && below == nil
			if len(states(g)) == 0 {
				w.number(g.last)
			}
			dispatch.Cases = append(dispatch.Cases, Case{States: states(g), Body: body})
		}
	})
	dispatch.Cases[len(groups)-1].Default = next == nil
	return []Stmt{dispatch}, runsOff || c.left || skip != nil
}

// number returns a value of the state that leads to p, and makes one if there is none.
func (s *structurer) number(p *part) int {
	if len(p.numbers) == 0 {
		p.numbers = []int{s.nextNumber}
		s.nextNumber++
	}
	return p.numbers[0]
}

func (w *writer) part(p *part, next *part) (stmts []Stmt, runsOff bool) {
	if p.section == nil {
		return []Stmt{Ended{}}, false
	}
	enter := &Enter{Section: p.section}
	if !p.loops {
		stmts, runsOff = w.block(p.section.Root, next)
		enter.ResetsState = p.section.State != nil && p.section.State.Child != nil && w.mayPanicInState(p.section.Root, stmts)
		return slices.Insert(stmts, 0, Stmt(enter)), runsOff
	}
	loop := &construct{label: &Label{Name: cmp.Or(p.section.Root.Label, "loop")}, exit: token.BREAK, head: p}
	if next != w.again {
		loop.after = next
	}
	w.within(loop, func() { stmts, _ = w.block(p.section.Root, p) })
	return []Stmt{Loop{loop.label, slices.Insert(stmts, 0, Stmt(enter))}}, loop.left
}

// block writes b, and the blocks that only it leads to.
func (w *writer) block(b *ir.Block, next *part) (stmts []Stmt, runsOff bool) {
	if len(b.Instrs) > 0 {
		stmts = append(stmts, Run{b})
	}
	for _, in := range b.Instrs {
		for _, exit := range ir.ExitsOf(in) {
			w.exit(exit)
		}
	}
	var rest []Stmt
	switch end := b.End.(type) {
	case *ir.Goto:
		rest, runsOff = w.edge(end.Target, next)
	case *ir.If:
		rest, runsOff = w.branch(end, next)
	case *ir.Switch:
		rest, runsOff = w.nativeSwitch(end, next)
	case *ir.RunDefers:
		stmts = append(stmts, End{b})
		rest, runsOff = w.edge(end.Target, next)
	case *ir.Suspend:
		stmts = append(stmts, End{b})
		if w.layout.GoesOn(end) {
			rest, runsOff = w.edge(end.Resume, next)
		}
	default:
		stmts = append(stmts, End{b})
	}
	return append(stmts, rest...), runsOff
}

// exit writes a jump out of a verbatim statement, whose own loops and switches would catch a bare one.
func (w *writer) exit(exit *ir.Leave) {
	outer := w.around
	if exit.InLoop {
		w.around = append(w.around, &construct{exit: token.BREAK, head: &part{}})
	} else if exit.InSwitch {
		w.around = append(w.around, &construct{exit: token.BREAK})
	}
	w.body.Exits[exit], _ = w.edge(exit.Target, nil)
	w.around = outer
}

// branch nests the arm that ends in a jump or a return, and lets the other go on below it.
func (w *writer) branch(b *ir.If, next *part) ([]Stmt, bool) {
	then, thenRunsOff := w.edge(b.Then, next)
	otherwise, elseRunsOff := w.edge(b.Else, next)
	switch {
	case !thenRunsOff:
		return slices.Insert(otherwise, 0, Stmt(If{Branch: b, Then: then})), elseRunsOff
	case !elseRunsOff:
		return slices.Insert(then, 0, Stmt(If{Branch: b, Negated: true, Then: otherwise})), true
	case then == nil && otherwise != nil:
		return []Stmt{If{Branch: b, Negated: true, Then: otherwise}}, true
	}
	return []Stmt{If{Branch: b, Then: then, Else: otherwise}}, true
}

func (w *writer) nativeSwitch(b *ir.Switch, next *part) (_ []Stmt, runsOff bool) {
	native := Switch{Branch: b}
	w.within(&construct{exit: token.BREAK}, func() {
		for _, c := range b.Cases {
			body, reachesEnd := w.edge(c.Target, next)
			native.Bodies, runsOff = append(native.Bodies, body), runsOff || reachesEnd
		}
	})
	return []Stmt{native}, runsOff
}

// edge writes what control does on going to target.
func (w *writer) edge(target *ir.Block, next *part) (stmts []Stmt, runsOff bool) {
	p := w.partOf[target]
	switch {
	case p == nil:
		return w.block(target, next)
	case p == next:
		return nil, true
	}
	if jump, ok := w.jumpTo(p); ok {
		return []Stmt{jump}, false
	}
	w.redispatches = true
	if !p.followsCall() || w.body.LocalState {
		stmts = []Stmt{SetState{w.number(p)}}
	}
	if next == w.again {
		return stmts, true
	}
	jump, _ := w.jumpTo(w.again) // it is missing only in a writing that will be repeated
	return append(stmts, jump), false
}

// jumpTo returns the break, continue or goto that leads to p, if one does.
func (w *writer) jumpTo(p *part) (Jump, bool) {
	catchesBreak, catchesContinue := false, false
	for _, c := range slices.Backward(w.around) {
		var jump Jump
		var labeled bool
		switch p {
		case c.head:
			jump.Tok, labeled = token.CONTINUE, catchesContinue
		case c.after:
			jump.Tok, labeled, c.left = c.exit, catchesBreak || c.exit == token.GOTO, true
		default:
			catchesBreak, catchesContinue = catchesBreak || c.exit == token.BREAK, catchesContinue || c.head != nil
			continue
		}
		if labeled {
			jump.Label, c.label.Used = c.label, true
		}
		return jump, true
	}
	return Jump{}, false
}
