//go:build other

package counting

const iota = 5
