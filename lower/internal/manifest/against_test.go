package manifest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/corogen/corogen/lower/internal/compile"
	"github.com/corogen/corogen/lower/internal/diag"
	"github.com/corogen/corogen/lower/internal/load"
	"github.com/corogen/corogen/lower/internal/scratch"
)

const header = `//coro:state
package game

import "github.com/corogen/corogen/runtime/coro"

var _ coro.Task

func say(...any) bool { return false }
`

// An edit is a package in two versions: «old¦new» marks where they differ. want has a regular
// expression for each message, in order.
type edit struct {
	name, source string
	want         []string
}

var edits = []edit{
	{"code after the wait", `
//coro:task
func quest(co *coro.Co, route []int, gold int) {
	for range 2 { say(gold) }
	for i := range route { if i > gold { co.Yield(); break } }
	say(«gold¦gold, "more"»)
	«¦route = nil; keep := func() { gold++ }; keep(); co.Yield(); defer say()»
}`, nil},
	{"code before the wait", `
//coro:task
func quest(co *coro.Co) {
	«¦say("reward")»
	co.Sleep(1)
}`, []string{`game.go:13:2: quest at co.Sleep\(1\) \(game.go:13 in the release\) would not load: .*\n\tfix: .*: //coro:resume sleep was=[0-9a-f]{12}$`}},
	{"numbers", `
//coro:task
func quest(co *coro.Co, n int) {
	for i := range n * «2¦3» { co.UntilTimeout(func() bool { return i > «1¦-7» }, «5¦50») }
}`, nil},
	{"a label in both", `
//coro:task
func quest(co *coro.Co) {
	say(«1¦"one"»)
	//coro:resume rest
	«co.Sleep(1)¦co.WaitTicks(1)»
	//coro:resume «first¦second was=first»
	co.Yield()
	«//coro:resume dropped¦»
	co.Yield()
}`, []string{`quest at co.Yield.* would not load.*\n.*: //coro:resume dropped$`}},
	{"a label on another callee", `
//coro:task
func quest(co *coro.Co, e *coro.Event[int], h coro.Handle) {
	defer say(e, h)
	//coro:resume rest
	«e¦h».Wait(co)
}`, []string{`would not load: it is now h.Wait\(co\), which waits on something else`}},
	{"a variable that was not saved", `
//coro:task
func quest(co *coro.Co) {
	gold := 3
	say(gold)
	co.Yield()
	«¦say(gold)»
}`, []string{`would not load: gold is now needed there, and was not saved`}},
	{"the receiver is kept", `
type hero struct{}
//coro:task
func («¦h» *hero) quest(co *coro.Co) {
	co.Yield()
	«¦say(h)»
}`, nil},
	{"a hidden variable is another", `
//coro:task
func quest(co *coro.Co, x int) {
	if x := x + 1; say() {
		co.Yield()
		say(x)
	}
	«¦say(x)»
}`, []string{`would not load: x is now needed there`}},
	{"a variable's type", `
func roll() «int¦string» { panic(0) }
func weigh() «int32¦float64» { panic(0) }
//coro:task
func quest(co *coro.Co) {
	w := weigh()
	co.Yield()
	r := roll()
	co.Yield()
	say(r, w)
}`, []string{`game.go:17:2: .*would not load: r was a int and is now a string`}},
	{"a copy that must now be shared", `
//coro:task
func quest(co *coro.Co, n int) {
	co.Spawn(coro.Func(func(co *coro.Co) { co.Yield(); say(n) }))
	co.Yield()
	«¦n++»
	say(n)
}`, []string{`quest.func1 before its first step .* n now changes after it is captured`, `quest.func1 at co.Yield.* n now changes`}},
	{"closures that are found", `
//coro:task
func edited(co *coro.Co, n int) { say(func() { say(n«¦, "more"») }); say(func() {}) }
//coro:task
func moved(co *coro.Co, n int) { «¦say(func() {});» say(func() { n++ }) }
//coro:task
func twinAdded(co *coro.Co) { say(func() {}); «¦say(func() {})» }
//coro:task
func labelled(co *coro.Co, n int) {
	«¦say()»
	//coro:resume hit
	say(func() { «n++¦n--» })
}
//coro:task
func inLoop(co *coro.Co) {
	for i := range 2 { defer func() { say(i«¦, "more"») }(); defer say(i); co.Yield() }
}`, nil},
	{"closures that are not", `
//coro:task
func shifted(co *coro.Co) { say(func() { say(«"buy"¦"sell"») }); say(func() { say(«"sell"¦"leave"») }) }
//coro:task
func twins(co *coro.Co) { «¦say();» { const k = 1; say(func() { say(k) }) }; { const k = 2; say(func() { say(k) }) } }
//coro:task
func captures(co *coro.Co, n int) { say(n, func() { say(«¦n») }) }
//coro:task
func signature(co *coro.Co) {
	//coro:resume hit
	say(func(«¦int») {})
}
//coro:task
func inLoop(co *coro.Co) {
	//coro:resume rest
	for co.Yield(); say(); {
		defer say(«"a"¦"b"»)
	}
}`, []string{
		`the closure func\(\) \{ say\("buy"\) \} of shifted .* which it is\n.*//coro:resume closure was=`, `of twins`, `of twins`,
		`of captures .* n is now needed there`, `of signature .* it was a func\(\) and is now a func\(int\)`, `the pending defer say\("a"\) of inLoop`,
	}},
	{"variables of local types", `
//coro:task
func same(co *coro.Co) { type tally int; n := tally(1); co.Yield(); say(n«¦, n») }
//coro:task
func toHeap(co *coro.Co) { type tally int; n := tally(1); co.Yield(); say(«n¦&n») }`, []string{`toHeap at co.Yield.* n \(\*tally\) is now needed there`}},
	{"an arm, after its wait", `
//coro:task
func quest(co *coro.Co) {
	coro.Timeout(co, 1, coro.Func(func(co *coro.Co) { co.Yield(); say(«¦"more"») }))
}`, nil},
	{"an arm that may have ended", `
//coro:task
func quest(co *coro.Co) {
	coro.All(co, coro.SleepTask(1), coro.Func(func(co *coro.Co) { co.Yield(); say(«¦"more"») }))
}`, []string{`quest at coro.All.* would not load`}},
	{"defers", `
//coro:task
func edited(co *coro.Co) {
	defer func() { say(«1¦"one"») }()
	co.Yield()
}
//coro:task
func removed(co *coro.Co) {
	«defer func() { say("a") }()¦»
	defer func() { say("b") }()
	//coro:resume rest
	co.Yield()
}
//coro:task
func added(co *coro.Co) {
	«¦defer say("new")»
	defer say("old")
	//coro:resume rest
	co.Yield()
}`, []string{`removed at .* the pending defer func\(\) \{ say\("a"\) \}\(\) no longer exists\n.*//coro:resume cleanup was=`}},
	{"a defer that uses more", `
type hero struct{}
//coro:task
func (h *hero) resumes(co *coro.Co, n int) {
	defer func() { say(«¦h, n») }()
	co.Yield()
	say(n)
}
//coro:task restart
func (h *hero) restarts(co *coro.Co) {
	defer func() { say(«¦h») }()
	«¦say()»
	co.Yield()
}
//coro:task
func lacks(co *coro.Co, n int) {
	defer func() { say(«¦n») }()
	say(n)
	co.Yield()
}`, []string{`note: hero.restarts at`, `lacks at .* in the pending defer .*, n is now needed there`}},
	{"defers that wait", `
//coro:task
func shut(co *coro.Co) { co.Yield() }
//coro:task
func edited(co *coro.Co) (n int) {
	defer shut(co)
	defer func() { co.Yield(); «n++¦say(&n)» }()
	co.Yield()
	return 1
}
//coro:task
func calmed(co *coro.Co) {
	defer func() { «co.Yield()¦say()» }()
}`, []string{`calmed while its defers wait .* pending defer func`, `calmed.func1 at co.Yield`, `calmed.func1 before its first step`}},
	{"renames", `
«¦//coro:was Sentry»
type «Sentry¦Guard» struct{ «Path []int¦Route []int ` + "`coro:\"was=Path\"`" + `» }
«¦//coro:was stroll»
//coro:task
func (g *«Sentry¦Guard») «stroll¦walk»(co *coro.Co) { co.Yield() }
//coro:task
func (g *«Sentry¦Guard») patrol(co *coro.Co) {
	for range g.«Path¦Route» { g.«stroll¦walk»(co); coro.Await(co, g.«stroll¦walk»Task()) }
}`, nil},
	{"renames without marks", `
type shape interface{ area() int }
type world struct {
	s shape
	f func()
	«hp¦health» int
}
type «box¦crate» struct{}
func («box¦crate») area() int { return 1 }
func «beep¦boop»() {}
var _ = world{f: «beep¦boop»}
//coro:task
func «quest¦journey»(co *coro.Co) { say() }`, []string{
		`^quest before its first step .* the task no longer exists\n.*//coro:was quest$`, `^the function \w+.beep is gone.*\n.*//coro:was beep$`,
		`^the type \w+.box is gone.*\n.*//coro:was box$`, "warning: the field \\w+.world.hp is gone.*\n.*`coro:\"was=hp\"`",
	}},
	{"a generic function's instance", `
«¦//coro:was hum»
func «hum¦sing»[T any]() {}
func «beep¦honk»[T any]() {}
var _, _ = «hum¦sing»[int], «beep¦honk»[*coro.Co]
//coro:task
func quest(co *coro.Co) { co.Yield() }`, []string{`^the function \w+.beep\[\*coro.Co\] is gone.*\n.*//coro:was beep$`}},
	{"a task as a value, and then again", `
//coro:task
func hold[T any](co *coro.Co) { co.Yield() }
//coro:task
func quest[T any](co *coro.Co) {
	first := hold[T]
	co.Yield()
	say(first)
	«¦co.Yield(); say(hold[T])»
}
var _ = questTask[int]`, nil},
	{"fields", `
type world struct {
	wider   «int8¦float32»
	float   «int¦float64»
	whole   «float64¦int»
	text    []«int¦string»
	inner   struct{ a [«2¦3»]bool }
	event   coro.Event[«int¦bool»]
	cache   «int¦string» ` + "`coro:\"-\"`" + `
	«¦fresh string»
}`, []string{`warning: .*world.float was`, `\d: the field .*world.whole was a float64 and is now a int`, `world.text was a \[\]int`, `\.a was a \[2\]bool`, `world.event was`}},
	{"restarts", `
func start(s *coro.Scheduler) { s.Start(questTask(1)); s.Start(sharedTask()) }
//coro:task restart
func quest(co *coro.Co, n int) {
	say(«n¦n, n»)
	n++
	walk(co)
	co.Spawn(childTask())
	shared(co)
}
//coro:task
func walk(co *coro.Co) { «¦say();» co.Yield() }
//coro:task
func child(co *coro.Co) { «¦say();» co.Yield() }
//coro:task
func shared(co *coro.Co) { «¦say();» co.Yield() }`, []string{
		`note: quest at walk.* would restart`, `note: quest at shared.* would restart`, `note: walk at .* would restart`, `note: child at .* would restart`, `\d: shared at .* would not load`,
	}},
	{"restarts that are no first tasks", `
func start(s *coro.Scheduler) { s.Start(coro.UnlessTask(nil, guardedTask())); s.Start(questTask(keptTask())) }
//coro:task
func quest(co *coro.Co, t coro.Task) { coro.Await(co, coro.UnlessTask(nil, awaitedTask())); coro.Await(co, t) }
//coro:task restart
func guarded(co *coro.Co) { «¦say();» co.Yield() }
//coro:task restart
func awaited(co *coro.Co) { «¦say();» co.Yield() }
//coro:task restart
func kept(co *coro.Co) { «¦say();» co.Yield() }`, []string{`note: guarded at .* would restart`, `\d: awaited at .* would not load`, `\d: kept at .* would not load`}},
	{"results", `
«¦//coro:was coin»
type «coin¦gold» int
//coro:task
func quest(co *coro.Co) { coro.Timeout(co, 1, timedTask()); coro.Unless(co, nil, renamedTask()); coro.Race(co, racedTask()) }
//coro:task restart
func patrol(co *coro.Co) { coro.In(co, nil, coveredTask()) }
//coro:task
func timed(co *coro.Co) «int32¦int64» { co.Yield(); return 1 }
//coro:task
func renamed(co *coro.Co) []«coin¦gold» { co.Yield(); return nil }
//coro:task
func raced(co *coro.Co) «int32¦int64» { co.Yield(); return 1 }
//coro:task
func covered(co *coro.Co) «¦bool» { co.Yield(); return «¦true» }`, []string{`\d: the Timeout.* runs timed would not load`, `note: the Timeout.* runs covered would restart`}},
	{"types that leave an interface", `
type shape interface { area(); «¦name()» }
type world struct { s shape; m mood }
type mood «int¦string»
type dot struct{}
func (*dot) area() {}
type ring struct{}
func («¦*»ring) area() {}
func (ring) name() {}
type tile struct{}
func (tile) area() {}
func (tile) name() {}`, []string{`world.m is a \w+.mood whose definition has changed`, `\*\w+.dot no longer implements \w+.shape`, `: \w+.ring no longer implements .*\n.*value receivers`}},
	{"marked restart too late", `
//coro:task «¦restart»
func same(co *coro.Co, n int) { say(n); co.Yield() }
//coro:task «¦restart»
func changed(co *coro.Co, n int) { say(n«¦, n»); co.Yield() }
//coro:task «¦restart»
func stillHasIt(co *coro.Co, n int) { say(n«¦, n»); co.Yield(); say(n) }`, []string{`\d: changed at .* would not load`, `note: stillHasIt at .* would restart`}},
	{"a restart without its defer", `
//coro:task restart
func quest(co *coro.Co) {
	«defer say("unlock")¦say()»
	co.Yield()
}`, []string{`would not load: .*nor can it restart, since the pending defer say\("unlock"\) no longer exists`}},
}

