// Package fingerprint sums the top-level declarations of a Go file. Like package abi, it is not for people.
//
// Generated code holds the sum of each declaration that it was made from. A program that finds
// its source without one of those sums knows that its output is stale. The compiler and the
// runtime must agree on the sums, and old output must still match, so the method never changes.
//
// A sum covers tokens and corogen's directives. Other comments, layout, line ends and the place
// in the file do not count, since they do not change what a task does. The package needs no
// parser, because every game links it.
package fingerprint

import (
	"bytes"
	"hash/fnv"
	"sort"
	"strings"
	"text/scanner"
)

// A Declaration is the text up to the next line end that is outside all brackets.
type Declaration struct {
	First, Last int // lines
	Sum         uint32
}

// Of returns the declarations of source, in order. It accepts any text.
func Of(source []byte) (declarations []Declaration) {
	var s scanner.Scanner
	s.Init(bytes.NewReader(bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))))
	s.Mode &^= scanner.SkipComments
	s.Whitespace &^= 1 << '\n'
	s.Error = func(*scanner.Scanner, string) {} // a mistake is summed like any other text

	sum, depth, first := fnv.New32a(), 0, 0
	for token := rune(0); token != scanner.EOF; {
		switch token = s.Scan(); token {
		case scanner.Comment: // a directive counts toward the declaration below it
			if words := strings.Fields(s.TokenText()); strings.HasPrefix(words[0], "//coro:") {
				sum.Write([]byte(strings.Join(words, " ") + "\n"))
			}
			continue
		case '\n', scanner.EOF:
			if depth <= 0 && first > 0 {
				declarations = append(declarations, Declaration{first, s.Line, sum.Sum32()})
				sum.Reset()
				first = 0
			}
			continue
		case ';': // gofmt turns most into line ends
			continue
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if first == 0 {
			first = s.Line
		}
		sum.Write([]byte(s.TokenText() + " "))
	}
	return declarations
}

// Between returns the sums of the declarations that have a line from first to last.
func Between(declarations []Declaration, first, last int) (sums []uint32) {
	start := sort.Search(len(declarations), func(i int) bool { return declarations[i].Last >= first })
	for _, d := range declarations[start:] {
		if d.First > last {
			break
		}
		sums = append(sums, d.Sum)
	}
	return sums
}
