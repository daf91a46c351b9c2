package timer

// Room is the memory that a Queue has at one time.
type Room struct {
	heap  []Timer
	wheel *wheel
	pages []*[chunkPageLen]chunk
}

// RoomOf returns the memory of q.
func RoomOf(q *Queue) Room {
	if q.wheel == nil {
		return Room{heap: q.heap}
	}
	return Room{q.heap, q.wheel, q.wheel.pages}
}

// Regain gives q, which a rollback has taken back, the room that it had just before. The
// ticks that are played again then need not allocate it again.
func Regain(q *Queue, later Room) {
	if cap(later.heap) > cap(q.heap) {
		q.heap = append(later.heap[:0], q.heap...)
	}
	if q.wheel == nil && later.wheel != nil {
		*later.wheel = wheel{}
		q.wheel = later.wheel
	}
	if w := q.wheel; w != nil && w == later.wheel && len(later.pages) > len(w.pages) {
		copy(later.pages, w.pages)
		w.pages = later.pages
	}
}
