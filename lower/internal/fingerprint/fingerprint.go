// Package fingerprint names the places of a task in ways that outlast edits to it.
//
// A save made at the Sleep of
//
//	q.Talk(co)
//	if q.Refused { q.Sulk(); return }
//	q.Pay()
//	co.Sleep(time.Second)
//	q.Leave(co)
//
// may go on in a version that has another last line, or that sulks differently, since neither can
// run before the Sleep. It may not if Pay has moved. So each [Site] gets four hashes, which package
// resume compares:
//
//	Before  the statements that can run before it, with the branches that lead there (flow.go)
//	Shape   the whole task without the values of its numbers, and the site's position in it
//	Order   the callees of all sites of its family, and its turn among them
//	Text    the site itself
//
// A closure gets two more (closure.go).
//
// # Invariants
//
//   - Hashes are in players' files, so what goes into them never changes. They rest on the syntax
//     alone, never on the IR, on a frame's layout, or on another package's control-flow graph.
//   - Comments, layout, parentheses, the spelling of literals and the names of imports do not count (text.go).
//   - No two sites of one family in a task have the same Before, Shape or Order.
//   - The work is proportional to the size of the task times the depth of its loops.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"go/ast"
	"go/types"
	"reflect"
	"strconv"

	"github.com/corogen/corogen/runtime/abi/resume"
)

// A Family is a set of sites that could be mistaken for each other.
type Family string

const (
	Waits    Family = "wait"
	Defers   Family = "defer"
	Literals Family = "literal"
)

// A Site is a place that a save may name.
type Site struct {
	Family Family
	// Node is a call, a literal, or a defer or range statement.
	Node   ast.Node
	Callee string
	// Runs are the literals whose calls last as long as this wait does. Each is saved as a call of
	// its own, so its body does not count as running before the wait.
	Runs []*ast.FuncLit
	// IsClosure reports a literal or a deferred call that is saved as a function value.
	IsClosure bool
}

// A Namer gives the name that stands for an object in hashes.
type Namer func(types.Object) string

// Of returns the fingerprints of sites, which lie in body and are in source order.
func Of(body *ast.BlockStmt, info *types.Info, name Namer, sites []Site) []resume.Prints {
	h := newHasher(info, name, true)
	before, outlines := findPasts(h, body, sites)
	shape := newHasher(info, name, false).text(body, nil)
	positions := numberNodes(body)

	callees, turns := map[Family]digest{}, make([]int, len(sites))
	counts := map[Family]int{}
	for i, site := range sites {
		turns[i] = counts[site.Family]
		counts[site.Family]++
		callees[site.Family] = mix(site.Callee, callees[site.Family])
	}
	texts := ownTexts(h, sites)
	rivals, unique := closurePrints(sites, texts, outlines)

	type key struct {
		family Family
		node   ast.Node
	}
	repeats := map[key]int{} // one call may wait in several states
	prints := make([]resume.Prints, len(sites))
	for i, site := range sites {
		k := key{site.Family, site.Node}
		tag := string(site.Family) + strconv.Itoa(repeats[k])
		repeats[k]++
		position := reflect.TypeOf(site.Node).Elem().Name() + strconv.Itoa(positions[site.Node])
		past, found := before[site.Node]
		if !found {
			past = mix(position, h.text(body, nil))
		}
		order := mix(string(site.Family)+strconv.Itoa(turns[i]), callees[site.Family])
		all := []string{mix(tag, past).String(), mix(tag+position, shape).String(), order.String(), texts[i]}
		if site.IsClosure {
			all = append(all, rivals[i], unique[i])
		}
		prints[i] = resume.JoinPrints(all...)
	}
	return prints
}

// ownTexts returns the Text print of each site. A wait's leaves out the literals that it runs,
// unless only they tell it from another, and is "" if nothing does.
func ownTexts(h *hasher, sites []Site) []string {
	brief, full := make([]digest, len(sites)), make([]digest, len(sites))
	briefCount, fullCount := map[digest]int{}, map[digest]int{}
	for i, site := range sites {
		node := site.Node
		if loop, ok := node.(*ast.RangeStmt); ok {
			node = loop.X
		}
		full[i] = h.text(node, nil)
		if site.Family == Waits {
			brief[i] = h.text(node, among(site.Runs))
			briefCount[brief[i]]++
			fullCount[full[i]]++
		}
	}
	texts := make([]string, len(sites))
	for i, site := range sites {
		switch {
		case site.Family == Waits && briefCount[brief[i]] == 1:
			texts[i] = brief[i].String()
		case site.Family != Waits || fullCount[full[i]] == 1:
			texts[i] = full[i].String()
		}
	}
	return texts
}

// numberNodes numbers the nodes of each type in source order.
func numberNodes(body *ast.BlockStmt) map[ast.Node]int {
	numbers, counts := map[ast.Node]int{}, map[reflect.Type]int{}
	for n := range ast.Preorder(body) {
		numbers[n] = counts[reflect.TypeOf(n)]
		counts[reflect.TypeOf(n)]++
	}
	return numbers
}

// A digest is a hash at full length.
type digest [sha256.Size]byte

// String returns its first 48 bits. It only has to tell apart the versions of one task.
func (d digest) String() string { return hex.EncodeToString(d[:6]) }

func mix(tag string, parts ...digest) digest {
	data := strconv.AppendQuote(nil, tag)
	for _, part := range parts {
		data = append(data, part[:]...)
	}
	return sha256.Sum256(data)
}
