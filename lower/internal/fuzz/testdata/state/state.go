package main

//coro:state

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example/lib"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/corostate"
)

func init() {
	if os.Args[2] == "rollback" {
		meddle = newMeddler
	}
}

// A world is all that a run can change.
type world struct {
	s       *coro.Scheduler
	globals []any
}

var allGlobals = []any{
	&gInt, &gBool, &gString, &gPair, &gArray, &gBig, &gAny, &gSlice, &gMap, &gPointer, &gPairPointer, &gFunc, &gCounter,
	&fuelLeft, &flips, &polls, &keptFuncs, &events, &lib.Kept,
}

// excused matches the errors for what a program may hold, and is not state. An iterator that runs
// as it is written is no task, so nothing names its closures.
var excused = regexp.MustCompile(`a Go channel is not state|the function value main\.\S*p\d+seq\d+(\[\.\.\.\])?\.\S+ \S+ is a closure made outside a task`)

var (
	unnamedValue    = regexp.MustCompile(`the function value \S+ \((\w+\.go):(\d+)\) is a closure made outside a task`)
	genericMethod   = regexp.MustCompile(`^(With|Mix|Recover|Put|Lend|Rescue|Pass)$`)
	unnamedInstance = regexp.MustCompile(`task \S*?(p\d+)[a-z].* the function value \S*?(\w+)\[\.\.\.\] .*is an instance that no`)
)

// isExcused also passes a generic function's instance for a local type, and the value of a generic
// method that is no task or is for a local type, which gc makes a closure.
func isExcused(err error) bool {
	if names := unnamedInstance.FindStringSubmatch(err.Error()); names != nil {
		text, _ := os.ReadFile(names[1] + ".go")
		return strings.Contains(string(text), names[2]+"[local")
	}
	if place := unnamedValue.FindStringSubmatch(err.Error()); place != nil {
		if line, _ := strconv.Atoi(place[2]); namesGenericMethod(place[1], line) {
			return true
		}
	}
	return excused.MatchString(err.Error())
}

// namesGenericMethod reports whether such a method is named on a line of the file, or in a statement
// that begins there. All of a statement may count as its first line.
func namesGenericMethod(path string, line int) (found bool) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
	if err != nil {
		panic(err)
	}
	ast.PreorderStack(file, nil, func(n ast.Node, outer []ast.Node) bool {
		index, _ := n.(*ast.IndexExpr)
		if id, ok := n.(*ast.Ident); ok && genericMethod.MatchString(id.Name) || index != nil && strings.HasPrefix(fmt.Sprint(index.Index), "local") {
			found = found || slices.ContainsFunc(append(outer, n), func(n ast.Node) bool { return fset.Position(n.Pos()).Line == line })
		}
		return !found
	})
	return found
}

// newMeddler returns a function that, before some ticks, plays a wrong future and undoes it.
func newMeddler(p program, s *coro.Scheduler, first coro.Handle) (beforeTick func(), end func()) {
	root := &world{s, allGlobals}
	history := corostate.NewHistory(root, 3)
	random := rand.New(rand.NewPCG(uint64(p.cancelAt[0]), uint64(p.cancelAt[1])))
	now := 0
	save := func() bool {
		now++
		err := history.Save(now)
		if err != nil && !errors.Is(err, corostate.ErrBusy) && !isExcused(err) {
			panic(err)
		}
		return err == nil
	}
	return func() {
		if random.IntN(3) == 0 {
			return
		}
		if !save() {
			fmt.Fprintln(os.Stderr, "unsaved")
			return
		}
		if random.IntN(3) == 0 {
			goThroughBytes(root)
		}
		checkpoint := now
		muted = true
		for range 1 + random.IntN(2) {
			goWrong(random, p, s, first)
			if random.IntN(2) == 0 {
				save()
			}
		}
		err := history.Restore(checkpoint)
		if errors.Is(err, corostate.ErrBusy) { // the wrong future has borrowed a stack
			s.Close()
			err = history.Restore(checkpoint)
		}
		if err != nil {
			panic(err)
		}
		muted = false
		fmt.Fprintln(os.Stderr, "rolled back")
	}, history.Close
}

// goThroughBytes checks that a state which History has saved loads from a file as an equal one. The copy
// cannot play on, since its tasks would use the package's variables and not their copies.
func goThroughBytes(root *world) {
	data, err := corostate.Marshal(root)
	if err != nil {
		panic(err)
	}
	loaded, _, err := corostate.Unmarshal[world](data)
	if err != nil {
		panic(err)
	}
	if difference, err := corostate.Diff(root, loaded); difference != "" || err != nil {
		panic(fmt.Sprint(difference, err))
	}
}

// goWrong plays a few ticks that the real run will not have.
func goWrong(random *rand.Rand, p program, s *coro.Scheduler, first coro.Handle) {
	for range 1 + random.IntN(3) {
		switch random.IntN(8) {
		case 0:
			first.Cancel()
		case 1:
			s.Start(p.start())
		case 2:
			gInt, gBool, gString = gInt+1, !gBool, "wrong"
			flips++
		case 3:
			func() {
				defer rescue(0)
				touchKept()
			}()
		}
		s.Tick(time.Duration(random.IntN(4)) * time.Millisecond)
	}
}
