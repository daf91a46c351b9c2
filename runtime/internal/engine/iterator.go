package engine

// AllowStack is called before the iterator with the given source text gets a real stack. It
// reports whether that stack must stay on the scheduler's thread. c is nil in a generator.
func AllowStack(c *Co, text string) (sameThread bool) {
	return c != nil && c.s.config.SameThread
}
