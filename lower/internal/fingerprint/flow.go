package fingerprint

// The past of a point is a hash that follows control. A statement adds its text, a branch adds
// which way it went, and where paths meet their pasts are hashed together. A path that returns or
// panics meets no other, so its statements are in no later past.
//
// In a loop, all that can reach the next iteration can run before any point of the body. So the
// body is walked once from an empty past, and what arrives at its end is added at its head.
// A goto that jumps back is rare, and there the whole stretch that might repeat is added.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// A past is what can have run before some point. The zero value is that of a point that no path reaches.
type past struct {
	sum     digest
	reached bool
}

func (p past) then(tag string, parts ...digest) past {
	return past{mix(tag, append(parts, p.sum)...), p.reached}
}

// ended is the past of what follows a jump.
func (p past) ended() past { return past{sum: p.sum} }

func join(paths ...past) past {
	var sums []digest
	for _, p := range paths {
		if p.reached {
			sums = append(sums, p.sum)
		}
	}
	switch {
	case len(sums) > 1:
		return past{mix("join", sums...), true}
	case len(sums) == 1:
		return past{sums[0], true}
	case len(paths) > 0:
		return paths[0]
	}
	return past{}
}

// A survey holds what the walks over one task share.
type survey struct {
	*hasher
	waits   map[ast.Node]Site
	values  map[ast.Node]bool   // the tasks that are saved as closures, though they are no literals
	repeats map[ast.Stmt]digest // of each loop, what can run from one iteration to the next

	// These are the result.
	pasts    map[ast.Node]digest
	outlines map[ast.Node]outline
}

// findPasts returns the past of each wait, literal, defer statement and range statement, and
// the outline of each literal and defer statement.
func findPasts(h *hasher, body *ast.BlockStmt, sites []Site) (map[ast.Node]digest, map[ast.Node]outline) {
	s := &survey{h, map[ast.Node]Site{}, map[ast.Node]bool{}, map[ast.Stmt]digest{}, map[ast.Node]digest{}, map[ast.Node]outline{}}
	for _, site := range sites {
		if site.Family == Waits {
			s.waits[site.Node] = site
		} else if _, isLiteral := site.Node.(*ast.FuncLit); site.Family == Literals && !isLiteral {
			s.values[site.Node] = true
		}
	}
	s.function(body, digest{})
	return s.pasts, s.outlines
}

// A walker follows control through one function, or through one loop of it.
type walker struct {
	*survey
	body     *ast.BlockStmt
	deferred map[*ast.FuncLit]digest // see beforeDeferred
	records  bool                    // it notes the pasts of sites
	backward backwardJumps
	targets  []*target
	gotos    map[string][]past // those that have yet to reach their label
}

// A target is a statement that a break or continue may name.
type target struct {
	label             string
	isLoop            bool
	breaks, continues []past
}

// backwardJumps describes the goto statements of a function whose labels are above them.
type backwardJumps struct {
	labels map[string]bool
	last   token.Pos
}

func (s *survey) function(body *ast.BlockStmt, start digest) {
	w := &walker{survey: s, body: body, records: true, backward: backwardJumps{labels: map[string]bool{}}, gotos: map[string][]past{}}
	seen := map[string]bool{}
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.LabeledStmt:
			seen[n.Label.Name] = true
		case *ast.BranchStmt:
			if n.Tok == token.GOTO && seen[n.Label.Name] {
				w.backward.labels[n.Label.Name], w.backward.last = true, n.Pos()
			}
		}
		_, isLiteral := n.(*ast.FuncLit)
		return !isLiteral
	})
	w.list(past{start, true}, body.List)
}

func (w *walker) list(p past, stmts []ast.Stmt) past {
	var stretch digest // from the first label that a goto jumps back to
	for i, stmt := range stmts {
		label := ""
		for labeled, ok := stmt.(*ast.LabeledStmt); ok; labeled, ok = stmt.(*ast.LabeledStmt) {
			label, stmt = labeled.Label.Name, labeled.Stmt
			p = join(append([]past{p}, w.gotos[label]...)...)
			if w.backward.labels[label] {
				if stretch == (digest{}) {
					stretch = w.stretch(p, stmts[i:])
				}
				p = past{mix("label", p.sum, stretch), true}
			}
		}
		p = w.statement(p, stmt, label)
	}
	return p
}

// stretch hashes what has run before stmts, and those of them that lie above the last jump back.
func (w *walker) stretch(p past, stmts []ast.Stmt) digest {
	for _, stmt := range stmts {
		if _, empty := stmt.(*ast.EmptyStmt); !empty && stmt.Pos() <= w.backward.last {
			p = p.then("stretch", w.text(stmt, nil))
		}
		if labeled, ok := stmt.(*ast.LabeledStmt); ok && stmt.Pos() <= w.backward.last {
			p = join(append([]past{{p.sum, true}}, w.gotos[labeled.Label.Name]...)...)
		}
	}
	return p.sum
}

