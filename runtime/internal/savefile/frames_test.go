package savefile

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The runtime's frames are described by hand, so this reads their source for what the descriptions lack.
func TestEveryFrameOfTheRuntimeIsDescribed(t *testing.T) {
	refused := strings.Fields("fiberFrame borrowFrame fiberOf recoveringFrame panickingFrame offloadFrame")
	neverSaved := strings.Fields("join finishedFrame") // the first is only ever embedded
	// These are set by a load, are part of a whole, or have a value only once the frame has returned.
	implied := strings.Fields("state deferred begun called interrupted result result2 combinator arms")

	described := map[string]*runtimeFrame{}
	for _, f := range runtimeFrames() {
		described[f.Struct] = f
	}
	var paths []string
	for _, dir := range []string{"../engine", "../../coro", "../../abi"} {
		found, _ := filepath.Glob(dir + "/*.go")
		paths = append(paths, slices.DeleteFunc(found, func(path string) bool { return strings.HasSuffix(path, "_test.go") })...)
	}
	frames := 0
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Name.Name != "Resume" || node.Recv == nil || node.Type.Params.NumFields() != 1 {
					continue
				}
				frames++
				if name := firstName(node.Recv.List[0].Type); described[name] == nil && !slices.Contains(slices.Concat(refused, neverSaved), name) {
					t.Errorf("%s: no file can hold a %s", path, name)
				}
			case *ast.TypeSpec:
				fields, isStruct := node.Type.(*ast.StructType)
				if f := described[node.Name.Name]; f != nil && isStruct {
					for _, field := range fields.Fields.List {
						for _, name := range field.Names {
							if !slices.Contains(implied, name.Name) && !f.mentions(name.Name) {
								t.Errorf("%s: a file would lose %s.%s", path, f.Struct, name.Name)
							}
						}
					}
				}
			}
		}
	}
	if frames < len(refused) {
		t.Errorf("found only %d frames", frames)
	}
}

func firstName(e ast.Expr) string {
	for node := range ast.Preorder(e) {
		if ident, ok := node.(*ast.Ident); ok {
			return ident.Name
		}
	}
	return ""
}

func (f *runtimeFrame) mentions(field string) bool {
	for _, v := range f.Variables {
		if v.Field == field {
			return true
		}
	}
	return false
}
