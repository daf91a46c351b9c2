package emit

// Reflection gives a local type no more than its own name, which the task's source and other tasks may
// use too. So in a package with //coro:state each is followed by a marker that gives it a name for saves:
//
//	type tally struct{ n int }
//	abi.NameLocalType(struct{ local *tally `corogen:"Guard.Patrol#tally"` }{})

import (
	"fmt"
	"go/token"

	"github.com/dave/dst"
	"github.com/dave/dst/dstutil"

	"github.com/corogen/corogen/lower/internal/catalog"
)

// markLocalTypes adds the markers to decl.
func (f *file) markLocalTypes(decl dst.Decl) {
	if f.Catalog == nil || len(f.copiedTypes) == 0 {
		return
	}
	dstutil.Apply(decl, nil, func(c *dstutil.Cursor) bool {
		stmt, ok := c.Node().(*dst.DeclStmt)
		if !ok || c.Index() < 0 {
			return true
		}
		for _, spec := range stmt.Decl.(*dst.GenDecl).Specs {
			if source := f.copiedTypes[spec]; source != nil && source.Name.Name != "_" && !source.Assign.IsValid() && source.TypeParams == nil {
				marker := f.marker(source.Name.Name, catalog.LocalTypeName(f.task.Decl, source.Name.Name, source.Name.Pos()))
				onOwnLines([]dst.Stmt{stmt, marker})
				c.InsertAfter(marker)
			}
		}
		return true
	})
}

func (f *file) marker(typeName, savedName string) dst.Stmt {
	member := field(dst.NewIdent("local"), star(dst.NewIdent(typeName)))
	member.Tag = &dst.BasicLit{Kind: token.STRING, Value: fmt.Sprintf("`corogen:%q`", f.task.Name+"#"+savedName)}
	return evaluate(call(f.abi("NameLocalType"), &dst.CompositeLit{Type: &dst.StructType{Fields: fields(onOwnLines([]*dst.Field{member})...)}}))
}
