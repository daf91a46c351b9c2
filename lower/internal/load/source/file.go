// Package source reads Go files and directories, and tells the user's files from corogen's.
//
// The patrol's directory has guard.go, which marks Guard.Patrol, and after the first run
// guard_coro.go. The first is a source and the second its output. If guard.go is deleted,
// or loses its last task, guard_coro.go is an orphan, to be removed.
//
// A name is not enough to make a file an output, since the user may have a guard_coro.go of
// their own. It must bear corogen's header, or be what is left of an output that was cut
// off inside the header.
//
// A [Dir] lists its files under every build constraint, which the go command does not. So
// the names that it reports are the same whichever build is being loaded.
//
// # Invariants
//
//   - A [Set] reads and parses each file at most once. All builds and test variants share
//     its syntax, so nobody may change that, and a position means the same in all of them.
//   - Text has no byte order mark and no CRLF, so later stages cannot tell how a file was saved.
//   - No file that holds anything of the user's is Generated.
package source

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/memo"
	"github.com/corogen/corogen/lower/internal/task"
)

const (
	outputSuffix     = "_coro.go"
	testSuffix       = "_test.go"
	testOutputSuffix = "_coro" + testSuffix
)

// A File is a Go file on disk: the user's, or an earlier output.
type File struct {
	Path      string
	Text      []byte // with no BOM and with LF line ends
	ReadError error
	Generated bool // it is corogen's to replace or remove
	Parsed    func() *Parsed
}

// Parsed is as much of a File as the parser can make out.
type Parsed struct {
	Syntax       *ast.File
	SyntaxErrors []diag.Diagnostic
	Marks        []task.Mark
	Refusals     []diag.Diagnostic // of directives
	State        task.StateMarks
}

// A Set is the files that one load has read. It is safe for concurrent use.
type Set struct {
	Fset  *token.FileSet
	files memo.Map[string, *File]
}

// NewSet returns a Set that has read nothing.
func NewSet() *Set { return &Set{Fset: token.NewFileSet()} }

// Get returns the file at an absolute path, which it reads the first time.
func (s *Set) Get(path string) *File {
	return s.files.Get(path, func() *File { return s.read(path) })
}

func (s *Set) read(path string) *File {
	text, err := os.ReadFile(path)
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if err == nil && text == nil {
		text = []byte{} // an empty output is stale, and not missing
	}
	src := &File{Path: path, Text: text, ReadError: err}
	// An output may vanish under our hands when a concurrent run removes an orphan.
	src.Generated = IsOutputName(path) && (hasHeader(text) || errors.Is(err, os.ErrNotExist) && !isLink(path))
	if !src.Generated && IsOutputName(path) && err == nil && isRemnant(text) {
		// Without a task file beside it, it may be a file that the user has only just made.
		src.Generated = s.Get(src.SourcePath()).HasDirective()
	}
	src.Parsed = sync.OnceValue(func() *Parsed { return src.parse(s.Fset) })
	return src
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func (src *File) parse(fset *token.FileSet) *Parsed {
	p := new(Parsed)
	p.Syntax, p.SyntaxErrors = Parse(fset, src.Path, src.Text)
	if src.ReadError != nil {
		p.SyntaxErrors = []diag.Diagnostic{{Cause: src.ReadError.Error()}}
	}
	if len(p.SyntaxErrors) > 0 && src.ReadError == nil && IsOutputName(src.Path) {
		p.SyntaxErrors[0].Fix = "corogen leaves this file alone, as it lacks the header; if it is a damaged output, delete it"
	}
	if !src.Generated {
		p.Marks, p.Refusals = task.Scan(fset, p.Syntax)
		p.State = task.ScanState(fset, p.Syntax)
	}
	return p
}

// Parse returns as much of the file as it can make out.
func Parse(fset *token.FileSet, path string, text []byte) (*ast.File, []diag.Diagnostic) {
	syntax, err := parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
	list, _ := errors.AsType[scanner.ErrorList](err)
	var syntaxErrors []diag.Diagnostic
	for _, e := range list {
		syntaxErrors = append(syntaxErrors, diag.Errorf(e.Pos, "syntax error: %s", e.Msg))
	}
	return syntax, syntaxErrors
}

// hasHeader looks on every line above the package clause, since tools put licences first.
func hasHeader(text []byte) bool {
	for line := range bytes.Lines(text) {
		if string(bytes.TrimRight(line, "\x00 \t\n")) == task.Header {
			return true
		}
		if bytes.HasPrefix(line, []byte("package ")) {
			break
		}
	}
	return false
}

// isRemnant reports whether text is what a crash or a full disk may leave of an output: nothing,
// or a part of its first line, perhaps followed by zeros. To replace it loses nobody's work.
func isRemnant(text []byte) bool {
	return strings.HasPrefix(task.Header, string(bytes.TrimRight(text, "\x00 \t\r\n")))
}

// mentionsCoro spares the parsing of files that can hold neither a directive nor an import of coro.
func (src *File) mentionsCoro() bool {
	return !src.Generated && bytes.Contains(bytes.ToLower(src.Text), []byte("coro"))
}

// OptsIn reports whether the file has //coro:state.
func (src *File) OptsIn() bool { return src.mentionsCoro() && src.Parsed().State.OptIn.IsValid() }

// HasDirective reports whether the file marks a task or opts in, and so has an output. It counts
// near misses of a task's mark, and marks that a syntax error may hide.
func (src *File) HasDirective() bool {
	if !src.mentionsCoro() {
		return false
	}
	p := src.Parsed()
	return len(p.Marks)+len(p.Refusals) > 0 || src.OptsIn() || len(p.SyntaxErrors) > 0 && bytes.Contains(src.Text, []byte(task.Directive))
}

// UsesCoro reports whether the compiler may have something to generate or to note in the file.
func (src *File) UsesCoro() bool {
	return src.HasDirective() || src.mentionsCoro() && (task.Imports(src.Parsed().Syntax, task.CoroPath) || !src.Parsed().State.IsEmpty())
}

// UsesCgo reports whether the file imports "C".
func (src *File) UsesCgo() bool {
	return bytes.Contains(src.Text, []byte(`"C"`)) && task.Imports(src.Parsed().Syntax, "C")
}

// IsTest reports whether only go test builds the file.
func (src *File) IsTest() bool { return strings.HasSuffix(src.Path, testSuffix) }

// OutputPath names the file generated for src.
func (src *File) OutputPath() string {
	if stem, ok := strings.CutSuffix(src.Path, testSuffix); ok {
		return stem + testOutputSuffix
	}
	return strings.TrimSuffix(src.Path, ".go") + outputSuffix
}

// SourcePath names the file from which src, an output, is generated.
func (src *File) SourcePath() string {
	if stem, ok := strings.CutSuffix(src.Path, testOutputSuffix); ok {
		return stem + testSuffix
	}
	return strings.TrimSuffix(src.Path, outputSuffix) + ".go"
}

// IsOutputName reports whether path is named like a file that corogen generates.
func IsOutputName(path string) bool {
	return strings.HasSuffix(path, outputSuffix) || strings.HasSuffix(path, testOutputSuffix)
}

// IsSkipped reports whether the go command passes over a file or directory for its name alone.
func IsSkipped(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}
