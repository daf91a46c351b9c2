package engine

// closing checks what must hold of coroutines that are ending, and of their frames.
func (v *verifier) closing() {
	s := v.s
	atRest := s.co.slot == 0 && len(s.interrupted) == 0 && len(s.cancelRequests) == 0
	for _, r := range v.records {
		rel := s.relations.read(r.slot)
		v.require(r.state != stopped || r.flags&ending != 0, r.slot, "only one that is ending has stopped")
		v.require(!r.cleansUp() || r.top != nil && rel.meta != nil, r.slot, "one that cleans up has a frame, and metadata")
		if !atRest {
			continue
		}
		v.require(r.flags&aborting == 0, r.slot, "an Abort leaves nothing behind")
		if r.state == stopped {
			first := rel.children.first
			v.require(first != 0 && s.record(first).flags&ending != 0, r.slot, "one that has stopped waits for a closing child")
		}
		if r.cleansUp() {
			v.require(v.hasExit(r), r.slot, "one that cleans up has a frame that goes on with its end")
		}
	}
}

// chain returns the frames of r, innermost first.
func (v *verifier) chain(r *record) []Frame {
	frames := []Frame{r.top}
	for i := v.s.slots.At(r.slot).Callers; i != 0; i = v.s.callers.all[i].next {
		frames = append(frames, v.s.callers.all[i].frame)
	}
	return frames
}

func (v *verifier) hasExit(r *record) bool {
	for _, f := range v.chain(r) {
		cleanup, isCleanup := f.(*cleanupFrame)
		if onFiber := asFiber(f); isCleanup && cleanup.exiting || onFiber != nil && onFiber.exiting {
			return true
		}
	}
	in := v.s.outermostInterruption(r)
	return in != nil && in.cancelled && in.awaitsArms
}

// guards checks that the Guards of each coroutine are among its frames, in their order.
func (v *verifier) guards() {
	s, entries := v.s, 0
	for _, page := range s.guards.pages {
		for i := 0; page != nil && i < len(page); i++ {
			if page[i] != (guardEntry{}) {
				entries++
			}
		}
	}
	for _, r := range v.records {
		if r.flags&guarded == 0 {
			v.require(r.flags&guardsItself == 0, r.slot, "only one that is guarded guards itself")
			continue
		}
		entries--
		entry := s.guards.of(r.slot)
		v.require(r.flags&guardsItself == 0 || entry.guardsItself(r), r.slot, "one that guards itself has its only Guard on top")
		for _, f := range v.chain(r) {
			if entry != nil && entry.frame() == f {
				entry = entry.outer
			}
		}
		v.require(entry == nil, r.slot, "a coroutine's Guards are among its frames")
	}
	v.require(entries == 0, 0, "only those that are guarded have Guards")
}
