package recipes

import "github.com/corogen/corogen/runtime/coro"

// A UnitID names a unit for good, wherever it is stored.
type UnitID int

// A Unit is stored by value, and moves when the army grows or loses one.
type Unit struct {
	ID      UnitID
	X       float64
	Ordered *coro.Event[float64] // behind a pointer, so that its waiters can find it
	scripts *coro.Group
}

// An Army keeps its units packed in a slice, as an ECS keeps components.
type Army struct {
	World *coro.Group
	units []Unit
	index map[UnitID]int
	last  UnitID
}

// NewArmy returns an army with no units.
func NewArmy(world *coro.Group) *Army { return &Army{World: world, index: map[UnitID]int{}} }

// Unit returns a live unit. The pointer is good until the next Add, Remove or wait.
func (a *Army) Unit(id UnitID) *Unit { return &a.units[a.index[id]] }

// Add enlists a unit that waits for orders.
func (a *Army) Add() UnitID {
	a.last++
	u := Unit{ID: a.last, Ordered: new(coro.Event[float64]), scripts: a.World.NewGroup()}
	a.index[u.ID] = len(a.units)
	a.units = append(a.units, u)
	u.scripts.Start(a.marchTask(u.ID))
	return u.ID
}

//coro:task
func (a *Army) march(co *coro.Co, id UnitID) {
	for {
		goal := a.Unit(id).Ordered.Wait(co)
		for a.Unit(id).X < goal {
			co.Yield()
			a.Unit(id).X += co.Delta().Seconds()
		}
	}
}

// Remove ends a unit's scripts, and fills its place with the last unit.
func (a *Army) Remove(id UnitID) {
	a.Unit(id).scripts.Abort() // first, so that their defers still find the unit
	i, last := a.index[id], len(a.units)-1
	a.units[i] = a.units[last]
	a.index[a.units[i].ID] = i
	a.units[last] = Unit{}
	a.units = a.units[:last]
	delete(a.index, id)
}
