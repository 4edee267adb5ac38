package history

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"teamtui/exec/secret"
	"teamtui/internal/settings"
	"teamtui/ui/field"
)

func newFile(t *testing.T) File {
	return Of(settings.Settings{Dirs: settings.Dirs{Data: t.TempDir()}, Workspace: t.TempDir()})
}

func add(t *testing.T, f File, text string) {
	if err := f.Add(field.Content{{Text: text}}, secret.New([]string{"my-own-provider"})); err != nil {
		t.Error(err)
	}
}

func read(t *testing.T, f File) []field.Content {
	entries, err := f.Read()
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestSecretsAreLeftOut(t *testing.T) {
	for text, kept := range map[string]bool{
		"use my-own-provider": false, " hush": false, "!API_TOKEN=abcdef ./run": false, `{"password": "swordfish"}`: false,
		"the password is hunter2": false, "!curl -H 'Authorization: Bearer abc123def456'": false, "postgres://me:pw@db/x": false,
		"ghp_" + strings.Repeat("a", 36): false, strings.Repeat("long ", 20000): false,
		"add a password field": true, "sort by key: newest first": true, "!TOKEN=$TOKEN ./run": true, "/cap 500k tokens": true,
		"see http://localhost:8000/a@b": true, "贪吃蛇\n\x1b[2J": true,
	} {
		f := newFile(t)
		add(t, f, text)
		if entries := read(t, f); (len(entries) == 1) != kept || kept && entries[0].String() != text {
			t.Errorf("%.50q: %d kept", text, len(entries))
		}
	}
}

func TestTheFileIsPrivateAndBoundedUnderSeveralWriters(t *testing.T) {
	f, filler := newFile(t), strings.Repeat("x", 10_000)
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			for i := range 40 {
				add(t, f, fmt.Sprint(writer, i, filler))
			}
		})
	}
	writers.Wait()
	add(t, f, "last")
	info, err := os.Stat(f.path)
	if err != nil || info.Size() > largestFile || info.Mode().Perm() != 0o600 {
		t.Fatalf("%+v, %v", info, err)
	}
	if entries := read(t, f); len(entries) < 50 || entries[len(entries)-1].String() != "last" {
		t.Errorf("%d entries are left", len(entries))
	}
}

func TestAWriteThatWasCutShortSpoilsNoOther(t *testing.T) {
	f := newFile(t)
	add(t, f, "one")
	add(t, f, "two")
	if err := os.Truncate(f.path, int64(len(`.[{"text":"one"}].[{"te`))); err != nil {
		t.Fatal(err)
	}
	add(t, f, "three")
	if got := fmt.Sprint(read(t, f)); got != "[one three]" {
		t.Errorf("got %s", got)
	}
}
