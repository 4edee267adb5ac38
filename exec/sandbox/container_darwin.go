package sandbox

import (
	"errors"
	"os"
)

// An attendant is this very program, which cannot run in a Linux container. Check says so.

func attend() (int, error) { return 0, errors.ErrUnsupported }

func runInContainer(errand, *ports, []uintptr, chan os.Signal, chan os.Signal) (int, error) {
	return 0, errors.ErrUnsupported
}
