package manifest

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/names"
	"github.com/corogen/corogen/lower/internal/task"
	"github.com/corogen/corogen/runtime/abi/resume"
)

type comparison struct {
	old, now  *Manifest
	fits      map[[2]string]fit
	labels    map[string]*names.Scope // of each task: those that it has, and those that were suggested
	suggested map[resume.Prints]string
	found     []diag.Diagnostic
}

// Against tells what m, which was built from source, makes of the saves of the release old. An Error
// is something that Unmarshal would fail on, a Warning a value that may be lost, and a Note a restart.
func (m *Manifest) Against(old *Manifest) []diag.Diagnostic {
	c := &comparison{old: old, now: m, fits: map[[2]string]fit{}, labels: map[string]*names.Scope{}, suggested: map[resume.Prints]string{}}
	missing := false
	for _, pkg := range old.Packages {
		if !slices.ContainsFunc(m.Packages, func(other Package) bool { return other.Name == pkg.Name }) {
			missing = true
			c.report(diag.Error, token.Position{}, fmt.Sprintf("the release has the package %s, which is not among those given or has no %s", pkg.Path, task.StateDirective),
				"name the same packages as for the release; a package that moves loses its saves")
		}
	}
	if missing {
		return c.found
	}
	c.compareDeclarations()
	restarts := c.findRestarts()
	for _, t := range old.Tasks {
		c.compareResults(t, restarts)
		for i := range t.Places {
			c.comparePlace(t, &t.Places[i], restarts[t.key()])
		}
	}
	return c.found
}

func (c *comparison) report(severity diag.Severity, pos token.Position, cause, fix string) {
	c.found = append(c.found, diag.Diagnostic{Pos: pos, Severity: severity, Cause: cause, Fix: fix})
}

// compareDeclarations compares what a save finds by name alone.
func (c *comparison) compareDeclarations() {
	declared := map[string]string{} // the text of each Declared type, by name
	for text, t := range c.now.Types {
		if t.Declared {
			declared[t.Name] = text
		}
	}
	for _, text := range slices.Sorted(maps.Keys(c.old.Types)) {
		old := c.old.Types[text]
		if !old.Declared {
			continue
		}
		name := old.Name[strings.LastIndex(old.Name, ".")+1:]
		isOwn := slices.ContainsFunc(c.old.Packages, func(pkg Package) bool { return pkg.Name+"."+name == old.Name })
		rename := fmt.Sprintf("if it has a new name, put this line above it: %s %s", task.WasDirective, name)
		switch now, found := declared[cmp.Or(c.now.renamed[old.Name], old.Name)]; {
		case found:
			c.compareInterfaces(old, c.now.Types[now])
			if c.compareTypes(text, now) >= someFit && old.Boxed {
				c.report(diag.Error, c.now.Types[now].pos, fmt.Sprintf("the type %s has changed, and an interface may hold one", short(old.Name)),
					"keep the old type, and give the new one another name")
			}
		case old.Boxed:
			c.report(diag.Error, token.Position{}, fmt.Sprintf("the type %s is gone, and an interface may hold one", short(old.Name)), rename)
		case isOwn && old.Kind == "struct":
			c.report(diag.Warning, token.Position{}, fmt.Sprintf("the type %s is gone", short(old.Name)), rename)
		}
	}
	for _, name := range c.old.Functions {
		if !c.now.declared[name] {
			generic := name
			if strings.HasSuffix(name, "]") { // only a function's instance ends so
				generic, _, _ = strings.Cut(name, "[")
			}
			c.report(diag.Error, token.Position{}, fmt.Sprintf("the function %s is gone or no longer mentioned, and a function value may hold it", short(name)),
				fmt.Sprintf("keep it or, if it has a new name, put this line above it: %s %s", task.WasDirective, generic[strings.LastIndex(generic, ".")+1:]))
		}
	}
	for _, name := range c.old.Errors {
		if _, found := slices.BinarySearch(c.now.Errors, name); !found {
			c.report(diag.Warning, token.Position{}, fmt.Sprintf("the error %s is gone or no longer mentioned, and the state may hold it", short(name)), "keep the variable")
		}
	}
}

