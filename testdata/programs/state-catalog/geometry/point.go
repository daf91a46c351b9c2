package geometry

type Shape interface{ Length() int }

type Point struct{ X, Y int }

func (p Point) Length() int { return p.X + p.Y }

//coro:was Duo
type Pair[T any] struct{ A, B T }
