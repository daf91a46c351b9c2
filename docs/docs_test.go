// Package docs holds the manual, and the tests that keep it true.
package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var checkout = os.DirFS("..")

// read returns the checkout's files whose names match, by path.
func read(t *testing.T, wanted *regexp.Regexp) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (name == ".git" || name == "testdata/refusals" || name == "testdata/released") {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || !wanted.MatchString(name) {
			return err
		}
		text, err := fs.ReadFile(checkout, name)
		files[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files for %v: %v", len(files), wanted, err)
	}
	return files
}

var (
	pages = regexp.MustCompile(`\.md$`)
	// compiled matches what other tests build: the code, the test programs and their goldens.
	compiled = regexp.MustCompile(`\.go(\.golden)?$`)
	goBlock  = regexp.MustCompile("(?s)```go\n(.*?)```")
	link     = regexp.MustCompile(`\]\(([^):#\s]+)(#[^)]*)?\)`)
	code     = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
)

var inlineDirective = regexp.MustCompile(`/\*line [^*]*\*/`)

// essence drops what a page may leave out: spacing, blank lines and line directives.
func essence(code string) string {
	var kept strings.Builder
	kept.WriteString("\n")
	for line := range strings.Lines(inlineDirective.ReplaceAllString(code, "")) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "//line" {
			kept.WriteString(strings.Join(fields, " ") + "\n")
		}
	}
	return kept.String()
}

// quotes reports whether source has the lines of block, where "// ..." stands for any others.
func quotes(source, block string) bool {
	for part := range strings.SplitSeq(block, "\n// ...") {
		_, rest, found := strings.Cut(source, strings.TrimSuffix(part, "\n")+"\n")
		if source = "\n" + rest; !found {
			return false
		}
	}
	return true
}

func TestCodeIsQuotedFromCompiledFiles(t *testing.T) {
	var sources []string
	for _, text := range read(t, compiled) {
		sources = append(sources, essence(text))
	}
	for name, page := range read(t, pages) {
	blocks:
		for _, block := range goBlock.FindAllStringSubmatch(page, -1) {
			for _, source := range sources {
				if quotes(source, essence(block[1])) {
					continue blocks
				}
			}
			t.Errorf("%s has code that is in no compiled file:\n%s", name, block[1])
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for name, page := range read(t, pages) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(page, ""), -1) {
			if _, err := fs.Stat(checkout, path.Join(path.Dir(name), match[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
