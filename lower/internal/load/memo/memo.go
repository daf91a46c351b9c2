// Package memo computes a value once for each key.
package memo

import (
	"sync"
)

// A Map remembers the results of a function, for concurrent callers. The zero value is empty.
type Map[K comparable, V any] struct{ results sync.Map }

// Get returns the result for key. Only the first caller computes it, and others wait for that.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	result, ok := m.results.Load(key)
	if !ok {
		result, _ = m.results.LoadOrStore(key, sync.OnceValue(compute))
	}
	return result.(func() V)()
}
