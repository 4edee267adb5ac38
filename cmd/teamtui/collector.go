package main

import (
	"runtime/debug"
	"time"

	"teamtui/internal/ballast"
)

const startingUp = 200 * time.Millisecond

// collectAfterStart gives back what the start has left behind.
func collectAfterStart() {
	time.AfterFunc(startingUp, func() {
		ballast.Weight = nil
		debug.FreeOSMemory()
	})
}
