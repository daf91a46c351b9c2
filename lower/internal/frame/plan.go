package frame

import (
	"go/types"

	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
)

// A Plan holds every verdict on the tasks of one package. Nothing changes it once it is made.
type Plan struct {
	layouts   map[*ir.Func]*Layout
	locals    map[*ir.Task]*Locals
	obstacles map[*ir.Task]*Obstacle
	embedded  map[*Layout]bool
	iterators map[*task.Task]*ir.Task
}

// NewPlan lays out tasks, in two rounds. The first looks at each task alone, and ends in its
// verdict. The second links calls to callees, whose verdicts are then all known.
func NewPlan(tasks []*ir.Task) *Plan {
	p := &Plan{
		layouts:   map[*ir.Func]*Layout{},
		locals:    map[*ir.Task]*Locals{},
		obstacles: map[*ir.Task]*Obstacle{},
		embedded:  map[*Layout]bool{},
		iterators: map[*task.Task]*ir.Task{},
	}
	analysed := map[*ir.Task][]*analysis{}
	for _, t := range tasks {
		for _, fn := range t.Funcs {
			analysed[t] = append(analysed[t], analyse(fn))
		}
		if analysed[t] != nil {
			p.locals[t], p.obstacles[t] = judge(analysed[t])
		}
	}
	p.spreadObstacles(tasks)

	l := linker{plan: p, tasks: map[*types.Func]*analysis{}, funcs: map[*ir.Func]*analysis{}, iterators: map[*task.Task]*analysis{}}
	var lowered []*analysis
	for _, t := range tasks {
		funcs := analysed[t]
		if funcs == nil || p.obstacles[t] != nil {
			continue
		}
		if t.Iterator {
			l.iterators[t.Task] = funcs[0]
		} else {
			l.tasks[t.Func] = funcs[0]
		}
		lowered = append(lowered, funcs...)
		for _, a := range funcs {
			l.funcs[a.Func], p.layouts[a.Func] = a, a.Layout
		}
	}
	for _, a := range lowered {
		l.link(a)
		a.findNeedlessRunnings()
	}
	return p
}

// Frames returns the layouts of t's Funcs, or nil if t runs on a fiber.
func (p *Plan) Frames(t *ir.Task) (frames []*Layout) {
	for _, fn := range t.Funcs {
		if l := p.layouts[fn]; l != nil {
			frames = append(frames, l)
		}
	}
	return frames
}

// Of returns the layout of fn, whose task has frames.
func (p *Plan) Of(fn *ir.Func) *Layout { return p.layouts[fn] }

// Locals returns where the local types and constants of t, which has frames, are declared.
func (p *Plan) Locals(t *ir.Task) *Locals { return p.locals[t] }

// Obstacle returns why t runs on a fiber, or nil if it does not or check has said why.
func (p *Plan) Obstacle(t *ir.Task) *Obstacle { return p.obstacles[t] }

// IsEmbedded reports whether another frame holds l. Nothing releases it then, so it must
// drop its ReturnClears itself when it ends.
func (p *Plan) IsEmbedded(l *Layout) bool { return p.embedded[l] }
