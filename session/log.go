// Package session stores each session as an append-only log in one bbolt file,
// and keeps a catalogue of them. Records are on disk when Append returns.
// Only the owner can read a session, and one process at a time can hold it.
// A log holds no secret, and yet replays to exactly what was appended.
package session

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"time"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"

	"teamtui/exec/secret"
	"teamtui/internal/locale"
)

// FormatVersion is written into every session. A build opens its own and all earlier ones.
const FormatVersion = 2

const publishPause = 5 * time.Second

// ErrLocked means that another process holds the session.
var ErrLocked = locale.Errorf("close that one and try again")

var (
	metaBucket   = []byte("meta")
	eventsBucket = []byte("events")
	versionKey   = []byte("version")
	summaryKey   = []byte("summary")
)

// Record is one stored event. Data is its JSON.
type Record struct {
	Type string
	Data []byte
}

// header precedes each record's data, on a line of its own, so that reading
// the log parses the data only once.
type header struct {
	Type   string    `json:"type"`
	Parent uint64    `json:"parent"`
	Time   time.Time `json:"time"`
	Sealed *bool     `json:"sealed,omitempty"` // whether the data holds masks; format 1 does not say
}

// Log is one session, held exclusively until Close. It is not safe for concurrent use.
type Log struct {
	store   Store
	db      *bbolt.DB // nil until a new session's first Append
	summary Summary
	secrets *secret.Vault
	marks   []mark
	parent  uint64 // of the next record; 0 means the last

	published   time.Time
	unpublished []byte // the latest summary, if its copy is behind
}

// ID names the session.
func (l *Log) ID() string { return l.summary.ID }

// Origin is the workspace in which the session began.
func (l *Log) Origin() string { return l.summary.Origin }

// SetModel notes, from the next Append on, the model that was chosen for this session.
func (l *Log) SetModel(model string) { l.summary.Model = model }

// Secrets masks all that is appended. The values are kept beside the log, encrypted, and Replay puts them back.
func (l *Log) Secrets() *secret.Vault { return l.secrets }

// Branch makes the next record follow an earlier one. Records are numbered from 1, across all branches.
func (l *Log) Branch(parent int) { l.parent = uint64(parent) }

// Append stores the records, all or none, and updates the catalogue.
func (l *Log) Append(records []Record, about About) error {
	if l.db == nil {
		if err := l.open(); err != nil {
			return err
		}
	}
	records = slices.Clone(records)
	for i := range records {
		records[i].Data = l.secrets.Seal(records[i].Data)
	}
	// Only the human's words are masked: a key such as "lm-studio" can also be part of the workspace's path.
	l.secrets.MaskAll(&about.Title, &about.Gist)
	// A list shows minutes, so work that only goes on need not rewrite the summary's copy for every record.
	isNews := about != l.summary.About || about.Status != working || time.Since(l.published) > publishPause
	l.summary.About, l.summary.Updated = about, time.Now()
	if err := l.secrets.Save(func(values []byte) error { return l.store.keepSecrets(l.ID(), values) }); err != nil {
		return err
	}
	summary, err := json.Marshal(l.summary)
	if err != nil {
		return err
	}
	err = l.db.Update(func(tx *bbolt.Tx) error {
		meta, err := tx.CreateBucketIfNotExists(metaBucket)
		if err != nil {
			return err
		}
		events, err := tx.CreateBucketIfNotExists(eventsBucket)
		if err != nil {
			return err
		}
		events.FillPercent = 1 // keys only grow, so pages need no room for insertions
		for _, record := range records {
			if err := l.put(events, record); err != nil {
				return err
			}
		}
		return errors.Join(meta.Put(versionKey, []byte(strconv.Itoa(FormatVersion))), meta.Put(summaryKey, summary))
	})
	if err != nil {
		return locale.Errorf("cannot save the session to %s: %w; free some space and resume it", l.db.Path(), err)
	}
	if l.unpublished = summary; isNews {
		l.publish()
	}
	return nil
}

func (l *Log) publish() {
	if l.unpublished != nil {
		l.store.publish(l.ID(), l.unpublished)
		l.unpublished, l.published = nil, time.Now()
	}
}

func (l *Log) put(events *bbolt.Bucket, record Record) error {
	seq, err := events.NextSequence()
	if err != nil {
		return err
	}
	isSealed := secret.IsSealed(record.Data)
	head, err := json.Marshal(header{Type: record.Type, Parent: cmp.Or(l.parent, seq-1), Time: l.summary.Updated, Sealed: &isSealed})
	if err != nil {
		return err
	}
	l.parent = 0
	value := append(append(head, '\n'), record.Data...)
	return events.Put(keyOf(seq), value)
}

func keyOf(seq uint64) []byte { return binary.BigEndian.AppendUint64(nil, seq) }

// Close lets go of the session.
func (l *Log) Close() error {
	if l.db == nil {
		return nil
	}
	l.publish()
	return l.db.Close()
}

func (l *Log) open() error {
	if err := os.MkdirAll(l.store.Dir, 0o700); err != nil {
		return locale.Errorf("cannot make the sessions folder: %w; set TEAMTUI_HOME to a folder you can write", err)
	}
	// The short wait outlasts a catalogue repair, which holds the file for a moment.
	db, err := openFile(l.store.logPath(l.ID()), &bbolt.Options{Timeout: 150 * time.Millisecond})
	if errors.Is(err, berrors.ErrTimeout) {
		holder, _ := l.store.published(l.ID())
		return locale.Errorf("session %s is open in another teamtui (process %d); %w", l.ID(), holder.Process, ErrLocked)
	}
	l.db = db
	return err
}
