package reply

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const recordedDir = "../../../shared/data/replies"

// recorded returns the recorded replies by name, or none where the data is absent.
func recorded(t testing.TB) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(recordedDir, "*.md"))
	replies := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		replies[filepath.Base(path)] = string(text)
	}
	return replies
}

func TestRecordedReplies(t *testing.T) {
	type digest struct{ Path, SHA256 string }
	data, err := os.ReadFile(filepath.Join(recordedDir, "expected.json"))
	if err != nil {
		t.Skip("no recorded replies:", err)
	}
	var expected map[string][]digest
	if err := json.Unmarshal(data, &expected); err != nil {
		t.Fatal(err)
	}
	for name, text := range recorded(t) {
		t.Run(name, func(t *testing.T) {
			has := func(part string) bool { return strings.Contains(name, part) }
			r, want := Read(text), expected[name]
			sentBack := has("-ambiguous-") || has("-prose-create")
			if sentBack {
				want = nil
			}
			var got []digest
			for _, f := range r.Files {
				got = append(got, digest{f.Path, fmt.Sprintf("%x", sha256.Sum256([]byte(f.Content)))})
			}
			if !slices.Equal(got, want) {
				t.Errorf("files = %v, want %v", got, want)
			}
			if (len(r.Problems) > 0) != (sentBack || has("cut-off") || has("elided")) {
				t.Errorf("problems = %q", r.Problems)
			}
			if (len(r.Edits) == 1) != (has("search-replace") || has("original-updated")) || len(r.Commands) > 0 {
				t.Errorf("edits = %q, commands = %v", r.Edits, r.Commands)
			}
			if saved := Read("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")); !reflect.DeepEqual(saved, r) {
				t.Errorf("with a BOM and CRLF the reply reads as %+v", saved)
			}
			if again := Read(Format(r.Prose, r.Files, nil)); !slices.Equal(again.Files, r.Files) || len(again.Problems) > 0 {
				t.Errorf("formatted, the reply reads as %+v", again)
			}
		})
	}
}

func TestRecordedRepliesCutAtAnyLineGiveNoHalfFile(t *testing.T) {
	for name, text := range recorded(t) {
		whole := Read(text)
		for end := 0; end < len(text) && len(whole.Files) > 0; end++ {
			if text[end] != '\n' {
				continue
			}
			for _, f := range Read(text[:end]).Files {
				if !slices.Contains(whole.Files, f) {
					t.Errorf("%s cut at byte %d gives part of %s", name, end, f.Path)
				}
			}
		}
	}
}

func TestRecordedProseHasNoUnnamedFile(t *testing.T) {
	for name, text := range recorded(t) {
		if n := Read(text).Unnamed; name >= "29" && name < "36" && n > 0 {
			t.Errorf("%s: %d blocks count as unnamed files", name, n)
		}
	}
}
