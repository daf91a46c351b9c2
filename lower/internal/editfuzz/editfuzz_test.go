package editfuzz

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/corogen/corogen/lower/internal/scratch"
)

var (
	programs  = flag.Int("programs", 20, "how many random games to edit")
	firstSeed = flag.Int("seed", 1, "the seed of the first game; the others count up from it")
)

const batchSize = 100

// An outcome is what the new version made of one save.
type outcome struct {
	Tick                int
	Log                 []string // up to the save
	Error, LenientError string
	Restarted           bool
	SamePast            bool   // the new version logs the same up to that tick
	Difference          string // between the loaded game and the new version, both played to the end
	Saved, Loaded       []struct {
		Name     string
		Captured int
	}
}

// A tally counts the saves to which each rule applied.
type tally struct{ saves, refused, approved, promised, played, closures int }

func TestSavesSurviveEdits(t *testing.T) {
	base := scratch.New(t)
	var patches []Patch
	for seed := range *programs {
		patches = append(patches, Generate(*firstSeed+seed))
	}
	var n tally
	for batch := range slices.Chunk(patches, batchSize) {
		outcomes, listed := play(t, base.Fresh(t), batch)
		for _, p := range batch {
			for _, o := range outcomes[Name(p.Seed)] {
				if fault := n.judge(p, o, listed[Name(p.Seed)]); fault != "" {
					t.Errorf("-seed %d -programs 1, saved after tick %d: %s", p.Seed, o.Tick, fault)
					if len(patches) == 1 {
						t.Logf("the old version:\n%s\nthe new one:\n%s", p.Old, p.New)
					}
					break
				}
			}
		}
	}
	t.Logf("%+v", n)
	if len(patches) >= 20 && min(n.refused, n.approved, n.promised, n.played, n.closures) < len(patches)/2 {
		t.Error("too little was checked")
	}
}

// errorLine matches a line of corogen state -against that is about a game, and is an error.
var errorLine = regexp.MustCompile(`(?m)^.*\b(game\d+)_.* would not load.*$`)

// play saves the old versions and loads them in the new. It also returns, by game, an error that corogen state lists.
func play(t *testing.T, module *scratch.Module, batch []Patch) (outcomes map[string][]outcome, listed map[string]string) {
	scratch.WriteTree(t, module.Dir, scratch.ReadTree(t, filepath.Join("testdata", "driver")))
	run := func(mode string, version func(Patch) string) string {
		for _, p := range batch {
			module.Write(Name(p.Seed)+".go", version(p))
		}
		module.Corogen(".").Must(t)
		module.BuildOnce("driver.exe").Must(t)
		return module.Run(t.Context(), module.Path("driver.exe"), mode).Must(t).Stdout
	}
	run("save", func(p Patch) string { return p.Old })
	module.Write("release.json", module.Corogen("state", ".").Must(t).Stdout)
	if err := json.Unmarshal([]byte(run("load", func(p Patch) string { return p.New })), &outcomes); err != nil || len(outcomes) != len(batch) {
		t.Fatalf("got the outcomes of %d games: %v", len(outcomes), err)
	}

	against, listed := module.Corogen("state", "-against", "release.json", "."), map[string]string{}
	for _, match := range errorLine.FindAllStringSubmatch(against.Stdout, -1) {
		listed[match[1]] = match[0]
	}
	if (against.Status == 1) != (len(listed) > 0) || against.Status > 1 {
		t.Fatalf("corogen state ended with %d:\n%s", against.Status, against.Output())
	}
	return outcomes, listed
}

// isExcused reports whether a load was refused only for the two things that code after a wait can
// change about what is saved there: whether a capture is a copy, and whether defers are in a list.
func isExcused(refusal string) bool {
	reasons := slices.DeleteFunc(strings.Split(refusal, "\n"), func(line string) bool { return !strings.HasPrefix(line, "\t") })
	return len(reasons) > 0 && !slices.ContainsFunc(reasons, func(line string) bool {
		return !strings.Contains(line, "now changes after it is captured") && !strings.Contains(line, "in a loop")
	})
}

// judge returns how o breaks a rule, or "". listed is what corogen state has said of p.
func (n *tally) judge(p Patch, o outcome, listed string) string {
	n.saves++
	promised := p.Resumes && !slices.Contains(o.Log, p.Tail)
	if promised {
		n.promised++
	}
	if listed == "" {
		n.approved++
	}
	switch {
	case o.Error != "" && listed == "":
		return "corogen state passes it, but " + o.Error
	case o.Error != "" && promised && (p.Tail == "" || !isExcused(o.Error)):
		return "it must resume, but " + o.Error
	case o.Error != "":
		n.refused++
		return ""
	case o.LenientError != "":
		return "it loads, but not leniently: " + o.LenientError
	case o.Restarted && promised && p.Tail == "":
		return "it must resume, but restarts"
	case o.Restarted:
		return ""
	}
	for i, saved := range o.Saved {
		n.closures++
		// A new literal in the very place of the old one cannot be told from an edit.
		if loaded := o.Loaded[i]; loaded != saved && strings.Contains(p.Old, fmt.Sprintf("%q", loaded.Name)) {
			return fmt.Sprintf("the closure %v has become %v", saved, loaded)
		}
	}
	if !o.SamePast {
		return ""
	}
	n.played++
	return o.Difference
}
