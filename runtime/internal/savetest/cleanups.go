package savetest

func (g *Game) startCleanups()  {}
func (g *Game) interfereWithCleanups() {}
