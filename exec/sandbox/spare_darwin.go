package sandbox

import (
	"errors"
	osexec "os/exec"
)

// Start is cmd.Start for a command of a Sandbox. Only Linux starts a supervisor ahead.
func Start(cmd *osexec.Cmd) error { return cmd.Start() }

func awaitCommand() error { return errors.ErrUnsupported }
