package engine_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/agents/engine"
	_ "teamtui/agents/kinds"
)

var update = flag.Bool("update", false, "rewrite what the scripts in testdata expect")

// TestScripts plays each script in testdata, whose README.md gives the language.
func TestScripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("testdata has no scripts")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			t.Parallel()
			p := newPlayer(t)
			want, err := os.ReadFile(path)
			p.must(err)
			if got := p.play(string(want)); *update {
				p.must(os.WriteFile(path, []byte(got), 0o644))
			} else if got != string(want) {
				t.Errorf("if this is meant, run the test with -update:\n%s", udiff.Unified(path, "now", string(want), got))
			}
		})
	}
}

// player is the human, the model and the sandbox of one script.
type player struct {
	*testing.T
	disk     *disk
	state    *engine.State
	replayed *engine.State
	log      []engine.Event         // of this branch, as decoded
	logs     map[int][]engine.Event // the same, up to each moment
	calls    int                    // of tools, to name them by
	reaches  bool                   // every command can change more than its copy
	seen     seen

	skipsReplay bool // which is slow
}

func newPlayer(t *testing.T) *player {
	p := &player{T: t, replayed: &engine.State{}, logs: map[int][]engine.Event{}}
	p.disk = newDisk(p)
	return p
}

func (p *player) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// play returns the script with what each input led to in place of what it expects.
func (p *player) play(script string) string {
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(script), "\n"), func(line string) bool { return strings.HasPrefix(line, "  ") })
	var played []string
	for len(lines) > 0 {
		line := lines[0]
		played, lines = append(played, line), lines[1:]
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		var body []string
		for ; len(lines) > 0 && strings.HasPrefix(lines[0], "|"); lines = lines[1:] {
			played, body = append(played, lines[0]), append(body, strings.TrimPrefix(lines[0][1:], " "))
		}
		p.Log(line)
		if err := p.input(line, strings.Join(body, "\n")); err != nil {
			p.print("refused: %v", err)
		}
		for _, output := range p.report() {
			played = append(played, strings.TrimRight("  "+output, " "))
		}
	}
	return strings.Join(played, "\n") + "\n"
}

// send gives the engine an input, and then the answers to all the work that a script has no say in.
func (p *player) send(input engine.Input) error {
	for input != nil {
		state, events, err := engine.Step(p.state, input)
		if err != nil {
			return err
		}
		p.store(state, events)
		input = p.chore()
	}
	return nil
}

// store checks that the encoded log folds to the live state.
func (p *player) store(state *engine.State, events []engine.Event) {
	if p.skipsReplay {
		p.state = state
		return
	}
	for _, event := range events {
		name, data, err := engine.Encode(event)
		decoded, decodeErr := engine.Decode(name, data)
		p.must(errors.Join(err, decodeErr))
		engine.Apply(p.replayed, decoded)
		p.log = append(slices.Clip(p.log), decoded)
		p.logs[p.replayed.Seq] = p.log
	}
	p.state = state
	if path := difference(reflect.ValueOf(state), reflect.ValueOf(p.replayed)); path != "" {
		p.Fatalf("the log folds to a state that differs at State%s", path)
	}
}

// difference gives the path to the first exported field that differs, and takes nil for empty as JSON does.
// With go-cmp in its place the scripts take four times as long.
func difference(a, b reflect.Value) string {
	within := func(name any, a, b reflect.Value) string {
		if path := difference(a, b); path != "" {
			return fmt.Sprint(".", name, path)
		}
		return ""
	}
	var path string
	switch kind := a.Kind(); {
	case kind != b.Kind(), (kind == reflect.Slice || kind == reflect.Map) && a.Len() != b.Len():
		return ", in what it holds"
	case kind == reflect.Pointer || kind == reflect.Interface:
		return difference(a.Elem(), b.Elem())
	case kind == reflect.Struct:
		for i := 0; i < a.NumField() && path == ""; i++ {
			if a.Field(i).CanInterface() {
				path = within(a.Type().Field(i).Name, a.Field(i), b.Field(i))
			}
		}
	case kind == reflect.Slice:
		for i := 0; i < a.Len() && path == ""; i++ {
			path = within(i, a.Index(i), b.Index(i))
		}
	case kind == reflect.Map:
		for key, value := range a.Seq2() {
			path = cmp.Or(path, within(key, value, b.MapIndex(key)))
		}
	case !a.Equal(b):
		return fmt.Sprintf(": %v live, %v replayed", a, b)
	}
	return path
}

func fold(log []engine.Event) *engine.State {
	state := &engine.State{}
	for _, event := range log {
		engine.Apply(state, event)
	}
	return state
}

// wanted lists the effects of one type.
func wanted[E engine.Effect](p *player) (effects []E) {
	for _, effect := range engine.Effects(p.state) {
		if effect, is := effect.(E); is {
			effects = append(effects, effect)
		}
	}
	return effects
}

// find ends the script if nothing matches, since the rest of it would mean nothing.
func find[T any](p *player, what string, all []T, matches func(T) bool) T {
	i := slices.IndexFunc(all, matches)
	if i < 0 {
		p.seen = seen{}
		p.Fatalf("there is no %s; so far:\n%s", what, strings.Join(p.report(), "\n"))
	}
	return all[i]
}
