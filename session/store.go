package session

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/goccy/go-json"
	"go.etcd.io/bbolt"

	"teamtui/internal/boltfile"
)

const (
	logSuffix     = ".db"
	summarySuffix = ".json"
)

// A session whose process has gone cannot say so itself.
const working, stopped = "working", "stopped"

// About is what the writer of a session says of it.
type About struct {
	Title  string `json:"title"`
	Status string `json:"status"`
	Gist   string `json:"gist,omitempty"` // words to find it by
}

// Summary is a session's line in the catalogue.
type Summary struct {
	ID string `json:"id"`
	About
	Workspace string    `json:"workspace"`
	Model     string    `json:"model,omitempty"`  // if one was chosen for this session
	Origin    string    `json:"origin,omitempty"` // the workspace in which it began, should that have moved since
	Updated   time.Time `json:"updated"`
	Process   int       `json:"process,omitempty"` // the last to hold the session
}

// Words is the text in which a query looks.
func (s Summary) Words() string {
	return strings.ToLower(strings.Join([]string{s.ID, s.Title, s.Status, s.Workspace, s.Gist}, " "))
}

// Matches reports whether every word of a query occurs in the summary, in any letter case.
func (s Summary) Matches(query string) bool { return query == "" || HasAll(s.Words(), query) }

// HasAll is Matches for the Words of a summary, which are worth keeping between queries.
func HasAll(words, query string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(words, word) {
			return false
		}
	}
	return true
}

// Store is a folder of sessions. Beside each log lies a copy of its summary,
// because bbolt lets nobody read a file that another process has open.
type Store struct{ Dir string }

// Create returns a new session. Nothing is on disk until its first Append.
func (s Store) Create(workspace string) *Log {
	var random [4]byte
	_, _ = rand.Read(random[:]) // documented never to fail
	id := time.Now().Format("20060102-") + hex.EncodeToString(random[:])
	return &Log{store: s, summary: Summary{ID: id, Workspace: workspace, Origin: workspace, Process: os.Getpid()}}
}

// Open takes hold of a stored session, to work in the given workspace.
func (s Store) Open(id, workspace string) (*Log, error) {
	log := &Log{store: s, summary: Summary{ID: id}}
	if err := log.open(); err != nil {
		return nil, err
	}
	summary, err := s.stored(log.db)
	if err != nil {
		return nil, errors.Join(err, log.Close())
	}
	summary.ID, summary.Workspace, summary.Process = id, workspace, os.Getpid()
	log.summary = summary
	data, _ := json.Marshal(summary)
	s.publish(id, data)
	return log, nil
}

// Delete removes a session for good, even a damaged one, unless another process holds it.
func (s Store) Delete(id string) error {
	log := &Log{store: s, summary: Summary{ID: id}}
	if err := log.open(); errors.Is(err, ErrLocked) {
		return err
	}
	defer log.Close()
	_ = os.Remove(s.summaryPath(id))
	return os.Remove(s.logPath(id))
}

// List returns every session, the latest first. It never waits for a running teamtui.
func (s Store) List() ([]Summary, error) {
	ids, err := s.ids()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list sessions: %w", err)
	}
	summaries := make([]Summary, len(ids))
	err = onAllCores(len(ids), func(i int) error {
		summaries[i], _ = s.summarise(ids[i]) // one damaged session must not hide the others
		return nil
	})
	summaries = slices.DeleteFunc(summaries, func(summary Summary) bool { return summary.ID == "" })
	slices.SortFunc(summaries, func(a, b Summary) int { return cmp.Or(b.Updated.Compare(a.Updated), strings.Compare(a.ID, b.ID)) })
	return summaries, err
}

