package emit

import (
	"fmt"
	"go/token"

	"github.com/dave/dst"
)

// stamps writes the fingerprint of each declaration whose code is in the task's output, so that
// a program can tell when that is stale. They stand with their task, and not in one list, so
// that git can merge the output of two branches that edit different tasks.
func (f *file) stamps() {
	for _, stamp := range f.Stamps(f.task.Decl) {
		sum := &dst.BasicLit{Kind: token.INT, Value: fmt.Sprintf("0x%08x", stamp.Sum)}
		spec := &dst.ValueSpec{Names: []*dst.Ident{dst.NewIdent("_")}, Values: exprs(call(f.abi("Stamp"), quote(f.task.Name), quote(stamp.File), sum))}
		decl := &dst.GenDecl{Tok: token.VAR, Specs: []dst.Spec{spec}}
		if len(f.decls) == 1 {
			remark(decl, "says on stderr if the task has changed since")
		}
		f.declare("", decl)
	}
}
