package engine

// A family is a list of siblings, oldest first, linked through their relations.
type family struct{ first, last uint32 }

func (t *relationTable) link(f *family, slot uint32, rel *relations) {
	rel.prev = f.last
	if f.last == 0 {
		f.first = slot
	} else {
		t.of(f.last).next = slot
	}
	f.last = slot
}

func (t *relationTable) unlink(f *family, rel *relations) {
	if rel.prev == 0 {
		f.first = rel.next
	} else {
		t.of(rel.prev).next = rel.next
	}
	if rel.next == 0 {
		f.last = rel.prev
	} else {
		t.of(rel.next).prev = rel.prev
	}
}

// nextInTree returns the coroutine after slot in a walk of root's tree that takes parents
// before their children, or 0.
func (t *relationTable) nextInTree(slot, root uint32) uint32 {
	if first := t.read(slot).children.first; first != 0 {
		return first
	}
	return t.nextAfterTree(slot, root)
}

// nextAfterTree is nextInTree, but passes over the descendants of slot.
func (t *relationTable) nextAfterTree(slot, root uint32) uint32 {
	for rel := t.read(slot); slot != root; slot, rel = rel.parent, t.read(rel.parent) {
		if rel.next != 0 {
			return rel.next
		}
	}
	return 0
}

// isWithin reports whether slot is root or one of its descendants.
func (t *relationTable) isWithin(slot, root uint32) bool {
	for slot != 0 && slot != root {
		slot = t.read(slot).parent
	}
	return slot == root
}

// outermostCaller returns slot if it is no arm, and else the nearest ancestor that is none.
func (t *relationTable) outermostCaller(slot uint32) uint32 {
	for rel := t.read(slot); rel.join != nil; rel = t.of(slot) {
		slot = rel.parent
	}
	return slot
}