// ids lists the sessions in no order.
func (s Store) ids() (ids []string, err error) {
	dir, err := os.Open(s.Dir)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	for _, name := range names {
		if id, isLog := strings.CutSuffix(name, logSuffix); isLog {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Find returns the session whose id starts with prefix.
func (s Store) Find(prefix string) (Summary, error) {
	ids, _ := s.ids()
	ids = slices.DeleteFunc(ids, func(id string) bool { return prefix == "" || !strings.HasPrefix(id, prefix) })
	switch len(ids) {
	case 0:
		return Summary{}, fmt.Errorf("there is no session %q; `teamtui sessions` lists them", prefix)
	case 1:
		summary, _ := s.summarise(ids[0]) // opening a damaged session says what is wrong, and deleting it must work
		summary.ID = ids[0]
		return summary, nil
	}
	return Summary{}, fmt.Errorf("%d sessions start with %q; give more of the id", len(ids), prefix)
}

// Last returns the latest session of the workspace, or of all if it has none.
func (s Store) Last(workspace string) (Summary, error) {
	summaries, err := s.List()
	if err != nil {
		return Summary{}, err
	}
	if len(summaries) == 0 {
		return Summary{}, errors.New("there is no session to resume yet; start one with `teamtui`")
	}
	here := slices.IndexFunc(summaries, func(summary Summary) bool { return summary.Workspace == workspace })
	return summaries[max(here, 0)], nil
}

// summarise falls back on the log itself, since a crash can lose the copy.
func (s Store) summarise(id string) (Summary, error) {
	summary, err := s.published(id)
	if err != nil {
		db, err := openFile(s.logPath(id), &bbolt.Options{ReadOnly: true, Timeout: time.Millisecond})
		if err != nil {
			return Summary{}, err
		}
		defer db.Close()
		if summary, err = s.stored(db); err != nil {
			return Summary{}, err
		}
	}
	summary.ID = id
	if summary.Status == working && errors.Is(syscall.Kill(summary.Process, 0), syscall.ESRCH) {
		summary.Status = stopped
	}
	return summary, nil
}

func (s Store) published(id string) (summary Summary, err error) {
	data, err := os.ReadFile(s.summaryPath(id))
	if err != nil {
		return summary, err
	}
	err = json.Unmarshal(data, &summary)
	return summary, err
}

// publish may fail without harm: the log holds the same summary.
func (s Store) publish(id string, summary []byte) {
	path := s.summaryPath(id)
	if os.WriteFile(path+".new", summary, 0o600) == nil {
		_ = os.Rename(path+".new", path)
	}
}

func (s Store) stored(db *bbolt.DB) (summary Summary, err error) {
	version := 0
	err = s.view(db, func(tx *bbolt.Tx) error {
		meta := tx.Bucket(metaBucket)
		if meta == nil {
			return errors.New("it holds no events")
		}
		if version, err = strconv.Atoi(string(meta.Get(versionKey))); err != nil || version > FormatVersion {
			return err
		}
		return json.Unmarshal(meta.Get(summaryKey), &summary)
	})
	if version > FormatVersion {
		return summary, fmt.Errorf("%s has format %d and this teamtui reads up to %d; upgrade teamtui", db.Path(), version, FormatVersion)
	}
	return summary, err
}

func (s Store) logPath(id string) string { return filepath.Join(s.Dir, id+logSuffix) }

func (s Store) summaryPath(id string) string { return filepath.Join(s.Dir, id+summarySuffix) }

func (s Store) view(db *bbolt.DB, read func(*bbolt.Tx) error) error {
	return guarded(db.Path(), func() error { return db.View(read) })
}

func openFile(path string, options *bbolt.Options) (db *bbolt.DB, err error) {
	err = guarded(path, func() error {
		db, err = bbolt.Open(path, 0o600, options)
		return err
	})
	return db, err
}

// guarded adds the remedy to whatever goes wrong in reading a session file.
func guarded(path string, read func() error) error {
	if err := boltfile.Guard(read); errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("cannot write the session file %s: %w; free some space and try again", path, err)
	} else if err != nil {
		return fmt.Errorf("cannot read the session file %s: %w; restore it from a backup or start a new session, the workspace is unharmed", path, err)
	}
	return nil
}
