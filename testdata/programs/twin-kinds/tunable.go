//go:build other

package main

import "fmt"

var (
	speed, laps, divisor int
	ratio                float32
	announce             func(string)
)

func reset() {
	speed, ratio, laps = 1, 0.5, 2
	announce = func(what string) { fmt.Println("announces", what) }
}

func change() {
	speed, ratio, laps = 2, 0.25, 0
	announce = func(string) { fmt.Println("too late") }
}

func Meters(n int) int { return n * speed }

type List []int

func newList(first int) List { return List{first, 2, 3} }

type Ring []int

func newRing() Ring { return make(Ring, 4) }

type Handle string

func open() Handle { return "/dev/draw" }

func nextID() int64 { return 1 }

func descriptor() int { return 3 }
