// This runs the program that its argument names, so that the corpus is linked once.
package main

import (
	"os"

	"example/boundliterals"
	"example/cancelnested"
	"example/closuresthatuseco"
	"example/crosspackage"
	"example/deeprecursion"
	"example/deferinloops"
	"example/dynamicdispatch"
	"example/fiberfallbacks"
	"example/generatordelegation"
	"example/generatorendings"
	"example/goexit"
	"example/leakdeadlocal"
	"example/localtypes"
	"example/members"
	"example/namedresults"
	"example/patrol"
	"example/rangefuncbody"
	"example/rangegenerator"
	"example/rangeoperandmutation"
	"example/recoverdepth"
	"example/shadowedbuiltins"
	"example/sourcelines"
	"example/stalehandleandtimer"
	"example/stdnames"
	"example/synchronouscompletiondepth"
	"example/tickaccounting"
)

var programs = map[string]func(){
	"boundliterals":              boundliterals.Main,
	"cancelnested":               cancelnested.Main,
	"closuresthatuseco":          closuresthatuseco.Main,
	"crosspackage":               crosspackage.Main,
	"deeprecursion":              deeprecursion.Main,
	"deferinloops":               deferinloops.Main,
	"dynamicdispatch":            dynamicdispatch.Main,
	"fiberfallbacks":             fiberfallbacks.Main,
	"generatordelegation":        generatordelegation.Main,
	"generatorendings":           generatorendings.Main,
	"goexit":                     goexit.Main,
	"leakdeadlocal":              leakdeadlocal.Main,
	"localtypes":                 localtypes.Main,
	"members":                    members.Main,
	"namedresults":               namedresults.Main,
	"patrol":                     patrol.Main,
	"rangefuncbody":              rangefuncbody.Main,
	"rangegenerator":             rangegenerator.Main,
	"rangeoperandmutation":       rangeoperandmutation.Main,
	"recoverdepth":               recoverdepth.Main,
	"shadowedbuiltins":           shadowedbuiltins.Main,
	"sourcelines":                sourcelines.Main,
	"stalehandleandtimer":        stalehandleandtimer.Main,
	"stdnames":                   stdnames.Main,
	"synchronouscompletiondepth": synchronouscompletiondepth.Main,
	"tickaccounting":             tickaccounting.Main,
}

func main() { programs[os.Args[1]]() }