// compareResults is for the calls of the runtime's that wait for t's result, which no Place describes.
func (c *comparison) compareResults(t *Task, restarts map[string]bool) {
	f := c.now.program.Task(t.Package + "." + t.Name)
	if !t.Wrapped || t.Literal != "" || f == nil {
		return
	}
	now := c.now.byFrame[f]
	if slices.EqualFunc(t.Results, now.Results, func(old, text string) bool { return c.renamedIn(old) == text }) {
		return
	}
	severity, outcome := diag.Note, "would restart"
	if t.Root || slices.ContainsFunc(slices.Concat(t.Callers, t.Parents), func(user string) bool { return !restarts[user] }) {
		severity, outcome = diag.Error, "would not load"
	}
	c.report(severity, now.positions[0], fmt.Sprintf("the Timeout, In, Unless or Into that runs %s %s: its result has changed its type", t.Name, outcome),
		"keep this task's result, and write another task for the new code")
}

// A failure is why a place would not load.
type failure struct {
	problem resume.Problem
	why     string
}

// failureOf adds the types of variables to the verdict of package resume.
func (c *comparison) failureOf(p *Place, m resume.Match, why *resume.Mismatch) *failure {
	if why != nil {
		return &failure{why.Problem, why.Why}
	}
	if m.Frame == nil {
		return nil
	}
	now := c.now.byFrame[m.Frame]
	check := func(variables []Variable, loads []resume.Load) *failure {
		for _, load := range loads {
			if old, text := variables[load.From], now.variableTypes[load.To]; c.compareTypes(old.Type, text) >= someFit {
				return &failure{resume.VariableUnsaved, old.Name + " " + describeChange(old.Type, text)}
			}
		}
		return nil
	}
	failed := check(p.Variables, m.Loads)
	for i, d := range m.Defers {
		if pending := &p.Defers[i]; pending.Waits != (m.Frame.Defers[d.Index].Frame != "") {
			failed = cmp.Or(failed, &failure{resume.DeferGone, "the pending defer " + pending.Text + " has begun or ceased to wait"})
		}
		failed = cmp.Or(failed, check(p.Defers[i].Variables, d.Loads))
	}
	return failed
}

// signatureFailure is for a closure that is found, and no longer fits the variable that holds it.
func (c *comparison) signatureFailure(t *Task, m resume.Match) *failure {
	now := c.now.byFrame[m.Frame]
	if now == nil || t.Signature == "" || now.Signature == "" || c.compareTypes(t.Signature, now.Signature) < someFit {
		return nil
	}
	return &failure{resume.VariableUnsaved, "it " + describeChange(t.Signature, now.Signature)}
}

func (c *comparison) comparePlace(t *Task, p *Place, restarts bool) {
	saved := p.saved(t)
	match := c.now.program.Match
	if p.Kind == resume.Exit {
		match = c.now.program.MatchExit
	}
	m, why := match(saved, false)
	failed := cmp.Or(c.failureOf(p, m, why), c.signatureFailure(t, m))
	if failed == nil {
		return
	}
	severity, outcome := diag.Error, "would not load"
	if restarts && p.Kind != resume.Defer && p.Kind != resume.Exit {
		m, why := c.now.program.MatchDefers(saved, false)
		if lost := c.failureOf(p, m, why); lost == nil {
			severity, outcome = diag.Note, "would restart"
		} else if lost.why != failed.why {
			failed.why += "; nor can it restart, since " + lost.why
		}
	}
	pos, now := c.guess(saved)
	c.report(severity, pos, fmt.Sprintf("%s (%s in the release) %s: %s", describe(t, p), p.Position, outcome, failed.why),
		c.fixFor(t, p, failed.problem, now))
}

// describe names p, which is a place of t, for a message.
func describe(t *Task, p *Place) string {
	switch p.Kind {
	case resume.Start:
		return t.title() + " before its first step"
	case resume.Exit:
		return t.title() + " while its defers wait"
	case resume.Closure:
		return fmt.Sprintf("the closure %s of %s", p.Text, t.Name)
	case resume.Defer:
		return fmt.Sprintf("the pending defer %s of %s", p.Text, t.Name)
	}
	return t.title() + " at " + p.Text
}

