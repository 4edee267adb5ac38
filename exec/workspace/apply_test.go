package workspace

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkApply200Files(b *testing.B) {
	changes := make([]Change, 200)
	for i := range changes {
		changes[i] = Change{Path: fmt.Sprintf("part%d/file%d.py", i%20, i), After: strings.Repeat("print(1)\n", 300), Created: true}
	}
	for b.Loop() {
		w, err := Open(b.TempDir())
		if err == nil {
			err = w.Apply(changes)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
