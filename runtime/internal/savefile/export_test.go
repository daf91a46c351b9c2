package savefile

import "slices"

// RuntimePlaces lists each place of each of the runtime's tasks, as its name and its label.
func RuntimePlaces() (places []string) {
	for _, f := range runtimeFrames() {
		for _, place := range f.States {
			if place.Label == "" && slices.Contains([]string{boxedTask, cleanupTask, gateTask, "Group.Wait.park"}, f.Task) {
				continue // it takes its first step at once
			}
			places = append(places, f.FullTask()+" "+place.Label)
		}
	}
	return places
}