var difference = regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)

// compileVersion compiles one version of every edit, and returns the sources by the edit's index.
func compileVersion(t *testing.T, version string) map[int][]Source {
	dir := t.TempDir()
	tree := scratch.Tree{"go.mod": fmt.Sprintf("module example\n\ngo 1.26.0\n\nrequire github.com/corogen/corogen v0.0.0\n\nreplace github.com/corogen/corogen => %q\n", scratch.Root())}
	for i, e := range edits {
		tree[fmt.Sprintf("p%d/game.go", i)] = header + difference.ReplaceAllString(e.source, version) + "\n"
	}
	scratch.WriteTree(t, dir, tree)
	program, err := load.Load(t.Context(), load.Config{Dir: dir}, "./...")
	if err != nil || len(program.Diagnostics) > 0 {
		t.Fatal(err, program)
	}
	sources := map[int][]Source{}
	for _, p := range program.Packages {
		result := compile.Package(&p.Package, nil)
		var i int
		if _, err := fmt.Sscanf(p.Types.Path(), "example/p%d", &i); err != nil || len(result.Diagnostics) > 0 {
			t.Fatal(err, result.Diagnostics)
		}
		sources[i] = append(sources[i], Source{&p.Package, result.Catalog})
	}
	return sources
}

func TestAgainst(t *testing.T) {
	old, now := compileVersion(t, "$1"), compileVersion(t, "$2")
	for i, e := range edits {
		t.Run(e.name, func(t *testing.T) {
			release, err := Parse(Build(old[i], nil).JSON())
			if err != nil {
				t.Fatal(err)
			}
			if found := Build(old[i], release).Against(release); len(found) > 0 {
				t.Errorf("against itself: %v", found)
			}
			found := diag.Sorted(Build(now[i], release).Against(release))
			ok := len(found) == len(e.want)
			for j := range found {
				if found[j].Pos.Filename != "" {
					found[j].Pos.Filename = filepath.Base(found[j].Pos.Filename)
				}
				ok = ok && regexp.MustCompile(e.want[j]).MatchString(found[j].String())
			}
			if !ok {
				t.Errorf("got\n%v\nwant\n%s", found, strings.Join(e.want, "\n"))
			}
		})
	}
}

func TestParseRefuses(t *testing.T) {
	const start = `{"format": "corogen state", "version": 1, `
	for text, want := range map[string]string{
		``:               "not what corogen state prints",
		`[]`:             "not what corogen state prints",
		`{"version": 1}`: "not what corogen state prints",
		start + `"x": 1`: "not what corogen state prints",
		`{"format": "corogen state", "version": 2, "tasks": 7}`: "version 2",
		start + `"tasks": 7}`:                                   "damaged",
		start + `"tasks": [null]}`:                              "damaged",
		start + `"types": {"int": null}}`:                       "damaged",
		start + `"types": {"*T": {"parts": ["T"]}}}`:            `the type "T"`,
		start + `"tasks": [{"places": [{"variables": [{}]}]}]}`: `the type ""`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
