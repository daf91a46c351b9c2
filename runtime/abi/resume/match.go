package resume

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Program is the version that loads.
type Program struct {
	tasks map[string]*task // by full name, and by each earlier one
}

type task struct {
	own    *Frame
	frames []*Frame // own, its literals' and its closures'
}

// NewProgram indexes frames, which it keeps.
func NewProgram(frames []*Frame) *Program {
	p := &Program{tasks: map[string]*task{}}
	for _, f := range frames {
		t := cmp.Or(p.tasks[f.FullTask()], new(task))
		p.tasks[f.FullTask()], t.frames = t, append(t.frames, f)
		if f.Literal == "" {
			t.own = f
		}
	}
	for _, f := range frames {
		for _, old := range f.Was {
			if name := f.Package + "." + old; p.tasks[name] == nil {
				p.tasks[name] = p.tasks[f.FullTask()]
			}
		}
	}
	return p
}

// Task returns the frame of the task that has or had the given full name, or nil.
func (p *Program) Task(name string) *Frame {
	if t := p.tasks[name]; t != nil {
		return t.own
	}
	return nil
}

// A Match says how to fill a struct from a [Saved]. Fields that it does not mention stay zero.
type Match struct {
	Frame  *Frame
	State  int
	Loads  []Load
	Defers []DeferMatch // one for each of the Saved's
	// ArgumentsLost is the value for the Frame's field of that name.
	ArgumentsLost bool
}

// A Load gives the Frame's Variables[To] the value of the Saved's Variables[From].
type Load struct{ To, From int }

// A DeferMatch makes the Frame's Defers[Index] pending. Its Loads are from that deferred call's own Saved.
type DeferMatch struct {
	Index int
	Loads []Load
}

// A Problem is the kind of a [Mismatch].
type Problem uint8

const (
	TaskGone        Problem = iota // no task has the name, or had it
	PlaceGone                      // no rule finds the place
	CalleeChanged                  // the wait is found, but waits on something else
	VariableUnsaved                // the new code needs a value that the file lacks
	DeferGone                      // a pending deferred call no longer exists
	NotRestartable                 // the task is not marked
)

// A Mismatch says why a Saved does not load. Its text names neither the task nor the wait.
type Mismatch struct {
	Problem Problem
	Why     string
}

func (m *Mismatch) Error() string { return m.Why }

func mismatch(problem Problem, format string, args ...any) *Mismatch {
	return &Mismatch{problem, fmt.Sprintf(format, args...)}
}

func taskGone() *Mismatch { return mismatch(TaskGone, "the task no longer exists") }

// Match finds where saved goes on. lenient adds the guesses that suit hot reload. The caller has
// yet to check that each value fits its variable's type.
func (p *Program) Match(saved *Saved, lenient bool) (Match, *Mismatch) {
	t := p.tasks[saved.Task]
	if t == nil {
		return Match{}, taskGone()
	}
	var first *Mismatch
	for _, same := range rulesFor(saved, lenient) {
		for f, state := range t.statesFor(saved, same) {
			m, why := p.fit(saved, f, state, lenient)
			if why == nil {
				return m, nil
			}
			first = cmp.Or(first, why)
		}
		if first != nil && saved.Kind != Start {
			break // a weaker rule must not move a wait or a closure that a stronger one has found
		}
	}
	return Match{}, cmp.Or(first, placeGone(saved))
}

// statesFor yields the states of t that a rule takes for the place of saved.
func (t *task) statesFor(saved *Saved, same rule) iter.Seq2[*Frame, int] {
	return func(yield func(*Frame, int) bool) {
		for _, f := range t.frames {
			for state := range f.States {
				place := &f.States[state]
				if saved.InLiteral == (f.Literal != "") && family(place.Kind) == family(saved.Kind) && same(saved, place) && !yield(f, state) {
					return
				}
			}
		}
	}
}

func placeGone(saved *Saved) *Mismatch {
	switch saved.Kind {
	case Start:
		return mismatch(PlaceGone, "the function literal no longer exists")
	case Closure:
		return mismatch(PlaceGone, "the function literal is gone, or too much has changed to tell which it is")
	case Defer:
		return mismatch(DeferGone, "the pending defer %s no longer exists", saved.Text)
	}
	return mismatch(PlaceGone, "the wait is gone, or code that can run before it has changed")
}

// family maps all waits to Call, since a label may move between them.
func family(k Kind) Kind {
	if k == Start || k == Defer || k == Closure {
		return k
	}
	return Call
}

// fit checks that saved can go on in a state that a rule has chosen.
func (p *Program) fit(saved *Saved, f *Frame, state int, lenient bool) (Match, *Mismatch) {
	place := &f.States[state]
	if !p.sameAction(saved, place) {
		return Match{}, mismatch(CalleeChanged, "it is now %s, which waits on something else", place.Text)
	}
	loads, why := f.loads(saved, place, nil)
	if why != nil {
		return Match{}, why
	}
	defers, why := fitDefers(saved, f, place, lenient)
	lost := slices.ContainsFunc(place.Live, func(i int) bool {
		_, isCopy := firstOf(f.Variables[i].Name)
		return isCopy && saved.find(&f.Variables[i]) < 0
	})
	return Match{Frame: f, State: state, Loads: loads, Defers: defers, ArgumentsLost: lost}, why
}

