package main

import (
	"runtime/debug"
	"time"
)

const (
	startingUp = 200 * time.Millisecond
	// startingGCPercent lets the heap reach 16 MB, which holds the first frame.
	startingGCPercent = 400
)

// postponeCollection keeps the garbage collector out of the start, a fifth of which it would take,
// and then gives back what the start has left behind.
func postponeCollection() {
	usual := debug.SetGCPercent(startingGCPercent)
	time.AfterFunc(startingUp, func() {
		debug.SetGCPercent(usual)
		debug.FreeOSMemory()
	})
}
