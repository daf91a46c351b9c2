package frame

// An iterator's frame fills in those of the iterators that it calls, and has no real stack to
// lend to one that it ranges over. So an obstacle of one is an obstacle of all that need it,
// and the loop of a task over any of them borrows a stack.

import (
	"github.com/corogen/corogen/lower/internal/ir"
	"github.com/corogen/corogen/lower/internal/task"
)

// spreadObstacles gives each iterator among tasks the obstacle of one that it needs.
func (p *Plan) spreadObstacles(tasks []*ir.Task) {
	users := map[*task.Task][]*ir.Task{}
	var failed []*ir.Task
	for _, t := range tasks {
		if !t.Iterator {
			continue
		}
		p.iterators[t.Task] = t
		for _, used := range t.Iterators() {
			users[used] = append(users[used], t)
		}
		if p.obstacles[t] != nil {
			failed = append(failed, t)
		}
	}
	for ; len(failed) > 0; failed = failed[1:] {
		for _, user := range users[failed[0].Task] {
			if p.obstacles[user] == nil {
				p.obstacles[user], failed = p.obstacles[failed[0]], append(failed, user)
			}
		}
	}
}

// Iterator returns the IR of an iterator that a loop mentions, or nil for nil.
func (p *Plan) Iterator(it *task.Task) *ir.Task { return p.iterators[it] }

// Borrows reports whether the iterator that start begins runs on a real stack.
func (p *Plan) Borrows(start *ir.Iterate) bool {
	return start.Iterator == nil || p.obstacles[p.iterators[start.Iterator]] != nil
}
