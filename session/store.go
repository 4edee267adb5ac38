package session

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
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

	"teamtui/exec/secret"
	"teamtui/internal/atomicfile"
	"teamtui/internal/boltfile"
	"teamtui/internal/locale"
)

const (
	logSuffix     = ".db"
	summarySuffix = ".json"
)

// A session whose process has gone cannot say so itself.
const working, stopped = "working", "stopped"

var errNoEvents = locale.Errorf("it holds no events")

// Store is a folder of sessions. Beside each log lies a copy of its summary,
// because bbolt lets nobody read a file that another process has open.
type Store struct{ Dir string }

// Create returns a new session. Nothing is on disk until its first Append.
func (s Store) Create(workspace string) *Log {
	var random [4]byte
	_, _ = rand.Read(random[:]) // documented never to fail
	id := time.Now().Format("20060102-") + hex.EncodeToString(random[:])
	return &Log{store: s, secrets: secret.New(nil), summary: Summary{ID: id, Workspace: workspace, Origin: workspace, Process: os.Getpid()}}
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
	log.summary, log.secrets = summary, s.vaultOf(id)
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
	if err := os.Remove(s.secretsPath(id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_ = os.Remove(s.summaryPath(id))
	return os.Remove(s.logPath(id))
}

// List returns every session, the latest first. It never waits for a running teamtui.
func (s Store) List() ([]Summary, error) {
	ids, err := s.ids()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, locale.Errorf("cannot list sessions: %w", err)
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
		return Summary{}, locale.Errorf("there is no session %q; `teamtui sessions` lists them", prefix)
	case 1:
		summary, _ := s.summarise(ids[0]) // opening a damaged session says what is wrong, and deleting it must work
		summary.ID = ids[0]
		return summary, nil
	}
	return Summary{}, locale.Errorf("%d sessions start with %q; give more of the id", len(ids), prefix)
}

// Last returns the latest session of the workspace, or of all if it has none.
func (s Store) Last(workspace string) (Summary, error) {
	summaries, err := s.List()
	if err != nil {
		return Summary{}, err
	}
	if len(summaries) == 0 {
		return Summary{}, locale.Errorf("there is no session to resume yet; start one with `teamtui`")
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
	_ = atomicfile.Write(s.summaryPath(id), summary, atomicfile.Options{})
}

func (s Store) stored(db *bbolt.DB) (summary Summary, err error) {
	version := 0
	err = s.view(db, func(tx *bbolt.Tx) error {
		meta := tx.Bucket(metaBucket)
		if meta == nil {
			return errNoEvents
		}
		if version, err = strconv.Atoi(string(meta.Get(versionKey))); err != nil || version > FormatVersion {
			return err
		}
		return json.Unmarshal(meta.Get(summaryKey), &summary)
	})
	if version > FormatVersion {
		return summary, locale.Errorf("%s has format %d and this teamtui reads up to %d; upgrade teamtui", db.Path(), version, FormatVersion)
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
		return locale.Errorf("cannot write the session file %s: %w; free some space and try again", path, err)
	} else if err != nil {
		return locale.Errorf("cannot read the session file %s: %w; restore it from a backup or start a new session, the workspace is unharmed", path, err)
	}
	return nil
}
