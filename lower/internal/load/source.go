package load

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
	"github.com/corogen/corogen/lower/internal/task"
)

const (
	outputSuffix     = "_coro.go"
	testSuffix       = "_test.go"
	testOutputSuffix = "_coro" + testSuffix
)

// A source is a Go file on disk. It is read and parsed at most once, so all
// variants and configurations of a package share its syntax.
type source struct {
	path      string
	text      []byte // with no BOM and with LF line ends
	readError error
	generated bool // an earlier output of corogen
	parsed    func() *parsed
}

type parsed struct {
	syntax       *ast.File
	syntaxErrors []diag.Diagnostic
	marks        []task.Mark
	refusals     []diag.Diagnostic // of directives
}

// sources is the files that one load has read.
type sources struct {
	fset  *token.FileSet
	mu    sync.Mutex
	files map[string]func() *source
}

func newSources() *sources {
	return &sources{fset: token.NewFileSet(), files: make(map[string]func() *source)}
}

func (s *sources) get(path string) *source {
	s.mu.Lock()
	read, ok := s.files[path]
	if !ok {
		read = sync.OnceValue(func() *source { return s.read(path) })
		s.files[path] = read
	}
	s.mu.Unlock()
	return read()
}

func (s *sources) read(path string) *source {
	text, err := os.ReadFile(path)
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if err == nil && text == nil {
		text = []byte{} // an empty output is stale, and not missing
	}
	src := &source{path: path, text: text, readError: err}
	// An output may vanish under our hands when a concurrent run removes an orphan.
	src.generated = IsOutputName(path) && (hasHeader(text) || errors.Is(err, os.ErrNotExist) && !isLink(path))
	if !src.generated && IsOutputName(path) && err == nil && isRemnant(text) {
		// Without a task file beside it, it may be a file that the user has only just made.
		src.generated = s.get(src.sourcePath()).hasDirective()
	}
	src.parsed = sync.OnceValue(func() *parsed { return src.parse(s.fset) })
	return src
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func (src *source) parse(fset *token.FileSet) *parsed {
	p := new(parsed)
	p.syntax, p.syntaxErrors = parse(fset, src.path, src.text)
	if src.readError != nil {
		p.syntaxErrors = []diag.Diagnostic{{Cause: src.readError.Error()}}
	}
	if len(p.syntaxErrors) > 0 && src.readError == nil && IsOutputName(src.path) {
		p.syntaxErrors[0].Fix = "corogen leaves this file alone, as it lacks the header; if it is a damaged output, delete it"
	}
	if !src.generated {
		p.marks, p.refusals = task.Scan(fset, p.syntax)
	}
	return p
}

// parse returns as much of the file as it can make out.
func parse(fset *token.FileSet, path string, text []byte) (*ast.File, []diag.Diagnostic) {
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
func (src *source) mentionsCoro() bool {
	return !src.generated && bytes.Contains(bytes.ToLower(src.text), []byte("coro"))
}

// hasDirective counts near misses, and directives that a syntax error may hide.
func (src *source) hasDirective() bool {
	if !src.mentionsCoro() {
		return false
	}
	p := src.parsed()
	return len(p.marks)+len(p.refusals) > 0 || len(p.syntaxErrors) > 0 && bytes.Contains(src.text, []byte(task.Directive))
}

// usesCoro reports whether the compiler may have something to generate or to note in the file.
func (src *source) usesCoro() bool {
	return src.hasDirective() || src.mentionsCoro() && task.Imports(src.parsed().syntax, task.CoroPath)
}

func (src *source) usesCgo() bool {
	return bytes.Contains(src.text, []byte(`"C"`)) && task.Imports(src.parsed().syntax, "C")
}

func (src *source) isTest() bool { return strings.HasSuffix(src.path, testSuffix) }

// outputPath names the file generated for src.
func (src *source) outputPath() string {
	if stem, ok := strings.CutSuffix(src.path, testSuffix); ok {
		return stem + testOutputSuffix
	}
	return strings.TrimSuffix(src.path, ".go") + outputSuffix
}

// sourcePath names the file from which src, an output, is generated.
func (src *source) sourcePath() string {
	if stem, ok := strings.CutSuffix(src.path, testOutputSuffix); ok {
		return stem + testSuffix
	}
	return strings.TrimSuffix(src.path, outputSuffix) + ".go"
}

// IsOutputName reports whether path is named like a file that corogen generates.
func IsOutputName(path string) bool {
	return strings.HasSuffix(path, outputSuffix) || strings.HasSuffix(path, testOutputSuffix)
}

// isSkipped reports whether the go command passes over a file or directory for its name alone.
func isSkipped(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}
