package ir

import "github.com/corogen/corogen/lower/internal/task"

// Spawner is the generated function that starts a task as a child, with no Task in between. It takes
// the runtime's Co, then the receiver and the arguments of the task's constructor, and returns a Handle.
type Spawner struct{ Callee *task.Task }

func (Spawner) expr()            {}
func (Spawner) children() []Node { return nil }
