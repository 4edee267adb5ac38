package session

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"
)

const password = `Tr0ub"4<dor>&3-horse`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func note(t *testing.T, log *Log, text string) string {
	t.Helper()
	data, _ := json.Marshal(text)
	must(t, log.Append([]Record{{Type: "note", Data: data}}, About{Title: text}))
	return string(data)
}

// withSecret stores a session with the password, its mask as a model would quote it, and the spelling of a stored mask.
func withSecret(t *testing.T) (store Store, id, mask string, records []string) {
	store = Store{Dir: filepath.Join(t.TempDir(), "sessions")}
	log := store.Create("/project")
	log.Secrets().Learn(".env", []byte("PASSWORD='"+password+"'\n"))
	mask = log.Secrets().Mask(password)
	for _, text := range []string{"it is " + password, "I saw " + mask, `\u005b` + mask[1:] + ` and \` + password} {
		records = append(records, note(t, log, text))
	}
	must(t, log.Close())
	return store, log.ID(), mask, records
}

func TestALogHoldsNoSecretAndReplaysExactly(t *testing.T) {
	store, id, mask, want := withSecret(t)
	for _, path := range []string{store.logPath(id), store.summaryPath(id), store.secretsPath(id), store.keyPath()} {
		data, err := os.ReadFile(path)
		must(t, err)
		if info, _ := os.Stat(path); strings.Contains(string(data), "Tr0ub") || info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v, or holds the password", path, info.Mode())
		}
	}
	if got, err := replay(store, id); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	log, err := store.Open(id, "/project")
	must(t, err)
	if got := log.Secrets().Mask(password); got != mask {
		t.Errorf("after a resume the mask is %s, and it was %s", got, mask)
	}
	if _, err := log.Secrets().Reveal(mask, ""); err == nil {
		t.Error("after a resume the password is no longer private")
	}
	must(t, errors.Join(log.Close(), store.Delete(id)))
	if left, _ := os.ReadDir(store.Dir); len(left) > 0 {
		t.Errorf("deleting left %v", left)
	}
}

func TestATornLineSpoilsNoOtherSecret(t *testing.T) {
	store, id, _, want := withSecret(t)
	lines, err := os.ReadFile(store.secretsPath(id))
	must(t, errors.Join(err, os.WriteFile(store.secretsPath(id), append(lines, lines[:30]...), 0o600)))
	log, err := store.Open(id, "/project")
	must(t, err)
	want = append(want, note(t, log, "https://ann:r0tated-Since@example.com"))
	must(t, log.Close())
	if got, err := replay(store, id); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestASessionOpensWithoutItsSecrets(t *testing.T) {
	for name, lose := range map[string]func(Store, string) error{
		"no key":      func(s Store, _ string) error { return os.Remove(s.keyPath()) },
		"damaged key": func(s Store, _ string) error { return os.WriteFile(s.keyPath(), []byte("x"), 0o600) },
		"no values":   func(s Store, id string) error { return os.Remove(s.secretsPath(id)) },
	} {
		store, id, mask, _ := withSecret(t)
		must(t, lose(store, id))
		log, err := store.Open(id, "/project")
		must(t, err)
		var texts []string
		must(t, Replay(log, 0, func(r Record) (text string, err error) { return text, json.Unmarshal(r.Data, &text) }, func(text string) { texts = append(texts, text) }))
		if texts[0] != "it is "+mask || log.Secrets().CheckRestored(texts[0]) == nil || log.Secrets().CheckRestored("[secret:00000000]") != nil {
			t.Errorf("%s: %q would be written, or another text would not", name, texts[0])
		}
		want := note(t, log, "https://ann:an0ther-One@example.com")
		must(t, log.Close())
		if got, err := replay(store, id); err != nil || got[3] != want {
			t.Errorf("%s: a later secret replays as %q, %v", name, got, err)
		}
	}
}

func TestNoRecordIsStoredBeforeItsSecrets(t *testing.T) {
	store := Store{Dir: filepath.Join(t.TempDir(), "sessions")}
	log := store.Create("/project")
	want := []string{note(t, log, "first")}
	must(t, os.Mkdir(store.keyPath(), 0o700))
	const login = "https://ann:an0ther-One@example.com"
	if err := log.Append([]Record{{Type: "note", Data: []byte(`"` + login + `"`)}}, About{}); err == nil || !strings.Contains(err.Error(), "secrets.key") {
		t.Errorf("got %v", err)
	}
	must(t, os.Remove(store.keyPath()))
	want = append(want, note(t, log, login))
	must(t, log.Close())
	if got, err := replay(store, log.ID()); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestOnlyRecordsOfFormatOneHaveTheirKeysPutBack(t *testing.T) {
	store := Store{Dir: filepath.Join(t.TempDir(), "sessions")}
	log, err := store.Open(saved(t, store, "/project", "1", `"[key 70b0]"`), "/project")
	must(t, err)
	defer log.Close()
	must(t, log.db.Update(func(tx *bbolt.Tx) error {
		return tx.Bucket(eventsBucket).Put(keyOf(1), []byte(`{"type":"note","parent":0}`+"\n"+`"[key 70b0]"`))
	}))
	log.UseKeys([]string{`sk-"secret"-key`})
	var got []string
	must(t, Replay(log, 0, func(r Record) (string, error) { return string(r.Data), nil }, func(text string) { got = append(got, text) }))
	if want := []string{`"sk-\"secret\"-key"`, `"[key 70b0]"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachRecordShowsAHashThatWasTakenForASecret(t *testing.T) {
	store := Store{Dir: filepath.Join(t.TempDir(), "sessions")}
	log := store.Create("/project")
	hash := strings.Repeat("9f86d081", 8)
	log.Secrets().Learn(".cache.json", []byte(`{"key": "`+hash+`"}`))
	note(t, log, hash)
	must(t, log.Close())
	seen := ""
	must(t, store.EachRecord("/project", func(record []byte) { seen += string(record) }))
	if !strings.Contains(seen, `"sealed":true`) || !strings.Contains(seen, hash) {
		t.Errorf("got %s", seen)
	}
}
