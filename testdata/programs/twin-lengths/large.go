//go:build other

package main

const players = 4

var names = [...]string{"ann", "bob", "cyd"}

func scores() (all [5]int) { return all }
