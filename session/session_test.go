package session

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"
)

func saved(t *testing.T, store Store, workspace string, texts ...string) string {
	t.Helper()
	log := store.Create(workspace)
	log.UseKeys([]string{`sk-"secret"-key`, "none"})
	for _, text := range texts {
		if err := log.Append([]Record{{Type: "note", Data: []byte(text)}}, About{Title: "title"}); err != nil {
			t.Fatal(err)
		}
	}
	if err := log.Close(); err != nil {
		t.Fatal(err)
	}
	return log.ID()
}

func replay(store Store, id string) (texts []string, err error) {
	log, err := store.Open(id, "/project")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	err = Replay(log, 0, func(record Record) (string, error) { return string(record.Data), nil }, func(text string) { texts = append(texts, text) })
	return texts, err
}

func TestRecordsComeBackInOrder(t *testing.T) {
	store := Store{Dir: t.TempDir()}
	got, err := replay(store, saved(t, store, "/project", `"a\nb"`, `"sk-\"secret\"-key"`, `"none"`))
	if want := []string{`"a\nb"`, `"sk-\"secret\"-key"`, `"none"`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAnEmptySessionLeavesNothing(t *testing.T) {
	store := Store{Dir: filepath.Join(t.TempDir(), "sessions")}
	saved(t, store, "/project")
	if _, err := os.Stat(store.Dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the folder was made: %v", err)
	}
}

func TestLastPrefersTheWorkspaceAndSurvivesALostSummary(t *testing.T) {
	store := Store{Dir: t.TempDir()}
	here, latest := saved(t, store, "/here", "1"), saved(t, store, "/there", "1")
	if err := os.WriteFile(filepath.Join(store.Dir, here+summarySuffix), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for workspace, want := range map[string]string{"/here": here, "/elsewhere": latest} {
		if got, err := store.Last(workspace); err != nil || got.ID != want || got.Title != "title" {
			t.Errorf("Last(%s) = %+v, %v; want %s", workspace, got, err, want)
		}
	}
	if _, err := store.Find(here[:4]); err == nil || !strings.Contains(err.Error(), "2 sessions") {
		t.Errorf("an ambiguous prefix gave %v", err)
	}
}

func TestOneProcessHoldsASession(t *testing.T) {
	store := Store{Dir: t.TempDir()}
	id := saved(t, store, "/project", "1")
	log, err := store.Open(id, "/project")
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if _, err := store.Open(id, "/project"); !errors.Is(err, ErrLocked) {
		t.Errorf("got %v, want ErrLocked", err)
	}
}

func TestALaterFormatAsksForAnUpgrade(t *testing.T) {
	store := Store{Dir: t.TempDir()}
	id := saved(t, store, "/project", "1")
	db, err := bbolt.Open(store.logPath(id), 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(func(tx *bbolt.Tx) error { return tx.Bucket(metaBucket).Put(versionKey, []byte("99")) })
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := replay(store, id); err == nil || !strings.Contains(err.Error(), "upgrade teamtui") {
		t.Errorf("got %v", err)
	}
}

func TestADamagedFileGivesAnErrorAndHarmsNoOther(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"empty":     func([]byte) []byte { return nil },
		"not bbolt": func([]byte) []byte { return []byte(strings.Repeat("text\n", 9000)) },
		"cut short": func(data []byte) []byte { return data[:2*os.Getpagesize()] },
		"overwritten": func(data []byte) []byte {
			_, _ = rand.NewChaCha8([32]byte{}).Read(data[2*os.Getpagesize():])
			return data
		},
	} {
		t.Run(name, func(t *testing.T) {
			store := Store{Dir: t.TempDir()}
			id, sound := saved(t, store, "/project", strings.Repeat("1", 90_000), "2"), saved(t, store, "/project", "1")
			data, _ := os.ReadFile(store.logPath(id))
			if err := os.WriteFile(store.logPath(id), damage(data), 0o600); err != nil {
				t.Fatal(err)
			}
			if _, err := replay(store, id); err == nil || !strings.Contains(err.Error(), store.logPath(id)) {
				t.Errorf("got %v", err)
			}
			if last, err := store.Last("/project"); err != nil || last.ID != sound {
				t.Errorf("Last = %+v, %v", last, err)
			}
		})
	}
}

func TestASessionOfUnknownOriginMayBeAnyWorkspaces(t *testing.T) {
	inFile := func(change func(*bbolt.Tx) error) func(string) error {
		return func(path string) error {
			db, err := bbolt.Open(path, 0o600, nil)
			if err != nil {
				return err
			}
			return errors.Join(db.Update(change), db.Close())
		}
	}
	for name, c := range map[string]struct {
		spoil   func(path string) error
		mayNeed bool
	}{
		"damaged":           {func(path string) error { return os.WriteFile(path, []byte("rubbish"), 0o600) }, true},
		"of a later format": {inFile(func(tx *bbolt.Tx) error { return tx.Bucket(metaBucket).Put(versionKey, []byte("99")) }), true},
		"killed when made":  {func(path string) error { return os.Truncate(path, 0) }, false},
		"killed when empty": {inFile(func(tx *bbolt.Tx) error {
			return errors.Join(tx.DeleteBucket(metaBucket), tx.DeleteBucket(eventsBucket))
		}), false},
	} {
		t.Run(name, func(t *testing.T) {
			store := Store{Dir: t.TempDir()}
			id := saved(t, store, "/project", "1")
			if err := errors.Join(c.spoil(store.logPath(id)), os.Remove(store.summaryPath(id))); err != nil {
				t.Fatal(err)
			}
			err := store.EachRecord("/project", func([]byte) {})
			if c.mayNeed != (err != nil) || c.mayNeed && !strings.Contains(err.Error(), id) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAKeyIsMaskedInTheTitleAndLeftInTheWorkspacesPath(t *testing.T) {
	store := Store{Dir: t.TempDir()}
	log := store.Create("/src/lm-studio")
	log.UseKeys([]string{"lm-studio"})
	if err := errors.Join(log.Append(nil, About{Title: "use lm-studio", Gist: "lm-studio"}), log.Close()); err != nil {
		t.Fatal(err)
	}
	got, err := store.Last("")
	if err != nil || got.Workspace != "/src/lm-studio" || got.Origin != got.Workspace || !strings.HasPrefix(got.Title, "use [secret:") || !strings.HasPrefix(got.Gist, "[secret:") {
		t.Errorf("got %+v, %v", got, err)
	}
}
