// Package nocopy lets go vet report copies of a value that must keep its address.
package nocopy

// A Marker is a field of no size, which vet's check copylocks takes for a lock.
type Marker struct{}

func (*Marker) Lock()   {}
func (*Marker) Unlock() {}
