package timer

import "github.com/corogen/corogen/runtime/internal/slots"

// arity is the number of children of a timer in the heap. Four fill a cache line, and
// make the heap half as deep as two would.
const arity = 4

func parent(i int) int { return (i - 1) / arity }

func (q *Queue) push(t *slots.Table, tm Timer) {
	q.heap = append(q.heap, tm)
	q.sift(t, len(q.heap)-1, tm)
}

func (q *Queue) removeFromHeap(t *slots.Table, i int) {
	last := q.heap[len(q.heap)-1]
	q.heap = q.heap[:len(q.heap)-1]
	if i < len(q.heap) {
		q.sift(t, i, last)
	}
}

// sift moves the gap at index i up or down to where tm belongs, and puts tm there.
func (q *Queue) sift(t *slots.Table, i int, tm Timer) {
	h := q.heap
	fillGap := func(from int) {
		h[i] = h[from]
		t.At(h[i].Slot).SetTimer(uint32(i))
		i = from
	}
	for i > 0 && tm.At < h[parent(i)].At {
		fillGap(parent(i))
	}
	for arity*i+1 < len(h) {
		first := arity*i + 1
		least := first
		for child := first + 1; child < min(first+arity, len(h)); child++ {
			if h[child].At < h[least].At {
				least = child
			}
		}
		if h[least].At >= tm.At {
			break
		}
		fillGap(least)
	}
	h[i] = tm
	t.At(tm.Slot).SetTimer(uint32(i))
}
