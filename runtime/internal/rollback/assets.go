package rollback

import (
	"cmp"
	"reflect"
	"slices"
	"sort"

	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/memory"
)

// assets are ranges of addresses that are not state. They are in order, and do not overlap.
type assets []asset

type asset struct{ from, to uintptr }

func newAssets(list []classify.Asset) (all assets) {
	for _, a := range list {
		from, size := memory.Target(a.Value).Number(), uintptr(1)
		switch a.Value.Kind() {
		case reflect.Pointer:
			size = a.Value.Type().Elem().Size()
		case reflect.Slice:
			size = a.Value.Type().Elem().Size() * uintptr(a.Value.Cap())
		case reflect.Func:
			fn := a.Value.Interface()
			from = memory.Of(&fn).Plus(memory.WordSize).Load().Number()
		}
		all = append(all, asset{from, from + size})
	}
	slices.SortFunc(all, func(a, b asset) int { return cmp.Compare(a.from, b.from) })
	merged := all[:0]
	for _, a := range all {
		if last := len(merged) - 1; last >= 0 && a.from < merged[last].to {
			merged[last].to = max(merged[last].to, a.to)
		} else {
			merged = append(merged, a)
		}
	}
	return merged
}

// cover reports whether size bytes at addr lie within an asset.
func (all assets) cover(addr memory.Addr, size uintptr) bool {
	from := addr.Number()
	after := sort.Search(len(all), func(i int) bool { return all[i].from > from })
	if after == 0 {
		return false
	}
	a := all[after-1]
	return from+size <= a.to && (from < a.to || from == a.from)
}
