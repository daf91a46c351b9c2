package twin

// A shape is the text of what matters in a declaration. Twins with equal shapes mean the
// same, provided that the names in them do. Bodies, comments, the names of parameters and
// the local names of imports are left out.

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"

	"github.com/corogen/corogen/lower/internal/typing"
)

// A shaper writes the shapes of one file's syntax.
type shaper struct {
	strings.Builder
	file    *File
	library Library
	// typeOnly leaves out of an expression what cannot change its type.
	typeOnly bool
}

// typeShape returns the shape of the type of what d declares. For a type that is its definition.
func (d *declaration) typeShape(library Library) string {
	s := &shaper{file: d.file, library: library}
	s.WriteString(d.kind.String())
	switch {
	case d.function != nil:
		fmt.Fprint(s, d.file.Tasks[d.function], hasPointerReceiver(d.function))
		s.write(d.function.Type)
	case d.spec != nil:
		s.writeHeader(d.spec)
		s.write(d.spec.Type)
	case d.typ != nil:
		s.write(d.typ)
	default:
		if d.kind == token.VAR {
			fmt.Fprint(s, "=", d.position)
		}
		s.typeOnly = true
		s.write(d.value)
	}
	return s.String()
}

// valueShape returns the shape of a constant's value.
func (d *declaration) valueShape(library Library) string {
	s := &shaper{file: d.file, library: library}
	s.WriteString(d.typeShape(library))
	if d.kind == token.CONST && d.value != nil {
		s.write(d.value)
		if strings.Contains(s.String(), "iota") {
			fmt.Fprint(s, d.position)
		}
	}
	return s.String()
}

// memberShape returns the shape of a type as far as it decides what the selector
// x.name means: the fields and methods of that name, and those that are embedded.
// For the name "" that is little more than the kind of a struct or interface.
func (d *declaration) memberShape(name string, library Library) string {
	if d.spec == nil || membersOf(d.spec.Type) == nil {
		return d.typeShape(library)
	}
	s := &shaper{file: d.file, library: library}
	s.writeHeader(d.spec)
	fmt.Fprintf(s, "%T", ast.Unparen(d.spec.Type))
	for _, field := range membersOf(d.spec.Type).List {
		if declares(field, name) || field.Names == nil && name != "" {
			fmt.Fprint(s, field.Names == nil)
			s.write(field.Type)
		}
	}
	return s.String()
}

func (s *shaper) writeHeader(spec *ast.TypeSpec) {
	fmt.Fprint(s, spec.Assign.IsValid())
	if spec.TypeParams != nil {
		s.write(spec.TypeParams)
	}
}

func (s *shaper) write(n ast.Node) {
	if n != nil {
		ast.Inspect(n, s.visit)
	}
}

func (s *shaper) visit(n ast.Node) (descend bool) {
	switch n := n.(type) {
	case nil:
		s.WriteString(")")
		return false
	case *ast.CommentGroup:
		return false
	case *ast.Ident:
		name := n.Name
		if s.typeOnly && name == "false" {
			name = "true"
		}
		fmt.Fprint(s, " ", name, s.file.imported(".", s.library))
		return false
	case *ast.BasicLit:
		fmt.Fprint(s, " ", n.Kind)
		if !s.typeOnly {
			s.WriteString(n.Value)
		}
		return false
	case *ast.SelectorExpr:
		if name, ok := n.X.(*ast.Ident); ok {
			if paths := s.file.imported(name.Name, s.library); paths != nil {
				fmt.Fprint(s, paths, n.Sel.Name)
				return false
			}
		}
	case *ast.FuncLit:
		s.write(n.Type)
		return false
	case *ast.FuncType:
		s.writeSignature(n)
		return false
	case *ast.CompositeLit:
		s.writeLiteral(n)
		return false
	case *ast.ArrayType:
		s.WriteString("[")
		s.writeValue(n.Len)
		s.WriteString("]")
		s.write(n.Elt)
		return false
	case *ast.Field:
		fmt.Fprint(s, len(n.Names))
		if n.Tag != nil {
			s.WriteString(n.Tag.Value)
		}
	case *ast.ChanType:
		fmt.Fprint(s, n.Dir)
	case *ast.UnaryExpr:
		fmt.Fprint(s, n.Op)
	case *ast.BinaryExpr:
		fmt.Fprint(s, n.Op)
	}
	fmt.Fprintf(s, "%T(", n)
	return true
}

// writeValue writes a constant whose value matters.
func (s *shaper) writeValue(e ast.Expr) {
	typeOnly := s.typeOnly
	s.typeOnly = false
	s.write(e)
	s.typeOnly = typeOnly
}

func (s *shaper) writeSignature(signature *ast.FuncType) {
	s.WriteString("func")
	if signature.TypeParams != nil {
		s.write(signature.TypeParams)
	}
	for _, list := range []*ast.FieldList{signature.Params, signature.Results} {
		s.WriteString("(")
		if list != nil {
			for _, field := range list.List {
				for range max(1, len(field.Names)) {
					s.write(field.Type)
				}
			}
		}
		s.WriteString(")")
	}
}

func (s *shaper) writeLiteral(lit *ast.CompositeLit) {
	s.write(lit.Type)
	s.WriteString("{")
	if typing.IsCounted(lit) {
		for _, element := range lit.Elts {
			if entry, keyed := element.(*ast.KeyValueExpr); keyed {
				s.writeValue(entry.Key)
			}
			s.WriteString(",")
		}
	}
	s.WriteString("}")
}

func hasPointerReceiver(function *ast.FuncDecl) bool {
	if function.Recv.NumFields() == 0 {
		return false
	}
	_, pointer := ast.Unparen(function.Recv.List[0].Type).(*ast.StarExpr)
	return pointer
}

// membersOf returns the fields of a struct type or the methods of an interface type, or nil.
func membersOf(e ast.Expr) *ast.FieldList {
	switch e := ast.Unparen(e).(type) {
	case *ast.StructType:
		return e.Fields
	case *ast.InterfaceType:
		return e.Methods
	}
	return nil
}

func declares(field *ast.Field, name string) bool {
	for _, ident := range field.Names {
		if ident.Name == name {
			return true
		}
	}
	return false
}
