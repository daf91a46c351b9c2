package resume

// Exit is the Kind of a call that has returned or been cut, and one of whose deferred calls is waiting.
// Its Label is the Frame's Literal.
const Exit Kind = "exit"

// PlaceAt returns the place of a state, which may be the one past the last.
func (f *Frame) PlaceAt(state int) *Place {
	if state < len(f.States) {
		return &f.States[state]
	}
	place := &Place{Kind: Exit, Text: "its defers", Label: f.Literal, Live: f.Results}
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
	for _, f := range t.frames {
		if f.Literal != saved.Label || f.IsClosure() {
			continue
		}
		place := f.PlaceAt(len(f.States))
		loads, why := f.loads(saved, place)
		if why != nil {
			return Match{}, why
		}
		defers, why := p.fitDefers(saved, f, place.Pending, lenient)
		return Match{Frame: f, State: len(f.States), Loads: loads, Defers: defers}, why
	}
	return Match{}, mismatch(PlaceGone, "the function literal no longer exists")
}
