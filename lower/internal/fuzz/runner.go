package fuzz

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/corogen/corogen/lower/internal/scratch"
)

// A Stage is the step at which a program failed.
type Stage string

const (
	Generating Stage = "corogen fails"
	Compiling  Stage = "the output does not compile"
	Reference  Stage = "the run on fibers crashes"
	Comparing  Stage = "the traces differ"
	Rewinding  Stage = "the trace differs after rollbacks"
)

// A Failure is a program that corogen got wrong.
type Failure struct {
	Program
	Stage  Stage
	Detail string
}

// A Runner runs batches of programs, each batch as one package.
type Runner struct {
	t      testing.TB
	module *scratch.Module
	twins  bool
	state  bool // the package has opted in

	// Events counts the lines from trace points that were compared.
	Events int
	// OnFibers counts the programs of which corogen left some part on a fiber.
	OnFibers int

	// Unsaveable lists the programs that a package which has opted in cannot have. They were not run.
	Unsaveable []Program
	// Rollbacks counts the wrong futures that were undone, and Unsaved the times that Save was refused.
	Rollbacks, Unsaved int
}

// NewRunner returns a Runner that works in module, for programs with twins or for those without.
func NewRunner(t testing.TB, module *scratch.Module, twins bool) *Runner {
	scratch.WriteTree(t, module.Dir, scratch.ReadTree(t, filepath.Join(testdata(), "support")))
	if onGo127 {
		module.SetGoVersion("1.27.0")
		scratch.WriteTree(t, module.Dir, scratch.ReadTree(t, filepath.Join(testdata(), "go127")))
	}
	if twins {
		scratch.WriteTree(t, module.Dir, twinFiles())
	}
	return &Runner{t: t, module: module, twins: twins}
}

// NewStateRunner returns a Runner whose package has opted in, for programs without twins. It
// also runs each with rollbacks.
func NewStateRunner(t testing.TB, module *scratch.Module) *Runner {
	r := NewRunner(t, module, false)
	r.state = true
	scratch.WriteTree(t, module.Dir, scratch.ReadTree(t, filepath.Join(testdata(), "state")))
	return r
}

func testdata() string { return filepath.Join(scratch.Root(), "lower", "internal", "fuzz", "testdata") }

// Check returns the programs that fail. If some do not generate or compile, it
// returns at least one of those and does not run the others.
func (r *Runner) Check(programs []Program) []Failure {
	programs, generated := r.generate(programs)
	if len(programs) == 0 {
		return nil
	}
	if generated.Status != 0 {
		return r.blame(programs, Generating, generated)
	}
	// Only where two builds need different frames may code need a real stack that has not asked for one.
	notes := strings.Join(filtered(noteLine.FindAllString(generated.Stderr, -1), isUnasked), "\n")
	if notes != "" && !r.twins {
		return r.blame(programs, Generating, scratch.Result{Stderr: strings.ReplaceAll(notes, " note: ", " ")})
	}
	r.OnFibers += len(namedIn(mayReachLine.ReplaceAllString(notes, ""), len(programs)))
	r.chooseFibersAtRunTime()

	builds := []string{"-tags="}
	if r.twins {
		builds = append(builds, "-tags="+twinTag)
	}
	failed := map[int]Failure{}
	for _, tags := range builds {
		if result := r.module.BuildOnce(binary, tags); result.Status != 0 {
			return r.blame(programs, Compiling, result)
		}
		want, got := r.traces("fibers", len(programs)), r.traces("lowered", len(programs))
		rewound := got
		if r.state {
			rewound = r.traces("rollback", len(programs))
		}
		for i, program := range programs {
			want[i], got[i], rewound[i] = specified(program, want[i]), specified(program, got[i]), specified(program, rewound[i])
			r.Events += strings.Count(want[i], eventMark)
			if strings.Contains(want[i], crashMark) {
				failed[i] = Failure{program, Reference, want[i]}
			} else if got[i] != want[i] {
				failed[i] = Failure{program, Comparing, "with " + tags + ", " + firstDifference(want[i], got[i])}
			} else if rewound[i] != want[i] {
				failed[i] = Failure{program, Rewinding, firstDifference(want[i], rewound[i])}
			}
		}
	}
	var failures []Failure
	for _, i := range slices.Sorted(maps.Keys(failed)) {
		failures = append(failures, failed[i])
	}
	return failures
}

// generate runs corogen, and returns the programs but for those that it refuses as unsaveable, or warns of.
func (r *Runner) generate(programs []Program) ([]Program, scratch.Result) {
	for {
		r.install(programs)
		result := r.module.Corogen("./...")
		refused := namedIn(strings.Join(unsaveableLine.FindAllString(result.Stderr, -1), "\n"), len(programs))
		if !r.state || len(refused) == 0 {
			return programs, result
		}
		var rest []Program
		for i, program := range programs {
			if refused[i] == "" {
				rest = append(rest, program)
			} else {
				r.Unsaveable = append(r.Unsaveable, program)
			}
		}
		programs = rest
	}
}

const binary = "batch.exe"

// chooseFibersAtRunTime has the constructors test a variable in place of the constant
// that the corofibers tag sets. Compiling is most of the cost, and so happens once.
func (r *Runner) chooseFibersAtRunTime() {
	for _, pattern := range []string{"*_coro.go", "lib/*_coro.go"} {
		outputs, _ := filepath.Glob(r.module.Path(pattern)) // the pattern is well formed
		for _, path := range outputs {
			text, err := os.ReadFile(path)
			// With twins, all of its tasks may be on fibers. The catalog has none.
			if err != nil || !r.twins && filepath.Base(path) != "state_coro.go" && !bytes.Contains(text, []byte("if abi.Fibers {")) {
				r.t.Fatalf("%s has no branch for fibers: %v", path, err)
			}
			if err := os.WriteFile(path, bytes.ReplaceAll(text, []byte("if abi.Fibers {"), []byte("if onFibers {")), 0o666); err != nil {
				r.t.Fatal(err)
			}
		}
	}
}

