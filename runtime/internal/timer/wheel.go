package timer

import (
	"iter"
	"time"

	"github.com/corogen/corogen/runtime/internal/slots"
)

const (
	// BucketSpan is the time that a bucket of the wheel covers, about 4 ms.
	BucketSpan = time.Duration(1 << bucketBits)

	bucketBits = 22
	wheelLen   = 4096
	slackBits  = 64 - slots.Bits - bucketBits

	// A timer's address in the wheel is its chunk, and then indexBits for its index there.
	indexBits    = 4
	chunkLen     = 1<<indexBits - 1 // with its header, a chunk fills two cache lines
	chunkPageLen = 64
)

// A wheel files timers in buckets by their time. A bucket is a list of chunks, of which
// only the first may be partly filled. Chunks are numbered from 1, and 0 ends a list.
type wheel struct {
	heads  [wheelLen]uint32
	pages  []*[chunkPageLen]chunk
	chunks uint32 // the highest number
	free   uint32 // the list of chunks that are in no bucket
}

type chunk struct {
	next   uint32
	len    uint16
	bucket uint16 // its index in heads
	timers [chunkLen]packedTimer
}

// A packedTimer holds, from its top bit down, a slot, a slack and an offset in the bucket.
type packedTimer uint64

func pack(tm Timer) packedTimer {
	return (packedTimer(tm.Slot)<<slackBits|packedTimer(tm.Slack))<<bucketBits | packedTimer(tm.At&(BucketSpan-1))
}

func (p packedTimer) slot() uint32 { return uint32(p >> (slackBits + bucketBits)) }

func (p packedTimer) unpack(bucket int64) Timer {
	at := time.Duration(bucket<<bucketBits) + time.Duration(p)&(BucketSpan-1)
	return Timer{At: at, Slot: p.slot(), Slack: uint32(p>>bucketBits) & (1<<slackBits - 1)}
}

// bucketOf counts buckets from time 0, without wrapping round the wheel.
func bucketOf(t time.Duration) int64 { return int64(t >> bucketBits) }

func fitsWheel(tm Timer, now time.Duration) bool {
	ahead := bucketOf(tm.At) - bucketOf(now)
	return ahead > 0 && ahead < wheelLen && tm.Slack < 1<<slackBits
}

func (w *wheel) chunk(i uint32) *chunk { return &w.pages[i/chunkPageLen][i%chunkPageLen] }

func (w *wheel) addChunk() {
	w.chunks++
	if int(w.chunks/chunkPageLen) == len(w.pages) {
		w.pages = append(w.pages, new([chunkPageLen]chunk))
	}
	w.chunk(w.chunks).next, w.free = w.free, w.chunks
}

func (w *wheel) add(t *slots.Table, tm Timer) {
	bucket := bucketOf(tm.At) % wheelLen
	head := &w.heads[bucket]
	if *head == 0 || w.chunk(*head).len == chunkLen {
		if w.free == 0 {
			w.addChunk()
		}
		i := w.free
		c := w.chunk(i)
		w.free = c.next
		c.next, c.len, c.bucket = *head, 0, uint16(bucket)
		*head = i
	}
	c := w.chunk(*head)
	c.timers[c.len] = pack(tm)
	t.At(tm.Slot).SetTimer(inWheel | *head<<indexBits | uint32(c.len))
	c.len++
}

func (w *wheel) get(address uint32, now time.Duration) Timer {
	c := w.chunk(address >> indexBits)
	ahead := (int64(c.bucket) - bucketOf(now)) & (wheelLen - 1)
	return c.timers[address%(1<<indexBits)].unpack(bucketOf(now) + ahead)
}

// remove fills the gap that it leaves with the bucket's newest timer.
func (w *wheel) remove(t *slots.Table, address uint32) {
	c := w.chunk(address >> indexBits)
	head := &w.heads[c.bucket]
	first := w.chunk(*head)
	first.len--
	newest := first.timers[first.len]
	c.timers[address%(1<<indexBits)] = newest
	t.At(newest.slot()).SetTimer(inWheel | address)
	if first.len == 0 {
		w.dropHead(head)
	}
}

// dropHead frees the first chunk of a bucket.
func (w *wheel) dropHead(head *uint32) {
	i := *head
	c := w.chunk(i)
	*head = c.next
	c.next, w.free = w.free, i
}

func (w *wheel) addresses() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, i := range &w.heads {
			for ; i != 0; i = w.chunk(i).next {
				for index := range uint32(w.chunk(i).len) {
					if !yield(i<<indexBits | index) {
						return
					}
				}
			}
		}
	}
}
