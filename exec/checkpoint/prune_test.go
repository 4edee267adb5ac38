package checkpoint

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/exec/patch"
)

func (p *project) prune(spans ...patch.Span) {
	p.t.Helper()
	must(p.t, WantPrune(p.dir), Prune(p.dir, func(see func([]byte)) error {
		record, err := json.Marshal(spans)
		see(record)
		return err
	}))
}

func (p *project) stored(name string) []byte {
	data, _ := os.ReadFile(filepath.Join(p.dir, name))
	return data
}

// unevenPast has a span to keep between two that nobody needs.
func unevenPast(t *testing.T) (p *project, kept patch.Span, before map[string]string) {
	p = open(t, t.TempDir())
	p.command("echo unwanted one > a")
	p.shell("mkdir -p deep/er; echo shared > deep/er/b; echo old > a; ln -s a link; touch empty")
	before = contents(t, p.top)
	kept = p.command("echo new > a; rm -r deep link empty")
	p.play(p.command("echo unwanted two > c").Reversed())
	return p, kept, before
}

func (p *project) undoes(span patch.Span, want map[string]string) {
	p.t.Helper()
	if plan := p.play(span.Reversed()); len(plan.Lost) > 0 || !maps.Equal(contents(p.t, p.top), want) {
		p.t.Fatalf("after %+v the files are %q, want %q", plan, contents(p.t, p.top), want)
	}
}

func TestAPruneFreesJustWhatNoRecordLeadsTo(t *testing.T) {
	p, kept, before := unevenPast(t)
	p.prune(kept)
	if strings.Contains(string(p.stored(packFile)), "unwanted") {
		t.Error("content that nobody needs is still stored")
	}
	p.undoes(kept, before)
	p.shell("echo unwanted one > a") // what was freed is stored anew
	before = contents(t, p.top)
	p.undoes(p.command("rm a"), before)
}

func TestAPruneThatIsKilledLosesNothing(t *testing.T) {
	for _, moment := range []string{"while it copies", "before the index is saved", "after the index is saved"} {
		t.Run(moment, func(t *testing.T) {
			p, kept, before := unevenPast(t)
			files := map[string][]byte{packFile: p.stored(packFile), "index": p.stored("index")}
			p.prune(kept)
			switch files[prunedFile] = p.stored(packFile); moment {
			case "while it copies":
				files[prunedFile] = files[prunedFile][:10]
			case "after the index is saved":
				delete(files, "index")
			}
			for name, data := range files {
				must(t, os.WriteFile(filepath.Join(p.dir, name), data, 0o600))
			}
			p.undoes(kept, before)
			if p.stored(prunedFile) != nil {
				t.Error("the copy is left over")
			}
		})
	}
}

func TestAPruneThatCannotSeeEveryRecordStaysDue(t *testing.T) {
	p, _, _ := unevenPast(t)
	held := errors.New("held")
	must(t, WantPrune(p.dir))
	if err := Prune(p.dir, func(func([]byte)) error { return held }); !errors.Is(err, held) || !strings.Contains(string(p.stored(packFile)), "unwanted") {
		t.Fatalf("got %v, or content is gone", err)
	}
	must(t, Prune(p.dir, func(func([]byte)) error { return nil }))
	if _, err := os.Stat(p.dir); err == nil {
		t.Error("a store that nobody uses is still there")
	}
}
