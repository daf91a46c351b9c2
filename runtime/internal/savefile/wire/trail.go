package wire

import (
	"slices"
	"strconv"
	"strings"
)

// A Trail remembers how a walk came to each object, so that a message can give the path from
// the root. The walk calls Enter and Leave as it goes through an object, Mark where it finds
// another, and Resume when it turns to that one. The zero value is at the root.
type Trail struct {
	nodes  []trailNode
	at     Mark
	marked Mark // no node up to this one may be dropped
}

// A Mark is a place on a Trail.
type Mark int32

type trailNode struct {
	name   string
	index  int32
	parent Mark
}

// Reset empties t, and keeps its memory.
func (t *Trail) Reset() {
	clear(t.nodes)
	*t = Trail{nodes: t.nodes[:0]}
}

// Enter goes into a field. A name that begins with a space or a bracket is shown without a dot.
func (t *Trail) Enter(name string) { t.push(name, inField) }

// EnterIndex goes into an element.
func (t *Trail) EnterIndex(i int) { t.push("", int32(i)) }

// EnterCall goes into a call of the given type.
func (t *Trail) EnterCall(call *Type) { t.push(call.Name, inCall) }

// These stand for the index of a step that has none.
const (
	inField = -1
	inCall  = -2
)

// Grow makes room for n more steps.
func (t *Trail) Grow(n int) { t.nodes = slices.Grow(t.nodes, n) }

func (t *Trail) push(name string, index int32) {
	if len(t.nodes) == cap(t.nodes) {
		t.Grow(len(t.nodes))
	}
	t.nodes = append(t.nodes, trailNode{name, index, t.at})
	t.at = Mark(len(t.nodes))
}

// Leave undoes the latest Enter or EnterIndex.
func (t *Trail) Leave() {
	left := t.at
	t.at = t.nodes[left-1].parent
	if left > t.marked {
		t.nodes = t.nodes[:left-1]
	}
}

// Mark returns the present place.
func (t *Trail) Mark() Mark {
	t.marked = Mark(len(t.nodes))
	return t.at
}

// Resume goes to a place that was marked.
func (t *Trail) Resume(m Mark) { t.at = m }

// String returns the present path, such as "Game.Guards[3].Pos". It leaves out the middle of a long one.
func (t *Trail) String() string {
	const keep = 16
	var steps []trailNode
	for m := t.at; m != 0; m = t.nodes[m-1].parent {
		steps = append(steps, t.nodes[m-1])
	}
	slices.Reverse(steps)
	if len(steps) > 2*keep {
		steps = slices.Replace(steps, keep, len(steps)-keep, trailNode{name: "…", index: inField})
	}
	var b strings.Builder
	for i, step := range steps {
		switch {
		case step.index >= 0:
			b.WriteString("[" + strconv.Itoa(int(step.index)) + "]")
		case step.index == inCall:
			if step.name != "" {
				b.WriteString(", task " + ShortName(step.name))
			}
		case i > 0 && steps[i-1].index == inCall:
			b.WriteString(", variable " + step.name)
		case b.Len() == 0 || step.name == "" || step.name[0] == ' ' || step.name[0] == '[':
			b.WriteString(step.name)
		default:
			b.WriteString("." + step.name)
		}
	}
	return b.String()
}
