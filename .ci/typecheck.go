//go:build ignore

// Typecheck checks the module and its tests for each GOOS/GOARCH that it is given. It works from
// source, in a tenth of the time that go vet takes to compile the standard library for each.
package main

import (
	"log"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	log.SetFlags(0)
	for _, platform := range os.Args[1:] {
		system, arch, _ := strings.Cut(platform, "/")
		config := &packages.Config{Mode: packages.LoadAllSyntax, Tests: true, Env: append(os.Environ(), "GOOS="+system, "GOARCH="+arch)}
		loaded, err := packages.Load(config, "./...")
		if err != nil {
			log.Fatal(err)
		}
		if packages.PrintErrors(loaded) > 0 {
			log.Fatal("errors for ", platform)
		}
	}
}
