//go:build !other

package main

import "fmt"

const (
	speed   = 1
	ratio   = 0.5
	laps    = 2
	divisor = 2
)

func announce(what string) { fmt.Println("announces", what) }

func reset()  {}
func change() {}

type Meters = int

type List [2]int

func newList(first int) List { return List{first, 2} }

type Ring *[2]int

func newRing() Ring { return new([2]int) }

type Handle struct{ fd int }

func open() Handle { return Handle{3} }

func nextID() int32 { return 1 }

type fd = int

func descriptor() fd { return 3 }
