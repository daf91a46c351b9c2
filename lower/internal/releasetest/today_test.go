package releasetest

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/corogen/corogen/lower/internal/scratch"
)

var notePosition = regexp.MustCompile(`(?m)^(\S+\.go):(\d+):\d+: note: .*`)

// exportedFiber gives the newer program a task that the release put on a fiber.
const exportedFiber = `package fiberfallbacks

import "github.com/corogen/corogen/runtime/coro"

func OnFiber() coro.TaskOf[string] { return throughInterfaceTask(cat{}) }
`

func TestTodaysCorogen(t *testing.T) {
	eachRelease(t, func(t *testing.T, _ string, files scratch.Tree) {
		module := scratch.New(t)
		maps.DeleteFunc(files, func(name, _ string) bool { return name == "go.mod" })
		scratch.WriteTree(t, module.Dir, files)

		t.Run("calls the release's output dynamically", func(t *testing.T) {
			newer := scratch.ReadTree(t, "testdata/newer")
			scratch.WriteTree(t, module.Path("newer"), newer)
			module.Write("fiberfallbacks/export.go", exportedFiber)
			module.Corogen("-strict", "./newer").Must(t)
			if got := module.Go("run", "-ldflags=-s -w", "./newer").Must(t).Output(); got != newer["want.txt"] {
				t.Error(udiff.Unified("want", "got", newer["want.txt"], got))
			}
			for name, text := range scratch.ReadTree(t, module.Path("crosspackage")) {
				if text != files["crosspackage/"+name] {
					t.Errorf("%s is no longer the release's", name)
				}
			}
		})

		// The lines on which the release gave a note end in a mark. So what passed -strict still does.
		t.Run("gives no new note", func(t *testing.T) {
			notes := notePosition.FindAllStringSubmatch(module.Corogen("./...").Must(t).Stderr, -1)
			for _, note := range notes {
				line, _ := strconv.Atoi(note[2])
				if !strings.HasSuffix(strings.Split(files[note[1]], "\n")[line-1], "// fiber") {
					t.Error(note[0])
				}
			}
			if len(notes) == 0 {
				t.Error("no note was found, though some programs need a fiber")
			}
		})
	})
}
