package savefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc64"
	"reflect"
	"sync"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// Marshal returns the file for the state that root reaches.
func Marshal(root any, config *classify.Config) (file []byte, err error) {
	err = describe(root, config, true, func(e *encoder, _ []digest) {
		file = e.tables.AppendFile(nil, e.pieces()...)
		if err := e.tables.CheckLimits(len(file)); err != nil {
			e.fail(pastLimit(err))
		} else if limit := allowance(len(file), reflect.TypeOf(root)) / 2; e.memory > limit {
			e.fail(&classify.Problem{
				What: fmt.Sprintf("the state takes %d bytes, and the limit for a file of %d is %d", e.memory, len(file), limit),
				Fix:  `keep large fields that are tagged coro:"-" behind pointers`,
			})
		}
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Checksum returns a hash of the state that root reaches.
func Checksum(root any, config *classify.Config) (sum uint64, err error) {
	err = describe(root, config, false, func(e *encoder, digests []digest) {
		e.spare = e.tables.AppendFile(e.spare[:0], e.pieces()...)
		for _, d := range digests {
			e.spare = binary.LittleEndian.AppendUint64(e.spare, d.sum)
		}
		sum = crc64.Checksum(e.spare, crcTable())
	})
	return sum, err
}

// Difference returns the difference between two states that is nearest to their roots, or nil if they are equal.
func Difference(a, b any, config *classify.Config) (*wire.Difference, error) {
	type unordered struct {
		path string
		sum  uint64
	}
	var data [2][]byte
	var rests [2][]unordered
	for i, root := range [2]any{a, b} {
		err := describe(root, config, false, func(e *encoder, digests []digest) {
			data[i] = e.tables.AppendFile(nil, e.pieces()...)
			for _, d := range digests {
				e.trail.Resume(d.at)
				rests[i] = append(rests[i], unordered{e.trail.String(), d.sum})
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if d, err := compareFiles(data[0], data[1]); d != nil || err != nil {
		return d, err
	}
	for i := range max(len(rests[0]), len(rests[1])) {
		var pair [2]unordered
		for side, rest := range rests {
			if i < len(rest) {
				pair[side] = rest[i]
			}
		}
		if pair[0] != pair[1] {
			const text = "a map whose keys lead to contents with the sum %x"
			return &wire.Difference{Path: max(pair[0].path, pair[1].path), A: fmt.Sprintf(text, pair[0].sum), B: fmt.Sprintf(text, pair[1].sum)}, nil
		}
	}
	return nil, nil
}

func compareFiles(a, b []byte) (*wire.Difference, error) {
	if bytes.Equal(a, b) { // as in nearly every tick of a SyncTest
		return nil, nil
	}
	first, err := wire.Parse(a)
	if err != nil {
		return nil, err
	}
	second, err := wire.Parse(b)
	if err != nil {
		return nil, err
	}
	return wire.Compare(first, second), nil
}

func pastLimit(err error) *classify.Problem {
	return &classify.Problem{What: err.Error(), Fix: `save less: tag fields coro:"-", or name what never changes with corostate.Asset`}
}

// describe writes the state, and lends the encoder to use unless that failed.
func describe(root any, config *classify.Config, forFile bool, use func(*encoder, []digest)) error {
	if err := classify.CheckRoot(root); err != nil {
		return err
	}
	t := reflect.TypeOf(root)
	e := spareEncoders.Get().(*encoder)
	e.universe, e.forFile = programFor(t, config).newUniverse(t, config), forFile
	e.addAssets(e.assetsOf(config))

	pointer := newSpan(e.shapeOf(t), 1)
	pointer.value(0).Set(reflect.ValueOf(root))
	if e.encode(pointer) == nil {
		if digests := e.unordered(); e.err == nil {
			e.trail.Resume(0)
			use(e, digests)
		}
	}
	err := e.err
	e.reset()
	spareEncoders.Put(e)
	return err
}

// spareEncoders keeps the tables of a game that takes a checksum in every tick.
var spareEncoders = sync.Pool{New: func() any {
	s := &session{
		assetsByID: map[address]*node{}, views: map[span]describedView{}, surrogates: map[any]any{},
		ages: map[*engine.Scheduler]engine.Ages{}, nameable: map[*shape]bool{},
	}
	return &encoder{surveyor: surveyor{session: s, regionIndex: map[span]int32{}, maps: map[address]*node{}, walked: map[span]uint64{}}}
}}

// reset lets go of the state, and keeps the memory.
func (e *encoder) reset() {
	clear(e.assetsByID)
	clear(e.views)
	clear(e.surrogates)
	clear(e.ages)
	clear(e.nameable)
	clear(e.regionIndex)
	clear(e.maps)
	clear(e.walked)
	e.assets, e.errorNames = nil, nil
	e.regions, e.stack, e.order, e.nodes = emptied(e.regions), emptied(e.stack), e.order[:0], emptied(e.nodes)
	e.queue, e.calls, e.out = emptied(e.queue), emptied(e.calls), e.out[:0]
	e.err, e.unnamed, e.memory, e.unsorted = nil, nil, 0, unsorted{}
	e.tables.Reset()
	e.trail.Reset()
}

func emptied[E any](list []E) []E {
	clear(list[:cap(list)])
	return list[:0]
}
