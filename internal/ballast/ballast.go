// Package ballast keeps the garbage collector out of the libraries' initialisation and the first frame.
//
// It must import nothing. Go then initialises it before time, and so before any library that
// uses os or fmt. runtime/debug could turn the collector off only after the heaviest have run.
package ballast

// weight is never touched, so it takes no memory. The collector waits until the heap has doubled.
var weight = make([]byte, 24<<20)

// Drop lets the collector go by the real size of the heap.
func Drop() { weight = nil }