// guess returns the place of today's source that saved most likely means, or nil. The position is then its task's, if that exists.
func (c *comparison) guess(saved *resume.Saved) (token.Position, *resume.Place) {
	if f, state := c.now.program.Guess(saved); f != nil {
		return c.now.byFrame[f].positions[state], &f.States[state]
	}
	if f := c.now.program.Task(saved.Task); f != nil {
		return c.now.byFrame[f].positions[0], nil
	}
	return token.Position{}, nil
}

// fixFor ends in the line to add, where one would help. now is the guess, or nil.
func (c *comparison) fixFor(t *Task, p *Place, problem resume.Problem, now *resume.Place) string {
	const restart = "or mark the coroutine's first task //coro:task restart"
	switch {
	case problem == resume.TaskGone:
		return fmt.Sprintf("keep the task or, if it has a new name, put this line above it: %s %s", task.WasDirective, t.Name)
	case problem == resume.CalleeChanged:
		return "keep a wait on the old callee for these saves, " + restart
	case problem == resume.VariableUnsaved && (p.Kind == resume.Closure || p.Kind == resume.Defer):
		return "keep the literal's signature, and capture only the variables that were saved, as they were; write another literal for the new code"
	case problem == resume.VariableUnsaved:
		return "after this point, use only the variables that were saved, with the types that they had, " + restart
	case problem == resume.DeferGone && p.Kind != resume.Defer:
		return c.deferFix(t, p)
	case p.Kind == resume.Closure, p.Kind == resume.Defer:
		label, ids := "", []string(nil)
		if now != nil {
			label, ids = now.Label, now.WasIDs
		}
		return "keep it or, if it has only changed, put this line above it: " + c.labelFor(t, p, label, ids)
	case now != nil:
		return "if it may go on here, put this line above: " + c.labelFor(t, p, now.Label, now.WasIDs)
	}
	return "put this line above the statement at which it may go on: " + c.labelFor(t, p, "", nil)
}

// deferFix is for a wait that is found, but not all of whose pending defers are.
func (c *comparison) deferFix(t *Task, p *Place) string {
	for i := range p.Defers {
		alone := *p
		alone.Defers = p.Defers[i : i+1]
		if _, why := c.now.program.MatchDefers(alone.saved(t), false); why != nil {
			return "keep the defer statement or, if it has only changed, put this line above it: " + c.labelFor(t, &p.Defers[i], "", nil)
		}
	}
	return "keep each defer statement before the wait, in the order that it had"
}

// labelFor returns the directive that promises p to a place that has the given label and IDs, or none.
func (c *comparison) labelFor(t *Task, p *Place, label string, ids []string) string {
	if label == "" && p.Label != "" {
		return task.ResumeDirective + " " + p.Label
	}
	line := task.ResumeDirective + " " + cmp.Or(label, c.freshLabel(t, p))
	for _, id := range append(slices.Clone(ids), p.Prints.ID()) {
		line += " was=" + id
	}
	return line
}

// freshLabel names p after what it does. One place gets the same name each time.
func (c *comparison) freshLabel(t *Task, p *Place) string {
	if label := c.suggested[p.Prints]; label != "" {
		return label
	}
	name := t.Package + "." + t.Name
	if c.labels[name] == nil {
		c.labels[name] = names.NewScope(c.now.program.Labels(name)...)
		for _, other := range c.old.Tasks {
			for i := 0; other.Name == t.Name && i < len(other.Places); i++ {
				c.labels[name].Take(other.Places[i].Label)
			}
		}
	}
	base := string(p.Kind)
	if i := strings.LastIndex(p.Callee, "."); i >= 0 && token.IsIdentifier(p.Callee[i+1:]) {
		base = names.Unexported(p.Callee[i+1:])
	} else if p.Kind == resume.Defer {
		base = "cleanup"
	}
	c.suggested[p.Prints] = c.labels[name].Claim(base)
	return c.suggested[p.Prints]
}
