package load

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// goFlag matches one element of GOFLAGS, which may be in quotes, and captures the flag's name.
var goFlag = regexp.MustCompile(`'--?([^=']*)[^']*'|"--?([^="]*)[^"]*"|--?([^=\s]*)\S*`)

// selectingFlags choose modules and files, or limit the go command's use of the machine.
// Every other flag says how to build, test or print. Those would instrument what corogen
// reads (-cover), garble the go command's answer (-json) or fail for another platform (-race).
var selectingFlags = map[string]bool{"mod": true, "modfile": true, "modcacherw": true, "tags": true, "p": true}

// goEnviron returns the environment in which corogen runs the go command: the user's,
// with only the selecting flags left in GOFLAGS.
func goEnviron(ctx context.Context, dir string) ([]string, error) {
	flags, err := readGoFlags(ctx, dir)
	if err != nil {
		return nil, err
	}
	kept := []string{"-buildvcs=false"} // an empty GOFLAGS would not override go env -w
	for _, match := range goFlag.FindAllStringSubmatch(flags, -1) {
		if selectingFlags[match[1]+match[2]+match[3]] {
			kept = append(kept, match[0])
		}
	}
	return append(os.Environ(), "GOFLAGS="+strings.Join(kept, " "), "GOPACKAGESDRIVER=off"), nil
}

// readGoFlags returns GOFLAGS from the environment, or else as go env -w has set it.
func readGoFlags(ctx context.Context, dir string) (string, error) {
	if flags := os.Getenv("GOFLAGS"); flags != "" {
		return flags, nil
	}
	// GOFLAGS applies to go env too, where the -u that was meant for go get would unset it.
	cmd := exec.CommandContext(ctx, "go", "env", "-json=false", "-changed=false", "-u=false", "-w=false", "GOFLAGS")
	cmd.Dir = dir
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	flags, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go env: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(flags), nil
}
