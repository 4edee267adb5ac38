package mention

import (
	"fmt"
	"slices"
	"testing"
)

func TestTheClosestPathComesFirst(t *testing.T) {
	p := NewPaths([]string{"m/a/i/n.txt", "domain.go", "main/x.go", "cmd/tool/Main.go", "other.go"})
	got := p.Matching("@main")
	if want := []string{"cmd/tool/Main.go", "domain.go", "main/x.go", "m/a/i/n.txt"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkMatchingTenThousandPaths(b *testing.B) {
	all := make([]string, 10000)
	for i := range all {
		all[i] = fmt.Sprintf("src/internal/package%d/some_file_%d.go", i/40, i)
	}
	p := NewPaths(all)
	for b.Loop() {
		p.Matching("pkgfile")
		p.matches = nil
	}
}