func programName(index int) string { return fmt.Sprint("p", index) }

func (r *Runner) install(programs []Program) {
	old, _ := filepath.Glob(r.module.Path("p[0-9]*.go")) // the pattern is well formed
	for _, file := range old {
		if err := os.Remove(file); err != nil {
			r.t.Fatal(err)
		}
	}
	for i, program := range programs {
		r.module.Write(programName(i)+".go", strings.ReplaceAll(program.Source, prefix, programName(i)))
	}
}

var (
	programFile = regexp.MustCompile(`\bp(\d+)(?:_coro)?\.go\b.*`)
	noteLine    = regexp.MustCompile(`(?m)^\S+ note: .*$`)
	// One program's function value gives this note to the dynamic calls of every other in its package.
	mayReachLine = regexp.MustCompile(`(?m)^.* (if it reaches|if it is given) (the literal at |.*, a generic method ).*$`)

	localInstance = regexp.MustCompile(`(\[local\d+\]|…) at p\d+\.go:\d+, a generic method `)

	unsaveableLine = regexp.MustCompile(`(?m)^\S+ .*(cannot be saved|a save or checkpoint will fail).*$`)
	harmlessLine   = regexp.MustCompile(`(?m)^\S+ (note|warning): .*$`)
)

// isUnasked reports whether a note is about anything but a loop or a call that was written to borrow a stack,
// or the value of a generic method for a local type, which has to.
func isUnasked(note string) bool {
	return !strings.Contains(note, "in a range over "+borrowing) && !strings.Contains(note, "if it reaches "+stray) && !localInstance.MatchString(note)
}

// namedIn returns, by index, a line of output about each of count programs that it mentions.
func namedIn(output string, count int) map[int]string {
	lines := map[int]string{}
	for _, match := range programFile.FindAllStringSubmatch(output, -1) {
		if i, _ := strconv.Atoi(match[1]); i < count && lines[i] == "" {
			lines[i] = match[0]
		}
	}
	return lines
}

// blame finds the programs that made a whole batch fail: those that the output
// names, or else by halving.
func (r *Runner) blame(programs []Program, stage Stage, result scratch.Result) []Failure {
	if len(programs) == 1 {
		return []Failure{{programs[0], stage, result.Output()}}
	}
	var failures []Failure
	named := namedIn(harmlessLine.ReplaceAllString(result.Output(), ""), len(programs))
	for _, i := range slices.Sorted(maps.Keys(named)) {
		failures = append(failures, Failure{programs[i], stage, named[i]})
	}
	if len(failures) > 0 {
		return failures
	}
	for half := range slices.Chunk(programs, (len(programs)+1)/2) {
		if failures := r.Check(half); len(failures) > 0 {
			return failures
		}
	}
	r.t.Fatalf("%s, but for neither half of the batch:\n%s", stage, result.Output())
	return nil
}

const (
	programMark = "program\n" // the driver prints it before each trace
	eventMark   = "\n#"       // begins the line of a trace point
	crashMark   = "crashed: "
)

// traces runs the programs, lowered, on fibers or with rollbacks, and again after each that kills the process.
func (r *Runner) traces(mode string, count int) []string {
	var traces []string
	for len(traces) < count {
		result := r.module.Run(r.t.Context(), r.module.Path(binary), strconv.Itoa(len(traces)), mode)
		printed := strings.Split(result.Stdout, programMark)[1:]
		if len(printed) == 0 {
			r.t.Fatalf("no program ran (%s):\n%s", mode, result.Output())
		}
		r.Rollbacks += strings.Count(result.Stderr, "rolled back\n")
		r.Unsaved += strings.Count(result.Stderr, "unsaved\n")
		if result.Status != 0 {
			printed[len(printed)-1] += crashMark + strings.NewReplacer("rolled back\n", "", "unsaved\n", "").Replace(result.Stderr)
		}
		traces = append(traces, printed...)
	}
	return traces
}

var (
	assigningLoop = regexp.MustCompile(`for \w+(, \w+)? = range .*` + prefix + `seq`)
	afterMisuse   = regexp.MustCompile(`(range function continued iteration.*\n)(?s:.*?)((?m:^)run: |crashed: |\z)`)
)

// specified returns trace without what Go leaves open. If an iterator yields again after its loop has
// ended, gc assigns the loop's variables before it panics, so the rest of that run may differ.
func specified(program Program, trace string) string {
	if !assigningLoop.MatchString(program.Source) {
		return trace
	}
	return afterMisuse.ReplaceAllString(trace, "$1$2")
}

func firstDifference(want, got string) string {
	const context = 8
	wantLines, gotLines := strings.SplitAfter(want, "\n"), strings.SplitAfter(got, "\n")
	at := 0
	for at < min(len(wantLines), len(gotLines)) && wantLines[at] == gotLines[at] {
		at++
	}
	excerpt := func(lines []string, from, to int) string {
		return strings.Join(lines[max(from, 0):min(to, len(lines))], "")
	}
	return fmt.Sprintf("both:\n%s\nthen on fibers:\n%s\nbut lowered:\n%s",
		excerpt(wantLines, at-context, at), excerpt(wantLines, at, at+context), excerpt(gotLines, at, at+context))
}
