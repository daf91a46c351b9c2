package runlist

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// A mirror keeps a List of rising numbers beside plain maps.
type mirror struct {
	List[int]
	next int
	live []int // in no order
	pos  map[int]uint32
	due  map[int]bool
}

func newMirror() *mirror { return &mirror{pos: map[int]uint32{}, due: map[int]bool{}} }

func (m *mirror) moved(records []int, first uint32) {
	for i, n := range records {
		m.pos[n] = first + uint32(i)
	}
}

func (m *mirror) add() {
	pos, needsRoom := m.Next()
	if needsRoom {
		pos = m.MakeRoom()
	}
	m.next++
	m.Append(pos).Records[pos%64] = m.next
	m.live, m.pos[m.next] = append(m.live, m.next), pos
}

func (m *mirror) remove(i int) {
	n, last := m.live[i], len(m.live)-1
	m.live[i], m.live = m.live[last], m.live[:last]
	m.Remove(m.PageOf(m.pos[n]), m.pos[n])
	delete(m.pos, n)
	delete(m.due, n)
}

func (m *mirror) toggle(n int) {
	m.due[n] = !m.due[n]
	if m.due[n] {
		m.SetDue(m.PageOf(m.pos[n]), m.pos[n])
	} else {
		m.ClearDue(m.pos[n])
	}
}

func (m *mirror) compare(t *testing.T) {
	t.Helper()
	if err := Verify(&m.List); err != nil {
		t.Fatal(err)
	}
	var all, due []int
	for pos, n := range m.All() {
		if m.pos[*n] != pos {
			t.Fatalf("%d is at %d, but was said to be at %d", *n, pos, m.pos[*n])
		}
		all = append(all, *n)
	}
	for _, p := range m.DuePages() {
		for marks := p.Due(); marks != 0; marks &= marks - 1 {
			due = append(due, p.Records[bits.TrailingZeros64(marks)])
		}
	}
	want := slices.Sorted(slices.Values(m.live))
	if !slices.Equal(all, want) {
		t.Fatal("the records are not those appended, in order")
	}
	if !slices.Equal(due, slices.DeleteFunc(want, func(n int) bool { return !m.due[n] })) {
		t.Fatal("the records that are due are not those marked, in order")
	}
}

func TestOrderAndMarksSurviveCompactingAndShrinking(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	m, midPass := newMirror(), 0
	for round := range 300 {
		target := []int{9000, 9000, 300, 1}[round/25%4]
		for range 1000 {
			if len(m.live) <= target-rng.IntN(min(target, 200)) {
				m.add()
			} else {
				m.remove(rng.IntN(len(m.live)))
			}
			if len(m.live) > 0 {
				m.toggle(m.live[rng.IntN(len(m.live))])
			}
		}
		if m.Compact(m.moved); m.read != 0 {
			midPass++
		}
		if round%37 == 36 {
			m.Shrink(10, m.moved)
			if len(m.pages) > pagesFor(max(m.Len(), 10)) {
				t.Fatalf("%d pages are kept for %d records", len(m.pages), m.Len())
			}
		}
		m.compare(t)
	}
	if midPass == 0 {
		t.Error("no pass was ever seen under way")
	}
}

func TestChurnKeepsTheListShort(t *testing.T) {
	const live = 5000
	rng := rand.New(rand.NewPCG(2, 2))
	m := newMirror()
	for range live {
		m.add()
	}
	for range 2000 {
		for range 100 {
			m.remove(rng.IntN(live))
			m.add()
		}
		if m.Compact(m.moved); int(m.tail) > live+3*holeLimit(live)/2 {
			t.Fatalf("%d positions for %d records", m.tail, m.Len())
		}
	}
}
