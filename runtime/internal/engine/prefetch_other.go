//go:build !amd64 || purego

package engine

func prefetch(first *record, due uint64, next *page) {}
