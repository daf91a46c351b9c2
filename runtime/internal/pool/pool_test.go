package pool

import (
	"reflect"
	"runtime"
	"sync"
	"testing"
)

func collect() {
	runtime.GC()
	runtime.GC()
}

func TestNoValueHasTwoOwners(t *testing.T) {
	type item struct{ owner int }
	var workers sync.WaitGroup
	for worker := 1; worker <= 8; worker++ {
		workers.Go(func() {
			for round := range 200 {
				held := make([]*item, round*7)
				for i := range held {
					if held[i] = Get[item](); held[i].owner != 0 {
						t.Errorf("worker %d got a value of worker %d", worker, held[i].owner)
					}
					held[i].owner = worker
				}
				runtime.Gosched()
				for _, v := range held {
					v.owner = 0
					Put(v)
				}
			}
		})
	}
	workers.Wait()
}

func TestGetBothHandsOutEachValueOnce(t *testing.T) {
	type left struct{ taken bool }
	type right struct{ taken bool }
	for n := range 3 * cacheLen {
		for range n {
			Put(new(left))
		}
		Put(new(right))
		for range n {
			l, r := GetBoth(KeyOf((*left)(nil)), Find((*right)(nil)))
			twin, other := GetBoth(KeyOf((*left)(nil)), Find((*left)(nil)))
			for _, taken := range []*bool{&(*left)(l).taken, &(*right)(r).taken, &(*left)(twin).taken, &(*left)(other).taken} {
				if *taken {
					t.Fatalf("with %d in the pool, a value came out twice", n)
				}
				*taken = true
			}
		}
	}
}

func TestReservationSurvivesCollections(t *testing.T) {
	type item struct{ data [1 << 10]byte }
	held := make([]*item, 2000)
	Reserve(new(item), len(held))
	if n := testing.AllocsPerRun(3, func() {
		collect()
		for i := range held {
			held[i] = Get[item]()
			held[i].data[0] = 0
		}
		for _, v := range held {
			Put(v)
		}
	}); n > 5 { // a collection itself may allocate a little
		t.Errorf("%v allocations for %d values", n, len(held))
	}
}

func TestSurplusIsLeftToTheCollector(t *testing.T) {
	type item [1 << 10]byte
	var before, after runtime.MemStats
	collect()
	runtime.ReadMemStats(&before)
	pooled := Bytes()
	for range 50_000 {
		Put(new(item))
	}
	collect()
	runtime.ReadMemStats(&after)
	if kept := int64(after.HeapAlloc) - int64(before.HeapAlloc); kept > 4*stockBytes {
		t.Errorf("the pool keeps %d bytes", kept)
	}
	if Bytes() > pooled+2*stockBytes || Bytes() < stockBytes {
		t.Errorf("Bytes went from %d to %d", pooled, Bytes())
	}
}

func TestRegistryTellsManyTypesApart(t *testing.T) {
	for range 2 {
		for size := range 300 {
			sample := reflect.New(reflect.ArrayOf(size+1, reflect.TypeFor[int8]())).Interface()
			if p := find(KeyOf(sample)); p.size != size+1 {
				t.Fatalf("%T has the pool of size %d", sample, p.size)
			}
		}
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	for b.Loop() {
		Put(Get[[8]int]())
	}
}
