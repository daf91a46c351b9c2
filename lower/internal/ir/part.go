package ir

// Parts are what a frame keeps of a parameter that it does not need whole.
type Parts struct {
	Vars []*Var
	// Of returns their values. whole is a variable that is assignable to the parameter.
	Of func(whole Expr) Expr
}

// An Accessor is a Select that cannot panic: of a struct's own field, or of a method of abi.Elements.
type Accessor struct {
	X    Expr
	Name string
}

func (*Accessor) expr()              {}
func (e *Accessor) children() []Node { return []Node{e.X} }

// Inputs returns the variables that have a value at the start: the Params, or their Parts.
func (f *Func) Inputs() (vars []*Var) {
	for _, param := range f.Params {
		if param.Parts != nil {
			vars = append(vars, param.Parts.Vars...)
		} else {
			vars = append(vars, param)
		}
	}
	return vars
}
