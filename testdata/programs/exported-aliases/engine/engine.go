package engine

import "example/exported-aliases/engine/internal/core"

type (
	Shape        = core.Shape
	JointRef     = *core.Joint
	Grid[T any]  = core.Grid[T]
	Named[V any] = core.Map[string, V]
	Sprite       = sprite
)

type sprite struct{ Frame int }

func Square() *core.Shape          { return &core.Shape{Sides: 4} }
func Hinge() *core.Joint           { return &core.Joint{Angle: 90} }
func Board() core.Grid[core.Shape] { return core.Grid[core.Shape]{Cells: []core.Shape{{Sides: 3}}} }
func Score() core.Map[string, int] { return core.Map[string, int]{Key: "ann", Value: 2} }
func Hero() sprite                 { return sprite{1} }
func Background() core.Layer       { return core.Layer{Depth: 9} }
