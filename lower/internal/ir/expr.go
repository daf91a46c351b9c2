package ir

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A Node is an expression, an instruction, a terminator, or what fills a hole.
type Node interface {
	// children returns the nodes directly inside, in the order of the output. Some may be nil.
	children() []Node
}

// An Expr is a value or a type.
type Expr interface {
	Node
	expr()
}

// A Source is an expression or a statement as the user wrote it, but for its holes.
type Source struct {
	Syntax ast.Node
	Holes  []Hole // in source order
	// Constant reports an expression that is a constant in every build.
	Constant bool
	// Ordered reports a comparison of integers or strings, which unlike one of floats has an opposite.
	Ordered bool
}

// A Hole is a part of a Source that is written in another way. An expression is filled
// by an Expr. A statement is filled by a *Leave, *PushDefer or *Constants, or by nil if it has moved.
type Hole struct {
	Syntax ast.Node
	Fill   Node
}

// An Access says what a Ref does with its variable. Zero needs only its type, as
// in len of an array.
type Access uint8

const (
	Read    Access = 1 << iota
	Write          // of the whole or a part; Verbatim.Kills tells when it is sure and whole
	Covered        // a Read of what the same instruction has surely assigned
	Leaving        // a Write by a Leave, which Leave.Kills accounts for
)

// These stand for what only a later stage can spell.
type (
	// Ref mentions a variable of the Func.
	Ref struct {
		Var    *Var
		Access Access
	}
	// Name mentions anything else that was declared: in the universe, in a package,
	// or inside a Source.
	Name struct {
		Object   types.Object
		Embedded bool // as an embedded field, whose name it therefore fixes
		Copied   bool // the source has a predeclared name here, which another build may redeclare
	}
	// Type is a type that the source does not spell here.
	Type struct{ types.Type }
	// Generated is a function or method that generated code declares under this very name.
	Generated string
	// Co is the running Co or Yielder, as the source's type. If it is Bound, it goes on
	// meaning this coroutine when another one runs. If only its Clock is read, the runtime's own type will do.
	Co struct {
		Type         types.Type
		Bound, Clock bool
	}
	// Self is the Func's own frame.
	Self struct{}
	// Constructor is the instantiated constructor of a literal that has one.
	Constructor struct{ Func *Func }
	// Closure is a function literal that may outlive this run of Resume. It gets
	// copies of the variables in Literal, since Resume reuses its own.
	Closure struct {
		Type    Type
		Literal *Source
		BoundCo *Var // stands in Literal for the running Co, or is nil
		Binding Expr // the value of BoundCo
	}
)

// These are Go's own expressions, for the compiler's use.
type (
	// Int is an untyped constant.
	Int int64
	// Call calls a function, or converts to a type.
	Call struct {
		Fun    Expr
		Args   []Expr
		Spread bool // the last argument is followed by ...
	}
	// Select is X.Name.
	Select struct {
		X    Expr
		Name string
	}
	// Index is an element of X, or an instance of the generic X.
	Index struct {
		X       Expr
		Indices []Expr
	}
	// Suffix is X[From:].
	Suffix struct{ X, From Expr }
	// Unary is Op X. With token.MUL it follows a pointer.
	Unary struct {
		Op token.Token
		X  Expr
	}
	// Binary is X Op Y.
	Binary struct {
		X  Expr
		Op token.Token
		Y  Expr
	}
	// Composite is Type{Elements}.
	Composite struct {
		Type     Type
		Elements []Expr
	}
	// Tuple stands in a list of values for a call with several results.
	Tuple []Expr
)

// These serve UntilTimeout.
type (
	// Deadline is the time on the coroutine's clock at which After will have passed.
	Deadline struct{ After Expr }
	// Expired reports whether that time has come.
	Expired struct{ Deadline Expr }
)

// Universe mentions a predeclared name.
func Universe(name string) Name { return Name{Object: types.Universe.Lookup(name)} }

// Apply returns fun(args...).
func Apply(fun Expr, args ...Expr) *Call { return &Call{Fun: fun, Args: args} }

// Not returns !x.
func Not(x Expr) Expr { return &Unary{token.NOT, x} }

// AddressOf returns &v, through which v may be both read and written.
func AddressOf(v *Var) Expr { return &Unary{token.AND, Ref{v, Read | Write}} }

// Instance returns generic[args], or generic itself if there are no args.
func Instance(generic Expr, args []Expr) Expr {
	if len(args) == 0 {
		return generic
	}
	return &Index{generic, args}
}

// Types returns list as expressions.
func Types(list []types.Type) (exprs []Expr) {
	for _, t := range list {
		exprs = append(exprs, Type{t})
	}
	return exprs
}

// Reads returns vars as expressions.
func Reads(vars []*Var) (exprs []Expr) {
	for _, v := range vars {
		exprs = append(exprs, v)
	}
	return exprs
}

// VarOf returns the variable that e is, or nil.
func VarOf(e Expr) *Var {
	switch e := e.(type) {
	case *Var:
		return e
	case Ref:
		return e.Var
	}
	return nil
}

func (*Source) expr()     {}
func (*Var) expr()        {}
func (Ref) expr()         {}
func (Name) expr()        {}
func (Type) expr()        {}
func (Generated) expr()   {}
func (Co) expr()          {}
func (Self) expr()        {}
func (Constructor) expr() {}
func (*Closure) expr()    {}
func (Int) expr()         {}
func (*Call) expr()       {}
func (*Select) expr()     {}
func (*Index) expr()      {}
func (*Suffix) expr()     {}
func (*Unary) expr()      {}
func (*Binary) expr()     {}
func (*Composite) expr()  {}
func (Tuple) expr()       {}
func (*Deadline) expr()   {}
func (*Expired) expr()    {}
