//go:build other

package limits

const Doors = 2
