package resume

import "slices"

// A rule reports whether place is the one that saved names.
type rule func(saved *Saved, place *Place) bool

// rulesFor returns the rules that apply to saved, strongest first.
func rulesFor(saved *Saved, lenient bool) []rule {
	switch {
	case saved.Kind == Start && !saved.InLiteral:
		return []rule{func(_ *Saved, place *Place) bool { return place.Prints == "" }}
	case saved.Kind == Closure, saved.Kind == Defer:
		return closureRules(lenient)
	case saved.Kind == Start:
		return literalRules(lenient)
	case lenient:
		return []rule{sameLabel, wasID, same(Before), same(Shape), same(Text), same(Order)}
	}
	return []rule{sameLabel, wasID, same(Before), same(Shape)}
}

// closureRules find a closure, or a call that was deferred in a loop. Nothing else in a file says where
// it belongs, so a rule holds only if no other literal of either version could be meant.
func closureRules(lenient bool) []rule {
	rules := []rule{sameLabel, wasID, same(Before, Text), same(Shape), same(Unique), same(Before, Rivals)}
	if lenient {
		rules = append(rules, same(Order, Text), same(Text), same(Order))
	}
	return rules
}

// literalRules find the start of a literal, or a frame's deferred call. None of its code has run, so
// it is found if that code is the same, wherever it stands. It is also found after an edit, if it stands
// where it did and the task has neither gained nor lost one that it could be mistaken for.
func literalRules(lenient bool) []rule {
	rules := []rule{sameLabel, wasID, same(Before, Text), same(Shape), same(Text), same(Before, Order)}
	if lenient {
		rules = append(rules, same(Order))
	}
	return rules
}

func sameLabel(saved *Saved, place *Place) bool {
	return saved.Label != "" && saved.Label == place.Label
}

// wasID also lets an author rename a label.
func wasID(saved *Saved, place *Place) bool {
	return slices.Contains(place.WasIDs, saved.Prints.ID()) || slices.Contains(place.WasIDs, saved.Label)
}

// same returns the rule that all of these fingerprints are equal.
func same(prints ...Print) rule {
	equal := func(a, b Prints) bool {
		return !slices.ContainsFunc(prints, func(p Print) bool { return a.Get(p) == "" || a.Get(p) != b.Get(p) })
	}
	return func(saved *Saved, place *Place) bool {
		return equal(saved.Prints, place.Prints) || equal(saved.Prints, place.Former)
	}
}
