package core

type (
	Shape         struct{ Sides int }
	Joint         struct{ Angle int }
	Layer         struct{ Depth int }
	Grid[T any]   struct{ Cells []T }
	Map[K, V any] struct {
		Key   K
		Value V
	}
)

func (s *Shape) Split() map[string][]*Shape { return map[string][]*Shape{"left": {s}} }
