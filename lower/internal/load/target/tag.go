package target

import (
	"go/build"
	"go/build/constraint"
	"go/version"
	"io"
	"slices"
	"strings"

	"github.com/corogen/corogen/lower/internal/load/memo"
	"github.com/corogen/corogen/lower/internal/twin"
)

// ImpliedTags returns the system and architecture to which a name such as
// g_windows_arm64.go confines a file. It asks go/build, which knows the words.
func ImpliedTags(name string) []string {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	for n := range min(len(words), 3) {
		if tags := words[len(words)-n:]; matches(build.Context{BuildTags: tags}, name, nil) {
			return tags
		}
	}
	return nil
}

// isPlatformTag reports whether tag names a system or an architecture.
func isPlatformTag(tag string) bool {
	return tag == "unix" || !strings.ContainsAny(tag, "_.") && len(ImpliedTags("x_"+tag+".go")) > 0
}

// matches reports whether ctx includes a file with the given name and constraint, which may be nil.
func matches(ctx build.Context, name string, expr constraint.Expr) bool {
	text := "package p\n"
	if expr != nil {
		text = "//go:build " + expr.String() + "\n\n" + text
	}
	ctx.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	ok, err := ctx.MatchFile("", name)
	return ok && err == nil
}

// FreeTags returns the tags of expr that a build may set or not, sorted. By
// convention no build sets "ignore".
func FreeTags(expr constraint.Expr) []string {
	tags := slices.DeleteFunc(Tags(expr), func(tag string) bool {
		return isPlatformTag(tag) || strings.HasPrefix(tag, "go1.") || tag == "gc" || tag == "gccgo" || tag == "ignore"
	})
	slices.Sort(tags)
	return slices.Compact(tags)
}

// IsToolchainTag reports whether tag is one such as go1.27, goexperiment.simd or amd64.v3, which -tags cannot unset.
func IsToolchainTag(tag string) bool { return strings.Contains(tag, ".") }

// Tags returns the tags that expr mentions. expr may be nil.
func Tags(expr constraint.Expr) (tags []string) {
	if expr != nil {
		expr.Eval(func(tag string) bool { // Eval visits every tag
			tags = append(tags, tag)
			return true
		})
	}
	return tags
}

// A Floor is a version of Go, such as "go1.26", that every build of a module has at least.
type Floor string

// FloorOf returns the floor of a module with the given go line, which may be "".
func FloorOf(goLine string) Floor {
	const runtimeNeeds = "go1.26"
	return Floor(slices.MaxFunc([]string{runtimeNeeds, version.Lang("go" + goLine)}, version.Compare))
}

// LaterReleases returns the tags of expr, such as go1.27, that only some toolchains set.
func (f Floor) LaterReleases(expr constraint.Expr) []string {
	return slices.DeleteFunc(Tags(expr), func(tag string) bool { return version.Compare(tag, string(f)) <= 0 })
}

// platformTags tells, by GOOS, GOARCH and tag, whether a port sets the tag.
var platformTags memo.Map[[3]string, bool]

// Satisfies reports whether b includes a file with the constraint expr, whichever Go is installed.
func (f Floor) Satisfies(b twin.Build, expr constraint.Expr) bool {
	return expr.Eval(func(tag string) bool {
		if version.IsValid(tag) {
			return slices.ContainsFunc(append(strings.Split(b.Tags, ","), string(f)), func(own string) bool { return version.Compare(own, tag) >= 0 })
		}
		return b.Has(tag) || platformTags.Get([3]string{b.GOOS, b.GOARCH, tag}, func() bool {
			return matches(build.Context{GOOS: b.GOOS, GOARCH: b.GOARCH, Compiler: "gc"}, "x.go", &constraint.TagExpr{Tag: tag})
		})
	})
}
