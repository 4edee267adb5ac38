// Package ballast keeps the garbage collector out of the libraries' initialisation and the first frame.
//
// It must import nothing. Go then initialises it before time, and so before any library that
// uses os or fmt. runtime/debug could turn the collector off only after the heaviest have run.
package ballast

// Weight is never touched, so it takes no memory, but the collector waits until the heap
// has doubled. The program sets it to nil once it has started.
var Weight = make([]byte, 24<<20)
