package shadowedbuiltins

import (
	"example/shadowedbuiltins/builtin"
)

type truth = builtin.Bool

type (
	bool   struct{}
	uint8  []int
	byte   func()
	rune   map[int]int
	any    int
	error  string
	string = builtin.String
)

const (
	true  = 7
	false = 8
	nil   = 10000
)

var coro, abi, time = 20, 300, 4000

func len(string) int  { return 1 }
func panic(string)    {}
func recover() string { return "nothing to recover" }

func new(n int) *chan int {
	ch := make(chan int, 1)
	ch <- n
	close(ch)
	return &ch
}
