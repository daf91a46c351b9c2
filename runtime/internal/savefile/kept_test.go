package savefile_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/corogen/corogen/runtime/internal/engine"
	"github.com/corogen/corogen/runtime/internal/savefile"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
	"github.com/corogen/corogen/runtime/internal/savetest"
)

// keptFiles stand for players' saves, so nothing rewrites them. If one stops loading, mend the loader.
// For a new version of the format or a new kind of wait, add a file with its SHA-256.
var keptFiles = map[string]string{
	"v1/values.save":     "03e0bb1c6c9813396cd41bb8f49e3d339a77c0abf8a5a2f1c7a98533bda27ae8",
	"v1/every-kind.save": "1458edab09f47b17fa01088f444b78976a2d663123e5b6b6a26348b64ae295d0",
	"v1/every-kind.log":  "cb56c2d7045160b8137d1d36b767590a43c1055bd35ff6c9d53068794b06e2bc",
}

func kept(t testing.TB, name string) []byte {
	t.Helper()
	skipOnFibers(t)
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(data)); sum != keptFiles[name] {
		t.Fatalf("testdata/%s has been rewritten; restore it", name)
	}
	return data
}

func TestKeptValues(t *testing.T) {
	data := kept(t, "v1/values.save")
	checkValues(t, unmarshal[savetest.Values](t, data, level))
	if !bytes.Equal(marshal(t, savetest.NewValues(), level), data) {
		t.Error("the same values no longer give the bytes that they gave on amd64")
	}
}

// The file holds one game at several ticks. Each has an empty log, and must write the rest of the whole game's.
func TestKeptGamesPlayOn(t *testing.T) {
	log := strings.Split(strings.TrimSuffix(string(kept(t, "v1/every-kind.log")), "\n"), "\n")
	games := *unmarshal[[]*savetest.Game](t, kept(t, "v1/every-kind.save"), level)
	checkValues(t, roundTrip(t, games[0].Values, level))
	for _, g := range games {
		want := slices.DeleteFunc(slices.Clone(log), func(line string) bool {
			var tick int
			_, _ = fmt.Sscan(line, &tick) // every line begins with one
			return tick <= g.Tick
		})
		sameLog(t, g.Play(), want)
	}
}

// features lists what a file uses of the format.
func (c *chart) features() map[string]bool {
	used := map[string]bool{}
	for _, o := range c.Objects {
		used[fmt.Sprint("object ", o.Kind)] = true
	}
	for _, t := range c.Types {
		if used[fmt.Sprint("type ", t.Kind)] = true; t.Kind == wire.Call {
			used[t.Name[:strings.IndexByte(t.Name+"[", '[')]+" "+t.Wait[3]], used["place "+t.Wait[1]] = true, true
		}
	}
	for _, s := range c.sites {
		if s.name != "" {
			used[s.name] = used[s.name] || s.start < s.end
		}
		if s.name == "Coroutine.Wait" && s.start < s.end {
			used[fmt.Sprint("wait ", c.data[s.start])] = true
		}
	}
	return used
}

func TestKeptFilesHaveEveryKind(t *testing.T) {
	used := map[string]bool{}
	for name := range keptFiles {
		if strings.HasSuffix(name, ".save") {
			for feature, has := range newChart(t, kept(t, name)).features() {
				used[feature] = used[feature] || has
			}
		}
	}
	want := savefile.RuntimePlaces()
	for kind := wire.Bool; kind <= wire.Concrete; kind++ {
		want = append(want, fmt.Sprint("type ", kind))
	}
	for kind := wire.Run; kind <= wire.Asset; kind++ {
		want = append(want, fmt.Sprint("object ", kind))
	}
	for wait := engine.WaitsForTick; wait <= engine.WaitsForChildren; wait++ {
		want = append(want, fmt.Sprint("wait ", wait))
	}
	for kind := range strings.FieldsSeq("start yield poll sleep ticks park produce call exit defer closure") {
		want = append(want, "place "+kind)
	}
	for _, image := range []any{engine.SchedulerImage{}, engine.CoroutineImage{}, engine.UnlessImage{}, engine.CombinatorImage{}, engine.GroupImage{}, engine.WakerImage{}} {
		for f := range reflect.TypeOf(image).Fields() {
			want = append(want, strings.TrimSuffix(reflect.TypeOf(image).Name(), "Image")+"."+f.Name)
		}
	}
	used["Coroutine.Refundable"] = true // such an arm ends within its Tick
	if missing := slices.DeleteFunc(want, func(feature string) bool { return used[feature] }); len(missing) > 0 {
		t.Errorf("no kept file has %q", missing)
	}
}
