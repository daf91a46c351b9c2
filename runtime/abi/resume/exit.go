package resume

// Exit is the Kind of a call that has returned or been cut, and one of whose deferred calls is waiting.
// It has the Label and the Prints of the call's start, which tell one literal from another.
const Exit Kind = "exit"

// PlaceAt returns the place of a state, which may be the one past the last.
func (f *Frame) PlaceAt(state int) *Place {
	if state < len(f.States) {
		return &f.States[state]
	}
	place := &Place{Kind: Exit, Text: "its defers", Label: f.States[0].Label, Prints: f.States[0].Prints, Live: f.Results}
	if f.Exit != nil {
		place.Live = f.Exit
	}
	for i := range f.Defers {
		place.Pending = append(place.Pending, i)
	}
	return place
}

// MatchExit is Match for a call at its Exit. None of its statements will run again, so it needs
// only its results and its pending defers.
func (p *Program) MatchExit(saved *Saved, lenient bool) (Match, *Mismatch) {
	t := p.tasks[saved.Task]
	if t == nil {
		return Match{}, taskGone()
	}
	start := *saved
	start.Kind = Start
	for _, same := range rulesFor(&start, lenient) {
		for f := range t.statesFor(&start, same) {
			place := f.PlaceAt(len(f.States))
			loads, why := f.loads(saved, place, nil)
			if why != nil {
				return Match{}, why
			}
			defers, why := fitDefers(saved, f, place, lenient)
			return Match{Frame: f, State: len(f.States), Loads: loads, Defers: defers}, why
		}
	}
	return Match{}, placeGone(&start)
}
