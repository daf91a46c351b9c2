// Package script is the whole game but for its pixels and its keyboard. All that
// happens over time is a task, and all tasks share one scheduler.
//
// Good places to start are Guard.work for a guard's mind, Game.heist for the plot,
// Game.opening for a cutscene, and turret.go for bullet patterns.
//
// There are three clocks. The pause menu and the camera keep the scheduler's. The
// thief has a group, and the rest of the world has another, which slow motion slows
// by different amounts. Both are inside the level's group, which the menu pauses.
//
// A *Game is all state, so package corostate can rewind and save it, and needs no options.
//
// Distances are in tiles and angles in radians, with y pointing down.
package script

//go:generate go tool corogen -strict

//coro:state
