package scene

import (
	"embed"
	"slices"
)

// Released lists the workloads that the release can run too.
var Released = []Kind{
	Patrol, HeavyPatrol, GroupedPatrol, Watch, Bullets, Generator, Resume, Depth, Asleep,
	CallAtOnce, CallSuspending, CallInterface, CallValue,
	Start, Spawn, Replace, SetSpeed, Sleep, GroupedSleep, RangeSlice, RangeValues, RangeIterator,
}

// ReleasedSource holds their files, which must compile alone and against the release.
//
//go:embed released.go scene.go vec.go
//go:embed bullets.go call.go dynamic.go generator.go group.go heavy.go patrol.go range.go resume.go start.go watch.go
var ReleasedSource embed.FS

// FindReleased returns the one of Released that has a name.
func FindReleased(name string) (k Kind, found bool) {
	i := slices.IndexFunc(Released, func(k Kind) bool { return k.Name == name })
	if i < 0 {
		return k, false
	}
	return Released[i], true
}