// statement returns the past of what follows stmt, which has the given label or "".
func (w *walker) statement(p past, stmt ast.Stmt, label string) past {
	switch stmt := stmt.(type) {
	case nil, *ast.EmptyStmt:
		return p
	case *ast.BlockStmt:
		return w.list(p.then("block"), stmt.List).then("end")
	case *ast.IfStmt:
		p = w.step(w.statement(p, stmt.Init, ""), stmt.Cond)
		return join(w.list(p.then("then"), stmt.Body.List), w.statement(p.then("else"), stmt.Else, "")).then("end")
	case *ast.ForStmt:
		return w.loop(w.statement(p, stmt.Init, ""), stmt, label)
	case *ast.RangeStmt:
		return w.loop(w.step(p.then("range"), stmt.X), stmt, label)
	case *ast.SwitchStmt:
		return w.clauses(w.step(w.statement(p, stmt.Init, "").then("switch"), stmt.Tag), stmt.Body, label)
	case *ast.TypeSwitchStmt:
		return w.clauses(w.step(w.statement(p, stmt.Init, "").then("switch"), stmt.Assign), stmt.Body, label)
	case *ast.SelectStmt:
		return w.communications(p, stmt.Body, label)
	case *ast.BranchStmt:
		w.jump(p, stmt)
		return p.ended()
	case *ast.ReturnStmt:
		return w.step(p, stmt).ended()
	case *ast.ExprStmt:
		if w.isPanic(stmt.X) {
			return w.step(p, stmt).ended()
		}
	}
	return w.step(p, stmt)
}

func (w *walker) isPanic(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	id, _ := ast.Unparen(call.Fun).(*ast.Ident)
	return w.info.Uses[id] == types.Universe.Lookup("panic")
}

// jump takes p to where stmt leads. A walk over one loop drops the paths that leave it.
func (w *walker) jump(p past, stmt *ast.BranchStmt) {
	if stmt.Tok == token.GOTO {
		w.gotos[stmt.Label.Name] = append(w.gotos[stmt.Label.Name], p)
		return
	}
	for _, t := range slices.Backward(w.targets) {
		switch {
		case stmt.Label != nil && stmt.Label.Name != t.label:
		case stmt.Tok == token.BREAK:
			t.breaks = append(t.breaks, p)
			return
		case t.isLoop:
			t.continues = append(t.continues, p)
			return
		}
	}
}

// within runs walk inside a new target, which it returns.
func (w *walker) within(label string, isLoop bool, walk func(*target)) *target {
	t := &target{label: label, isLoop: isLoop}
	w.targets = append(w.targets, t)
	walk(t)
	w.targets = w.targets[:len(w.targets)-1]
	return t
}

func (w *walker) loop(p past, stmt ast.Stmt, label string) past {
	repeats, known := w.repeats[stmt]
	if !known {
		alone := &walker{survey: w.survey, backward: w.backward, gotos: map[string][]past{}}
		if again, _ := alone.iteration(past{reached: true}, stmt, label); again.reached {
			repeats = again.sum
		}
		w.repeats[stmt] = repeats
	}
	_, after := w.iteration(p.then("loop", repeats), stmt, label)
	return after.then("end")
}

// iteration walks a loop once from its head, and returns the pasts of the next iteration and of what follows the loop.
func (w *walker) iteration(head past, stmt ast.Stmt, label string) (again, after past) {
	var body *ast.BlockStmt
	var post ast.Stmt
	done := head
	switch stmt := stmt.(type) {
	case *ast.ForStmt:
		body, post, head = stmt.Body, stmt.Post, w.step(head, stmt.Cond)
		done = past{head.sum, head.reached && stmt.Cond != nil}
	case *ast.RangeStmt:
		if w.records {
			w.pasts[stmt] = head.sum
		}
		body, head = stmt.Body, w.step(w.step(head.then(strconv.FormatBool(stmt.Tok == token.DEFINE)), stmt.Key), stmt.Value)
	}
	t := w.within(label, true, func(t *target) {
		end := w.list(head.then("body"), body.List)
		again = w.statement(join(append(t.continues, end)...).then("post"), post, "")
	})
	return again, join(append([]past{done.then("done")}, t.breaks...)...)
}

// clauses walks the body of a switch, which tries the cases in order and the default last.
func (w *walker) clauses(p past, body *ast.BlockStmt, label string) past {
	entries := make([]past, len(body.List))
	for i, clause := range body.List {
		for _, e := range clause.(*ast.CaseClause).List {
			p = w.step(p, e)
		}
		if clause.(*ast.CaseClause).List != nil {
			entries[i], p = p.then("case"), p.then("next")
		}
	}
	t := w.within(label, false, func(t *target) {
		var fallen past
		for i, clause := range body.List {
			clause := clause.(*ast.CaseClause)
			if clause.List == nil {
				entries[i], p = p.then("default"), p.ended()
			}
			stmts, fallsThrough := cutFallthrough(clause.Body)
			end := w.list(join(entries[i], fallen), stmts)
			if fallen = end; !fallsThrough {
				fallen, t.breaks = past{}, append(t.breaks, end)
			}
		}
	})
	return join(append(t.breaks, p)...).then("end")
}

