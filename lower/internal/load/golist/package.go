package golist

import (
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load/target"
)

// IsEditable reports whether meta is the user's to generate: not in the standard
// library, the module cache or a vendor directory.
func IsEditable(meta *packages.Package) bool {
	m := meta.Module
	if m == nil {
		return meta.Dir != "" && (IsFileList(meta) || len(meta.Errors) > 0)
	}
	return m.Main || m.Replace != nil && m.Replace.Version == "" && m.Dir != "" && !strings.Contains(meta.Dir, filepath.FromSlash("/vendor/"+m.Path))
}

// IsFileList reports whether meta was made of files named on the command line.
func IsFileList(meta *packages.Package) bool {
	return strings.HasPrefix(meta.PkgPath, "command-line-arguments")
}

// IsTestMain reports whether meta is the program that go test writes around a package's tests.
func IsTestMain(meta *packages.Package) bool {
	return meta.Name == "main" && strings.HasSuffix(meta.ID, ".test") &&
		!slices.ContainsFunc(meta.GoFiles, func(path string) bool { return filepath.Dir(path) == meta.Dir })
}

// IsStandard reports whether meta is of the standard library.
func IsStandard(meta *packages.Package) bool { return meta.Module == nil && !IsEditable(meta) }

// FloorOf returns the version of Go that every build of meta has at least.
func FloorOf(meta *packages.Package) target.Floor {
	if meta.Module == nil {
		return target.FloorOf("")
	}
	return target.FloorOf(meta.Module.GoVersion)
}

var listPosition = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// Errors returns what the go command holds against meta.
func (c *Command) Errors(meta *packages.Package) []diag.Diagnostic {
	var ds []diag.Diagnostic
	for _, e := range meta.Errors {
		d := diag.Diagnostic{Cause: e.Msg}
		if m := listPosition.FindStringSubmatch(e.Pos); m != nil {
			d.Pos = token.Position{Filename: m[1]}
			d.Pos.Line, _ = strconv.Atoi(m[2])
			d.Pos.Column, _ = strconv.Atoi(m[3])
			if !filepath.IsAbs(m[1]) {
				d.Pos.Filename = filepath.Join(c.Dir, m[1])
			}
		}
		ds = append(ds, d)
	}
	return ds
}

// WhyMissing explains an import that names no package with Go files.
func WhyMissing(meta *packages.Package) error {
	if meta == nil {
		return errors.New("it is not among the package's dependencies, or closes an import cycle")
	}
	if len(meta.Errors) > 0 {
		return errors.New(meta.Errors[0].Msg)
	}
	return fmt.Errorf("no Go files in %s", meta.Dir)
}
