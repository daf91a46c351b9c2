package lower_test

import (
	"context"
	"fmt"
	"log"

	"github.com/corogen/corogen/lower"
)

// This lowers the patrol example, and lists the calls at which a guard can be waiting.
func ExamplePackages() {
	result, err := lower.Packages(context.Background(), lower.Config{Frames: true}, "../examples/patrol")
	if err != nil {
		log.Fatal(err) // the go command failed
	}
	for _, d := range result.Diagnostics {
		fmt.Println(d)
	}
	for _, change := range result.Changes {
		fmt.Println("out of date:", change.Path)
	}
	for _, frame := range result.Frames {
		if frame.Task == "Guard.Patrol" {
			for _, state := range frame.States[1:] { // state 0 is the start
				fmt.Println(state.Waits)
			}
		}
	}
	// Output:
	// g.WalkTo(co, wp)
	// co.Sleep(1500 * time.Millisecond)
	// co.UntilTimeout(g.SeesPlayer, time.Second/2)
	// g.Alert(co)
}