// cutFallthrough puts an empty statement in the place of a fallthrough that ends stmts.
func cutFallthrough(stmts []ast.Stmt) (_ []ast.Stmt, found bool) {
	var cut func(ast.Stmt) ast.Stmt
	cut = func(stmt ast.Stmt) ast.Stmt {
		switch stmt := stmt.(type) {
		case *ast.LabeledStmt:
			return &ast.LabeledStmt{Label: stmt.Label, Stmt: cut(stmt.Stmt)}
		case *ast.BranchStmt:
			if found = stmt.Tok == token.FALLTHROUGH; found {
				return &ast.EmptyStmt{Semicolon: stmt.Pos()}
			}
		}
		return stmt
	}
	for i, stmt := range slices.Backward(stmts) {
		if _, empty := stmt.(*ast.EmptyStmt); !empty {
			return append(slices.Clone(stmts[:i]), cut(stmt)), found
		}
	}
	return stmts, false
}

// communications walks the body of a select, which evaluates the operands of all its cases first.
func (w *walker) communications(p past, body *ast.BlockStmt, label string) past {
	for _, clause := range body.List {
		p = w.statement(p.then("select"), clause.(*ast.CommClause).Comm, "")
	}
	t := w.within(label, false, func(t *target) {
		for i, clause := range body.List {
			end := w.list(p.then("case"+strconv.Itoa(i)), clause.(*ast.CommClause).Body)
			t.breaks = append(t.breaks, end)
		}
	})
	return join(append(t.breaks, p.ended())...).then("end")
}

// step adds n, an expression or a statement without branches, which may be nil. The body of a
// deferred literal runs after every wait that follows, so it is left out.
func (w *walker) step(p past, n ast.Node) past {
	if n == nil {
		return p
	}
	deferred := deferredBy(n)
	after := p.then("step", w.text(n, among([]*ast.FuncLit{deferred})))
	if w.records {
		w.record(p, n, deferred)
		if _, ok := n.(*ast.DeferStmt); ok {
			w.pasts[n], w.outlines[n] = after.sum, outline{w.body, w.text(n, every)}
		}
	}
	return after
}

// record notes the pasts of the sites in n, and walks its literals. A literal counts as a function
// of its own that begins where it is made, but what is deferred may follow anything in its function.
func (w *walker) record(p past, n ast.Node, deferred *ast.FuncLit) {
	var waits []Site
	var literals []*ast.FuncLit
	var values []ast.Node
	ast.Inspect(n, func(inner ast.Node) bool {
		if w.values[inner] {
			values = append(values, inner)
		}
		if site, ok := w.waits[inner]; ok {
			waits = append(waits, site)
		}
		lit, isLiteral := inner.(*ast.FuncLit)
		if isLiteral {
			literals = append(literals, lit)
		}
		return !isLiteral
	})

	if waits != nil {
		var omitted choice
		if len(waits) == 1 { // a second wait would come after the first one's literals have run
			omitted = among(waits[0].Runs)
		}
		text := w.text(n, omitted)
		for i, site := range waits {
			w.pasts[site.Node] = p.then("wait"+strconv.Itoa(i), text).sum
		}
	}
	if literals != nil || values != nil {
		around := outline{w.body, w.text(n, every)}
		for i, value := range values {
			w.pasts[value], w.outlines[value] = p.then("value"+strconv.Itoa(i), around.text).sum, around
		}
		for i, lit := range literals {
			start := p.then("literal"+strconv.Itoa(i), around.text).sum
			w.outlines[lit] = around
			if w.pasts[lit] = start; lit == deferred {
				start = mix("deferred", start, w.beforeDeferred(lit))
			}
			w.function(lit.Body, start)
		}
	}
}

// beforeDeferred hashes what can run before the body of lit, which is deferred here: the rest of its
// function, but for the literals that were deferred earlier. Where it may be deferred twice, that is all of it.
func (w *walker) beforeDeferred(lit *ast.FuncLit) digest {
	if w.deferred == nil {
		w.deferred = map[*ast.FuncLit]digest{nil: w.text(w.body, nil)}
		var literals []*ast.FuncLit
		ast.Inspect(w.body, func(n ast.Node) bool {
			if other := deferredBy(n); other != nil {
				literals, w.deferred[other] = append(literals, other), digest{}
			}
			_, isLiteral := n.(*ast.FuncLit)
			return !isLiteral
		})
		sum := w.text(w.body, func(other *ast.FuncLit) bool {
			_, isDeferred := w.deferred[other]
			return isDeferred
		})
		for _, other := range slices.Backward(literals) {
			w.deferred[other], sum = sum, mix("later", sum, w.literal(other))
		}
	}
	if w.backward.last.IsValid() || slices.ContainsFunc(w.targets, func(t *target) bool { return t.isLoop }) {
		return w.deferred[nil]
	}
	return w.deferred[lit]
}

// deferredBy returns the literal that n defers, or nil.
func deferredBy(n ast.Node) *ast.FuncLit {
	stmt, ok := n.(*ast.DeferStmt)
	if !ok {
		return nil
	}
	lit, _ := ast.Unparen(stmt.Call.Fun).(*ast.FuncLit)
	return lit
}
