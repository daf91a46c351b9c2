package main

type Kept struct{ Name string }

func (k *Kept) Keep() { watched = append(watched, &k.Name) }
