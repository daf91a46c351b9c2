package task

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"strconv"
	"strings"

	"github.com/corogen/corogen/lower/internal/diag"
)

// Directive is the comment that marks a task.
const Directive = "//coro:task"

// IgnoreDirective silences the warnings about its line.
const IgnoreDirective = "//coro:ignore"

// A Mark is a function that carries the directive, or a near miss of it.
type Mark struct {
	Decl *ast.FuncDecl
	Options
	Refused bool // Scan has said why the function cannot be a task
}

// Options are what may follow the directive.
type Options struct {
	MaxFrame int64 // in bytes, or 0
	// Restart lets a save that no longer loads start the task again.
	Restart bool
}

// nearMiss matches any other directive in corogen's namespace, and the right
// words in the wrong form. Prose that starts with those words does not match.
var nearMiss = regexp.MustCompile(`(?i)^(//coro(gen)?:\w|(//+|/\*)\s*coro(gen)?\s*:\s*task(\s+\w+=\S*)*\s*(\*/)?$)`)

// Scan finds the marked functions of a file, in source order, and refuses
// directives that are misspelt or misplaced.
func Scan(fset *token.FileSet, file *ast.File) ([]Mark, []diag.Diagnostic) {
	var marks []Mark
	var refusals []diag.Diagnostic
	decls := file.Decls
	for _, group := range file.Comments {
		for len(decls) > 0 && decls[0].End() <= group.Pos() {
			decls = decls[1:]
		}
		// The function that the comment precedes, if it is outside all declarations.
		var next *ast.FuncDecl
		if len(decls) > 0 && file.Package < group.Pos() && group.End() <= decls[0].Pos() {
			next, _ = decls[0].(*ast.FuncDecl)
		}
		for _, comment := range group.List {
			if !nearMiss.MatchString(comment.Text) || meantDirective(comment.Text) != "" {
				continue
			}
			options, problem := parseDirective(comment.Text)
			if problem == nil {
				problem = checkPlace(file, group, next)
			}
			if problem != nil {
				refusals = append(refusals, diag.Diagnostic{Pos: fset.Position(comment.Pos()), Cause: problem.cause, Fix: problem.fix})
			}
			if next == nil {
				continue
			}
			if len(marks) == 0 || marks[len(marks)-1].Decl != next {
				marks = append(marks, Mark{Decl: next})
			} else if problem == nil {
				refusals = append(refusals, diag.Errorf(fset.Position(comment.Pos()), "%s has a second %s", next.Name, Directive).
					WithFix("keep one directive, with all the options"))
			}
			mark := &marks[len(marks)-1]
			mark.Options = options
			mark.Refused = mark.Refused || problem != nil
		}
	}
	return marks, refusals
}

type problem struct{ cause, fix string }

func parseDirective(text string) (options Options, _ *problem) {
	words := strings.Fields(text)
	if words[0] != Directive {
		return Options{}, &problem{
			fmt.Sprintf("%q is not corogen's directive", text),
			"write " + Directive + ", in lower case and with no space in it",
		}
	}
	for _, option := range words[1:] {
		if strings.HasPrefix(option, "//") {
			break
		}
		if option == "restart" {
			options.Restart = true
			continue
		}
		name, value, _ := strings.Cut(option, "=")
		if name != "maxframe" {
			return Options{}, &problem{
				fmt.Sprintf("unknown option %q of %s", option, Directive),
				"the options are maxframe=BYTES and restart; start a remark with //",
			}
		}
		if options.MaxFrame != 0 {
			return Options{}, &problem{"maxframe is given twice", "keep one"}
		}
		var err error
		if options.MaxFrame, err = strconv.ParseInt(value, 10, 64); err != nil || options.MaxFrame <= 0 {
			return Options{}, &problem{
				fmt.Sprintf("%q does not give a size", option),
				"write a positive number of bytes, with no spaces: maxframe=64",
			}
		}
	}
	return options, nil
}

func checkPlace(file *ast.File, group *ast.CommentGroup, fn *ast.FuncDecl) *problem {
	if fn == nil {
		return &problem{
			Directive + " is not on a function or method declaration",
			"put it on the line above a top-level func; to make a task of a literal, pass it to coro.Func inside a task",
		}
	}
	name := fn.Name.Name
	switch {
	case fn.Doc != group:
		return &problem{
			fmt.Sprintf("%s is detached from func %s", Directive, name),
			"put it on a line of its own directly above func, with no blank line between",
		}
	case fn.Body == nil:
		return &problem{name + " has no body to lower", "give it a body, or remove the directive"}
	case name == "_":
		return &problem{"a task cannot be named _, as nothing could start it", "give it a name"}
	case fn.Recv == nil && (name == "init" || name == "main" && file.Name.Name == "main"):
		return &problem{
			name + " cannot be a task, as Go calls it without a *coro.Co",
			"move its body to a task, and call coro.Run with that task's constructor",
		}
	case Imports(file, "C"):
		return &problem{
			fmt.Sprintf("task %s is in a cgo file", name),
			`move it to a file without import "C", and reach C through ordinary functions`,
		}
	}
	return nil
}

// Imports reports whether file imports the package with the given path.
func Imports(file *ast.File, path string) bool {
	for _, spec := range file.Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); imported == path {
			return true
		}
	}
	return false
}
