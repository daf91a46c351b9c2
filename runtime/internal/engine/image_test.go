package engine

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A file holds only what the images describe, so a new field would be lost without a word. Either
// add it to an image, or make sure that it decides nothing or is worked out on a load. Then list it here.
func TestImagesAccountForEveryField(t *testing.T) {
	for typ, known := range map[reflect.Type]string{
		reflect.TypeFor[persistent]():   "clock slots list callers relations guards timers tickTimers groups failures nextWatch closed",
		reflect.TypeFor[clock]():        "now delta ticks epoch",
		reflect.TypeFor[record]():       "top slot state flags",
		reflect.TypeFor[relations]():    "parent children prev next sleepSlack waitEnd waitBegan waker join group meta",
		reflect.TypeFor[metadata]():     "name waiters unhooks oldStamp longSlack closingSince lateSince lateTick",
		reflect.TypeFor[groupState]():   "outer clock s speed pauses extras _",
		reflect.TypeFor[groupExtras]():  "waiters name contexts",
		reflect.TypeFor[scaledClock]():  "rate since base baseTickStart",
		reflect.TypeFor[join]():         "arms inline long rule started decided pending winner winnerFrame failure receipts",
		reflect.TypeFor[guardEntry]():   "guard outer testedIn queuedIn",
		reflect.TypeFor[interruption](): "Guard failure awaitsArms cancelled wasInCleanup",
		reflect.TypeFor[wakerState]():   "s gen lastGen owner woken parked next",
	} {
		for f := range typ.Fields() {
			if !slices.Contains(strings.Fields(known), f.Name) {
				t.Errorf("no image accounts for %s.%s", typ.Name(), f.Name)
			}
		}
	}
}