// sameAction reports whether the code at place can take over from what saved was doing. One
// wait of the scheduler's is as good as another, but a callee's frame must be the expected one.
func (p *Program) sameAction(saved *Saved, place *Place) bool {
	if saved.Kind == Call || place.Kind == Call || saved.Kind == Produce || place.Kind == Produce {
		return saved.Kind == place.Kind && p.sameCallee(saved, place)
	}
	return true
}

func (p *Program) sameCallee(saved *Saved, place *Place) bool {
	t := p.tasks[saved.Callee]
	return saved.Callee == place.Callee || t != nil && t == p.tasks[place.Callee]
}

// loads finds a saved value for each variable that is live at place. Those in loaded have one already, so they may lack it.
func (f *Frame) loads(saved *Saved, place *Place, loaded []int) (loads []Load, _ *Mismatch) {
	for _, to := range place.Live {
		v := &f.Variables[to]
		switch from := f.source(saved, v); {
		case from < 0 && (v.Optional || slices.Contains(loaded, to)):
		case from < 0:
			return nil, mismatch(VariableUnsaved, "%s is now needed there, and was not saved", v.Name)
		case v.Shared && !saved.Variables[from].Shared:
			return nil, mismatch(VariableUnsaved, "%s now changes after it is captured, and only a copy was saved", v.Name)
		default:
			loads = append(loads, Load{to, from})
		}
	}
	return loads, nil
}

// source returns the index of the saved value for v, or -1.
func (f *Frame) source(saved *Saved, v *Variable) int {
	wasMethod := strings.Contains(strings.TrimPrefix(saved.Task, f.Package+"."), ".")
	if v.Receiver && wasMethod && saved.Kind != Exit && len(saved.Variables) > 0 {
		return 0
	}
	return saved.find(v)
}

// fitDefers finds each pending call of saved among those of place, keeping their order.
func fitDefers(saved *Saved, f *Frame, place *Place, lenient bool) (matches []DeferMatch, _ *Mismatch) {
	candidates := place.Pending
	if saved.Listed && f.DeferList == "" {
		return nil, mismatch(DeferGone, "the calls that it deferred in a loop no longer exist")
	}
	for i := range saved.Defers {
		pending, found := &saved.Defers[i], -1
		for _, same := range literalRules(lenient) {
			if found < 0 {
				found = slices.IndexFunc(candidates, func(c int) bool { return same(pending, &f.Defers[c]) })
			}
		}
		if found < 0 && f.DeferList != "" && !saved.Listed {
			return nil, mismatch(DeferGone, "the pending defer %s no longer exists, or its function has gained a defer in a loop", pending.Text)
		} else if found < 0 {
			return nil, mismatch(DeferGone, "the pending defer %s no longer exists", pending.Text)
		}
		loads, why := f.loads(pending, &f.Defers[candidates[found]], place.Live)
		if why != nil {
			return nil, mismatch(why.Problem, "in the pending defer %s, %s", pending.Text, why.Why)
		}
		matches, candidates = append(matches, DeferMatch{candidates[found], loads}), candidates[found+1:]
	}
	return matches, nil
}

// MatchDefers returns a frame that is fit only to run the pending defers of saved, for a call that
// a restart abandons. Its State is past the last. If nothing is pending, its Frame is nil.
func (p *Program) MatchDefers(saved *Saved, lenient bool) (Match, *Mismatch) {
	if len(saved.Defers) == 0 && !saved.Listed {
		return Match{}, nil
	}
	t := p.tasks[saved.Task]
	if t == nil {
		return Match{}, mismatch(DeferGone, "the task no longer exists, and it had pending defers")
	}
	var first *Mismatch
	for _, f := range t.frames {
		if saved.InLiteral != (f.Literal != "") {
			continue
		}
		// An edited defer may use the receiver, which every wait has saved.
		m, place := Match{Frame: f, State: len(f.States)}, Place{Pending: f.PlaceAt(len(f.States)).Pending}
		for i := range f.Variables {
			if v := &f.Variables[i]; v.Receiver && f.isDeferred(i) && f.source(saved, v) >= 0 {
				m.Loads, place.Live = []Load{{i, f.source(saved, v)}}, []int{i}
			}
		}
		var why *Mismatch
		if m.Defers, why = fitDefers(saved, f, &place, lenient); why == nil {
			return m, nil
		}
		first = cmp.Or(first, why)
	}
	return Match{}, cmp.Or(first, mismatch(DeferGone, "the function literal no longer exists, and it had pending defers"))
}

func (f *Frame) isDeferred(variable int) bool {
	return slices.ContainsFunc(f.Defers, func(d Place) bool { return slices.Contains(d.Live, variable) })
}

// MatchRestart returns the start of the task of saved, which is the first call of its
// coroutine, with the arguments that it began with.
func (p *Program) MatchRestart(saved *Saved) (Match, *Mismatch) {
	f := p.Task(saved.Task)
	switch {
	case f == nil:
		return Match{}, taskGone()
	case !f.Restart || saved.InLiteral:
		return Match{}, mismatch(NotRestartable, "it is not marked //coro:task restart")
	}
	m := Match{Frame: f}
	for _, to := range f.States[0].Live {
		name := f.Variables[to].Name
		from := saved.findFirst(name)
		if i := f.source(saved, &f.Variables[to]); i >= 0 && saved.Variables[i].First {
			from = i
		}
		if from < 0 {
			return Match{}, mismatch(VariableUnsaved, "it cannot restart, since the first value of %s was not saved", name)
		}
		m.Loads = append(m.Loads, Load{to, from})
	}
	return m, nil
}
