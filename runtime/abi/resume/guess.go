package resume

// These serve the advice of corogen state. Nothing loads by them.

// Guess returns the state that saved most likely means, whether or not it could go on there. The Frame may be nil.
func (p *Program) Guess(saved *Saved) (_ *Frame, state int) {
	t := p.tasks[saved.Task]
	if t == nil {
		return nil, 0
	}
	for _, same := range rulesFor(saved, true) {
		for f, state := range t.statesFor(saved, same) {
			return f, state
		}
	}
	return nil, 0
}

// Labels returns those of the task that has or had the given full name.
func (p *Program) Labels(task string) (labels []string) {
	if t := p.tasks[task]; t != nil {
		for _, f := range t.frames {
			for _, places := range [][]Place{f.States, f.Defers} {
				for _, place := range places {
					labels = append(labels, place.Label)
				}
			}
		}
	}
	return labels
}
