//go:build !other

package main

const players = 3

var names = [...]string{"ann", "bob"}

func scores() (all [2]int) { return all }
