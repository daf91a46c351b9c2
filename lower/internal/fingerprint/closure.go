package fingerprint

// A closure is found alone, with no wait to vouch for it, so it has two more prints. After
//
//	g.Offer(func() { buy() })        g.Offer(func() { sell() })
//	g.Offer(func() { sell() })  =>   g.Offer(func() { leave() })
//
// a literal still stands where the first one stood, and it is not that one edited. So an edit in
// place counts only while the site's rivals are unchanged: those of its family and function whose
// statements are the same but for the bodies of their literals.

import "go/ast"

// An outline is a statement without the bodies of its literals, in the function with that body.
type outline struct {
	function *ast.BlockStmt
	text     digest
}

// closurePrints returns the Rivals and Unique prints of each site, given its Text print.
func closurePrints(sites []Site, texts []string, outlines map[ast.Node]outline) (rivals, unique []string) {
	type group struct {
		family Family
		outline
	}
	earlier, sums, counts := make([]digest, len(sites)), map[group]digest{}, map[string]int{}
	for i, site := range sites {
		g := group{site.Family, outlines[site.Node]}
		earlier[i], sums[g] = sums[g], mix(texts[i], sums[g])
		counts[texts[i]]++
	}
	clear(sums)
	rivals, unique = make([]string, len(sites)), make([]string, len(sites))
	for i := len(sites) - 1; i >= 0; i-- {
		g := group{sites[i].Family, outlines[sites[i].Node]}
		rivals[i], sums[g] = mix("rivals", earlier[i], sums[g]).String(), mix(texts[i], sums[g])
		if counts[texts[i]] == 1 {
			unique[i] = texts[i]
		}
	}
	return rivals, unique
}
