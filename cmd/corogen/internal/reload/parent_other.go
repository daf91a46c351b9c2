//go:build !linux

package reload

import "syscall"

func dieWithParent() *syscall.SysProcAttr { return nil }
