package runlist

// Regain gives l, which a rollback has taken back, the pages that it had just before, as later.
// The ticks that are played again then need not allocate them again.
func Regain[R any](l, later *List[R]) {
	had := len(l.pages)
	if len(later.pages) <= had {
		return
	}
	copy(later.pages, l.pages)
	clear(later.duePages[copy(later.duePages, l.duePages):])
	l.pages, l.duePages = later.pages, later.duePages
	for _, p := range l.pages[had:] {
		*p = Page[R]{}
	}
}
