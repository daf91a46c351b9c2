//go:build !purego

package engine

// prefetch asks the processor for all of next, unless that is nil, and for the top frames of the records
// from first on that have a bit in due, which is not 0. Go has no such instruction, and a load in its
// place would wait for its data.
//
//go:noescape
func prefetch(first *record, due uint64, next *page)
