// A generic function or method takes its type arguments from wherever it is assigned.
// In a literal or a send, gc 1.27.3 crashes on a method without them, so there they are written.
package main

import (
	"fmt"

	"github.com/corogen/corogen/runtime/coro"
)

func main() {
	coro.Run(runTask())
	for format := range formatsGen(Style{"yield "}).All() {
		fmt.Println(format(1))
	}
}

type Format func(int8) string

type Style struct{ prefix string }

func plain[T any](v T) string         { return fmt.Sprintf("%T", v) }
func (s Style) Of[T any](v T) string  { return s.prefix + plain(v) }
func convert[R ~string, T any](v T) R { return R(plain(v)) }
func style(prefix string) Style       { fmt.Println("style", prefix); return Style{prefix} }

type Column struct {
	Format Format
	Width  int8
}

//coro:task
func wait(co *coro.Co, n int8) int8 {
	co.Yield()
	fmt.Println("wait", n)
	return n
}

//coro:task
func pick(co *coro.Co, s Style) (Format, int8) { return s.Of, wait(co, 0) }

//coro:task
func run(co *coro.Co) {
	fmt.Println(Format(plain)(wait(co, 1)), Format(style("a ").Of)(wait(co, 2)))
	for _, c := range []Column{{plain, wait(co, 3)}, {Format: style("b ").Of[int8], Width: wait(co, 4)}, {convert, wait(co, 5)}} {
		fmt.Println(c.Format(wait(co, c.Width)))
	}
	byWidth := map[int8]Format{1: plain, 2: style("c ").Of[int8], wait(co, 6): convert}
	fmt.Println(byWidth[1](0), byWidth[2](0), byWidth[6](0))

	queue := make(chan Format, 3)
	queue <- plain
	select { //coro:ignore
	case queue <- style("d ").Of[int8]:
	case chan int8(nil) <- wait(co, 7):
	}
	queue <- Style{fmt.Sprint(wait(co, 8), " ")}.Of[int8]
	close(queue)
	for format := range queue {
		fmt.Println(format(wait(co, 9)))
	}
	format, n := pick(co, Style{"e "})
	fmt.Println(format(n))
}

//coro:task
func formats(y *coro.Yielder[Format], s Style) {
	y.Yield(plain)
	y.Yield(s.Of)
}
