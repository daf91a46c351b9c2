package savefile_test

// Most changes to a file's bytes break its syntax, and never reach the checks behind that. The edits
// here keep it: they set, remove, copy and swap whole values.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// A site is a value in a file, or the place of a field that was left out.
type site struct {
	typ        *wire.Type // nil for a call of a chain
	name       string     // of a field, such as "Coroutine.Parent"
	start, end int
	marker     int  // the offset of a field's mask, or of the count of an element's list; or 0
	bit        byte // in that mask; 0 for an element
}

// A chart lists the sites of a file.
type chart struct {
	*wire.File
	data  []byte
	sites []site
	peers map[*wire.Type][]site
}

func newChart(t testing.TB, data []byte) *chart {
	file, err := wire.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	c := &chart{File: file, data: data, peers: map[*wire.Type][]site{}}
	for i, o := range file.Objects {
		r := file.Open(i)
		element := site{typ: o.Type}
		if o.Kind != wire.Box {
			element.marker = r.Offset() - len(wire.AppendCount(nil, o.Len))
		}
		for range o.Len {
			if o.Kind == wire.Entries {
				c.visit(&r, site{typ: o.Key})
				element.marker = 0
			}
			c.visit(&r, element)
		}
	}
	return c
}

func (c *chart) visit(r *wire.Reader, s site) {
	s.start = r.Offset()
	t := s.typ
	if t == nil {
		t = r.Choice()
	}
	switch marker := r.Offset(); t.Kind {
	case wire.Struct, wire.Call:
		for i, present := range r.Fields(t) {
			f := site{t.Fields[i].Type, t.Name + "." + t.Fields[i].Name, r.Offset(), r.Offset(), marker + i/8, 1 << (i % 8)}
			if present {
				c.visit(r, f)
			} else {
				c.add(f)
			}
		}
	case wire.List:
		for range r.Len() {
			c.visit(r, site{typ: t.Elem, marker: marker})
		}
	case wire.Variable:
		if r.IsShared() {
			r.Ref()
		} else {
			c.visit(r, site{typ: t.Elem})
		}
	default:
		r.Skip(t)
	}
	s.end = r.Offset()
	c.add(s)
}

func (c *chart) add(s site) {
	c.sites = append(c.sites, s)
	if s.start < s.end {
		c.peers[s.typ] = append(c.peers[s.typ], s)
	}
}

// editLen is the length of one edit: a byte for what it does, and two each for its site and its operand.
const editLen = 5

// What an edit does. A peer is another value of the same type.
const (
	remove = iota
	copyPeer
	swapWithPeer
	insertPeer // which adds an element, or sets a field that was left out
	setSmall
	setReference
	setEdge
	editKinds
)

var edgeNumbers = []uint64{1<<31 - 1, 1 << 32, 1 << 52, 1 << 62, math.MaxInt64, math.MaxUint64 - 3, math.MaxUint64 - 1, math.MaxUint64}

// edited returns a copy of the file with some edits. One that overlaps another is left out.
func (c *chart) edited(edits []byte) []byte {
	type splice struct {
		site
		value []byte
	}
	var splices []splice
	for ; len(edits) >= editLen; edits = edits[editLen:] {
		s, operand := c.sites[int(binary.LittleEndian.Uint16(edits[1:]))%len(c.sites)], int(binary.LittleEndian.Uint16(edits[3:]))
		peer := s
		if peers := c.peers[s.typ]; peers != nil {
			peer = peers[operand%len(peers)]
		}
		own, other := c.data[s.start:s.end], c.data[peer.start:peer.end]
		switch edits[0] % editKinds {
		case remove:
			splices = append(splices, splice{s, nil})
		case copyPeer:
			splices = append(splices, splice{s, other})
		case swapWithPeer:
			splices = append(splices, splice{s, other}, splice{peer, own})
		case insertPeer:
			s.end = s.start
			splices = append(splices, splice{s, other})
		case setSmall:
			splices = append(splices, splice{s, wire.AppendCount(nil, operand%20)})
		case setReference:
			splices = append(splices, splice{s, wire.AppendCount(nil, operand%(2*len(c.Objects)))})
		case setEdge:
			splices = append(splices, splice{s, binary.AppendUvarint(nil, edgeNumbers[operand%len(edgeNumbers)])})
		}
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(b.start, a.start) })
	data := bytes.Clone(c.data)
	limit := len(data)
	for _, s := range splices {
		if s.end > limit {
			continue
		}
		switch {
		case s.marker == 0:
		case s.bit != 0 && len(s.value) > 0:
			data[s.marker] |= s.bit
		case s.bit != 0:
			data[s.marker] &^= s.bit
		case len(s.value) == 0:
			data[s.marker]--
		case s.start == s.end:
			data[s.marker]++
		}
		data, limit = slices.Replace(data, s.start, s.end, s.value...), s.start
	}
	return data
}
