package main

import (
	"os"
	"strings"
)

// isCalledByVet recognizes the three ways in which go vet calls its tool: to ask for its
// version, to ask for its flags, and with a file that describes a package.
func isCalledByVet(args []string) bool {
	if len(args) == 0 || findCommand(args[0]) != nil {
		return false
	}
	last := args[len(args)-1]
	info, err := os.Stat(last)
	return last == "-V=full" || last == "-flags" || strings.HasSuffix(last, ".cfg") && err == nil && !info.IsDir()
}
