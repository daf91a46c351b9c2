package task

// Three more directives serve packages whose scripts are saved:
//
//	//coro:state                    anywhere in one file: the package opts in
//	//coro:was Old                  above a type or function: what saves call it
//	//coro:resume NAME was=ID       above a wait: saves of that wait may go on here
//
// Prose that resembles one passed before they existed, so a near miss only warns.

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/diag"
)

// The directives about saved state.
const (
	StateDirective  = "//coro:state"
	WasDirective    = "//coro:was"
	ResumeDirective = "//coro:resume"
)

// StateMarks are one file's directives about saved state.
type StateMarks struct {
	OptIn       token.Pos // of its first //coro:state, if it has one
	Renames     []Rename
	Labels      []Label
	Diagnostics []diag.Diagnostic
}

// A Rename is a //coro:was.
type Rename struct {
	Pos  token.Pos
	Name *ast.Ident // of the top-level type, function or method
	Was  []string   // latest first; a method's may name its receiver, as "Guard.Walk"
}

// A Label is a //coro:resume.
type Label struct {
	Pos    token.Pos
	Name   string
	WasIDs []string
	Line   int // the one that it speaks of, whatever line directives say
}

// IsEmpty reports whether the file has no such directive, nor a near miss of one.
func (m StateMarks) IsEmpty() bool {
	return !m.OptIn.IsValid() && len(m.Renames)+len(m.Labels)+len(m.Diagnostics) == 0
}

// likeDirective captures the word after "coro:", and what follows it.
var likeDirective = regexp.MustCompile(`(?is)^(?://+|/\*)\s*coro(?:gen)?\s*:\s*(\w+)(.*?)\s*(?:\*/)?$`)

// meantDirective returns the directive that the comment is or resembles, or "" for none and for a task's.
func meantDirective(comment string) string {
	parts := likeDirective.FindStringSubmatch(comment)
	if parts == nil {
		return ""
	}
	word, operands := strings.ToLower(parts[1]), len(wordsOf(parts[2]))
	inNamespace := nearMiss.MatchString(comment) // and so is no prose
	switch {
	case editDistance(word, "task") <= 1:
	case editDistance(word, "state") <= 2 && (inNamespace || operands == 0):
		return StateDirective
	case editDistance(word, "resume") <= 2 && (inNamespace || operands <= 2):
		return ResumeDirective
	case editDistance(word, "was") <= 1 && (inNamespace || operands == 1):
		return WasDirective
	case editDistance(word, "ignore") <= 2 && (inNamespace || operands == 0):
		return IgnoreDirective
	}
	return ""
}

// editDistance counts the letters to insert, remove, replace or swap with a neighbour.
func editDistance(a, b string) int {
	if len(a) > 2*len(b) {
		return len(a) - len(b)
	}
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}

// wordsOf returns the words of a directive, up to any remark.
func wordsOf(text string) []string {
	words := strings.Fields(text)
	for i, word := range words {
		if strings.HasPrefix(word, "//") && (i > 0 || !strings.HasPrefix(word, "//coro")) {
			return words[:i]
		}
	}
	return words
}

// ScanState finds the directives about saved state in file. It judges their form, and the
// place of //coro:was. Whether a label stands above a wait takes types to tell.
func ScanState(fset *token.FileSet, file *ast.File) (marks StateMarks) {
	var documented map[*ast.CommentGroup]*ast.Ident
	for _, group := range file.Comments {
		for _, comment := range group.List {
			meant := meantDirective(comment.Text)
			if meant == "" {
				continue
			}
			at, words := fset.Position(comment.Pos()), wordsOf(comment.Text)
			var why *problem
			switch {
			case len(words) == 0 || words[0] != meant:
				marks.Diagnostics = append(marks.Diagnostics, diag.Diagnostic{
					Pos: at, Severity: diag.Warning, Cause: fmt.Sprintf("%q is not corogen's directive, and has no effect", comment.Text),
					Fix: "write " + meant + ", in lower case and with no space in it",
				})
			case meant == IgnoreDirective:
			case meant == StateDirective:
				why = marks.optIn(comment.Pos(), words[1:])
			case meant == ResumeDirective:
				why = marks.label(comment.Pos(), words[1:], fset.PositionFor(group.End(), false).Line+1)
			default:
				if documented == nil {
					documented = documentedNames(file)
				}
				why = marks.rename(comment.Pos(), words[1:], documented[group])
			}
			if why != nil {
				marks.Diagnostics = append(marks.Diagnostics, diag.Diagnostic{Pos: at, Cause: why.cause, Fix: why.fix})
			}
		}
	}
	return marks
}

func (m *StateMarks) optIn(pos token.Pos, options []string) *problem {
	if !m.OptIn.IsValid() {
		m.OptIn = pos
	}
	if len(options) > 0 {
		return &problem{fmt.Sprintf("%s has no option %q", StateDirective, options[0]), "remove it; start a remark with //"}
	}
	return nil
}

var labelName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)

func (m *StateMarks) label(pos token.Pos, words []string, line int) *problem {
	const form = "write " + ResumeDirective + " NAME, with letters, digits, _, . or -, and then any was=ID; start a remark with //"
	if len(words) == 0 || !labelName.MatchString(words[0]) {
		return &problem{ResumeDirective + " lacks a name", form}
	}
	label := Label{Pos: pos, Name: words[0], Line: line}
	for _, option := range words[1:] {
		id, ok := strings.CutPrefix(option, "was=")
		if !ok || !labelName.MatchString(id) {
			return &problem{fmt.Sprintf("unknown option %q of %s", option, ResumeDirective), form}
		}
		label.WasIDs = append(label.WasIDs, id)
	}
	m.Labels = append(m.Labels, label)
	return nil
}

func (m *StateMarks) rename(pos token.Pos, names []string, declared *ast.Ident) *problem {
	isName := func(name string) bool {
		receiver, method, qualified := strings.Cut(name, ".")
		return token.IsIdentifier(receiver) && (!qualified || token.IsIdentifier(method))
	}
	switch {
	case declared == nil:
		return &problem{
			WasDirective + " is not on a top-level type, function or method",
			"put it on the line above one; to rename a field, tag it `coro:\"was=Old\"`",
		}
	case len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !isName(name) }):
		return &problem{WasDirective + " does not give a name", "write " + WasDirective + " Old; start a remark with //"}
	}
	m.Renames = append(m.Renames, Rename{pos, declared, names})
	return nil
}

// documentedNames returns the top-level type or function that each comment documents.
func documentedNames(file *ast.File) map[*ast.CommentGroup]*ast.Ident {
	names := map[*ast.CommentGroup]*ast.Ident{}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			names[decl.Doc] = decl.Name
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok && decl.Lparen.IsValid() {
					names[spec.Doc] = spec.Name
				} else if ok {
					names[decl.Doc] = spec.Name
				}
			}
		}
	}
	return names
}
