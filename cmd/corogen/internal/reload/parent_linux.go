package reload

import "syscall"

// dieWithParent has the system kill a child if corogen is killed before it can stop it.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
