package golist

import (
	"os"
	"regexp"
	"strings"
)

// goFlag matches one element of GOFLAGS, which may be in quotes, and captures the flag's name.
var goFlag = regexp.MustCompile(`'--?([^=']*)[^']*'|"--?([^="]*)[^"]*"|--?([^=\s]*)\S*`)

// selectingFlags choose modules and files, or limit the go command's use of the machine.
// Every other flag says how to build, test or print. Those would instrument what corogen
// reads (-cover), garble the go command's answer (-json) or fail for another platform (-race).
var selectingFlags = map[string]bool{"mod": true, "modfile": true, "modcacherw": true, "tags": true, "p": true}

// goFlags returns the user's GOFLAGS with only the selecting flags left.
func (c *Command) goFlags() (string, error) {
	flags := os.Getenv("GOFLAGS")
	if flags == "" {
		// It may have been set with go env -w. It then applies to go env too, where
		// a -u that was meant for go get would unset it.
		var err error
		if flags, err = c.run("env", "-json=false", "-changed=false", "-u=false", "-w=false", "GOFLAGS"); err != nil {
			return "", err
		}
	}
	kept := []string{"-buildvcs=false"} // an empty GOFLAGS would not override go env -w
	for _, match := range goFlag.FindAllStringSubmatch(flags, -1) {
		if selectingFlags[match[1]+match[2]+match[3]] {
			kept = append(kept, match[0])
		}
	}
	return strings.Join(kept, " "), nil
}
