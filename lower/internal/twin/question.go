package twin

import (
	"fmt"
	"go/build/constraint"
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// MaxTags is the most custom tags that may bear on one question, since every combination is tried.
const MaxTags = 10

// A Build is a configuration of the go command. It is comparable.
type Build struct {
	GOOS, GOARCH string
	// Tags are sorted and separated by commas. They include "cgo", and any Go versions
	// that are later than the module asks for.
	Tags string
	// Tested is the import path of the package whose test files it includes, or "".
	Tested string
}

// Has reports whether tag is one of b's Tags.
func (b Build) Has(tag string) bool {
	for own := range strings.SplitSeq(b.Tags, ",") {
		if own == tag {
			return true
		}
	}
	return false
}

// Toggle returns b with tag if it lacks it, and otherwise without.
func (b Build) Toggle(tag string) Build {
	tags := slices.DeleteFunc(strings.Split(b.Tags, ","), func(own string) bool { return own == tag || own == "" })
	if !b.Has(tag) {
		tags = append(tags, tag)
	}
	slices.Sort(tags)
	b.Tags = strings.Join(tags, ",")
	return b
}

// A Question is something about a task that builds may answer differently, such as
// "what does x.Watch select?". The answer is the shapes of the twins that a build includes.
type Question struct {
	Subject string // the name that it is about
	choices []choice
}

// A choice is a set of twins, of which a build includes one.
type choice struct {
	key      string // the name of the twins, and which aspect of them the shapes show
	twins    []shaped
	optional bool // a build may compile with none
}

type shaped struct {
	file  *File
	shape string
}

// isOpen reports whether builds might make the choice in ways that differ.
func (c choice) isOpen() bool {
	if slices.ContainsFunc(c.twins, func(twin shaped) bool { return twin.file.inEveryBuild() }) {
		return false // any other would redeclare it
	}
	return len(c.twins) > 0 && (c.optional || slices.ContainsFunc(c.twins, func(twin shaped) bool { return twin.shape != c.twins[0].shape }))
}

// Key is the same for questions that depend on the same twins.
func (q *Question) Key() string {
	var keys []string
	for _, c := range q.choices {
		keys = append(keys, c.key)
	}
	slices.Sort(keys)
	return strings.Join(keys, " ")
}

// Joint returns the question whose answers are the combinations of those to questions.
func Joint(questions []*Question) *Question {
	joint := &Question{}
	for _, q := range questions {
		joint.Subject, joint.choices = q.Subject, append(joint.choices, q.choices...)
	}
	return joint
}

// A Space is the builds that include one file.
type Space struct {
	Library Library
	File    *File
}

func (s Space) includes(b Build, file *File) bool {
	return (!file.Test || file.index.tested() == b.Tested) && (file.Constraint == nil || s.Library.Satisfies(b, file.Constraint))
}

// Answer returns b's answer to q. It reports false if b cannot compile, since it has
// two twins, or none of some that it needs.
func (s Space) Answer(q *Question, b Build) (string, bool) {
	var answer strings.Builder
	for _, c := range q.choices {
		included := 0
		for _, twin := range c.twins {
			if s.includes(b, twin.file) {
				included++
				answer.WriteString(twin.shape)
			}
		}
		if included > 1 || included == 0 && !c.optional {
			return "", false
		}
		answer.WriteString("\n")
	}
	return answer.String(), true
}

// Answers yields each answer to q once, with the build nearest to from that gives it.
// It fails if more than MaxTags would have to be tried.
func (s Space) Answers(q *Question, from Build) (iter.Seq2[string, Build], error) {
	tags, tested := s.dimensions(q, from)
	if len(tags) > MaxTags {
		return nil, fmt.Errorf("%s depends on more than %d custom build tags", q.Subject, MaxTags)
	}
	return func(yield func(string, Build) bool) {
		seen := map[string]bool{}
		for b := range s.around(from, tags) {
			for _, b.Tested = range tested {
				if s.File.Constraint != nil && !s.Library.Satisfies(b, s.File.Constraint) {
					break
				}
				if answer, ok := s.Answer(q, b); ok && !seen[answer] {
					seen[answer] = true
					if !yield(answer, b) {
						return
					}
				}
			}
		}
	}, nil
}

// dimensions returns the free tags, and the packages under test, that may change the answer to q.
func (s Space) dimensions(q *Question, from Build) (tags, tested []string) {
	constraints, tested := []constraint.Expr{s.File.Constraint}, []string{from.Tested}
	for _, c := range q.choices {
		for _, twin := range c.twins {
			constraints = append(constraints, twin.file.Constraint)
			if twin.file.Test && !s.File.Test && !slices.Contains(tested, twin.file.index.tested()) {
				tested = append(tested, twin.file.index.tested())
			}
		}
	}
	for _, expr := range constraints {
		if expr != nil {
			tags = append(tags, s.Library.FreeTags(expr)...)
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags), tested
}

// around yields from with every combination of tags changed, on every port, nearest first.
func (s Space) around(from Build, tags []string) iter.Seq[Build] {
	changes := make([]uint, 1<<len(tags))
	for i := range changes {
		changes[i] = uint(i)
	}
	slices.SortStableFunc(changes, func(a, b uint) int { return bits.OnesCount(a) - bits.OnesCount(b) })
	return func(yield func(Build) bool) {
		for _, port := range slices.Concat([]Build{from}, s.Library.Ports()) {
			for _, change := range changes {
				b := from
				b.GOOS, b.GOARCH = port.GOOS, port.GOARCH
				for i, tag := range tags {
					if change&(1<<i) != 0 {
						b = b.Toggle(tag)
					}
				}
				if b.GOARCH == "wasm" && b.Has("cgo") {
					b = b.Toggle("cgo")
				}
				if !yield(b) {
					return
				}
			}
		}
	}
}

// varies reports whether q may have more than one answer.
func (s Space) varies(q *Question) bool {
	if len(q.choices) == 0 {
		return false
	}
	var from Build
	if s.File.Test {
		from.Tested = s.File.index.tested()
	}
	from.GOOS, from.GOARCH = s.Library.Ports()[0].GOOS, s.Library.Ports()[0].GOARCH
	answers, err := s.Answers(q, from)
	if err != nil {
		return true
	}
	count := 0
	for range answers {
		if count++; count > 1 {
			break
		}
	}
	return count > 1
}
