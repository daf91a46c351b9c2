package source

import "go/ast"

// usedAsValue returns the names that d's sources mention other than in a call or a declaration:
// "walk" for an identifier, and ".Patrol" for a selector.
func (d *Dir) usedAsValue() map[string]bool {
	names := make(map[string]bool)
	for _, src := range d.Sources {
		skipped := make(map[ast.Node]bool)
		for n := range ast.Preorder(src.Parsed().Syntax) {
			switch n := n.(type) {
			case *ast.FuncDecl:
				skipped[n.Name] = true
			case *ast.Field:
				for _, name := range n.Names {
					skipped[name] = true
				}
			case *ast.CallExpr:
				skipped[n.Fun] = true
			case *ast.ParenExpr:
				skipped[n.X] = skipped[n]
			case *ast.IndexExpr:
				skipped[n.X] = true // a task that is not generic takes no index
			case *ast.SelectorExpr:
				skipped[n.X], skipped[n.Sel] = true, true
				if !skipped[n] {
					names["."+n.Sel.Name] = true
				}
			case *ast.Ident:
				names[n.Name] = names[n.Name] || !skipped[n]
			}
		}
	}
	return names
}
