package ir

import (
	"go/token"
	"go/types"

	"github.com/corogen/corogen/lower/internal/typing"
)

// IsTrivial reports whether n only moves values between variables: it calls nothing, cannot
// panic and takes no time to speak of. Traces and profiles need not know where such code stands.
func IsTrivial(n Node) bool {
	for n := range Walk(n) {
		switch n := n.(type) {
		case *Source:
			if !n.Constant {
				return false
			}
		case *Call:
			_, conversion := n.Fun.(Type)
			_, accesses := n.Fun.(*Accessor)
			if !conversion && !accesses && n.Fun != Universe("len") {
				return false
			}
		case *Select:
			return false // it may follow a nil pointer
		case *Index:
			if v := VarOf(n.X); v == nil || typing.MayBe[*types.Pointer](v.Type) {
				return false // the bounds have been tested, but a pointer to an array may be nil
			}
		case *Unary:
			if n.Op != token.NOT && n.Op != token.AND {
				return false
			}
		case Co:
			if n.Bound {
				return false
			}
		case *Verbatim, *Store, *PushDefer, *Closure, *ClosureValue, *RunDefers, *Unreachable, *Invoke, *Iterate, *Park:
			return false
		}
	}
	return true
}
