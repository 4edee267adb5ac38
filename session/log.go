// Package session stores each session as an append-only log in one bbolt file,
// and keeps a catalogue of them. Records are on disk when Append returns.
// Only the owner can read a session, and one process at a time can hold it.
package session

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"

	"teamtui/internal/locale"
)

// FormatVersion is written into every session. A build opens its own and all earlier ones.
const FormatVersion = 1

// ErrLocked means that another process holds the session.
var ErrLocked = locale.Errorf("close that one and try again")

var (
	metaBucket   = []byte("meta")
	eventsBucket = []byte("events")
	versionKey   = []byte("version")
	summaryKey   = []byte("summary")
)

// Shorter keys are placeholders such as "none", which also occur in ordinary text.
const shortestSecret = 8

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
}

// secret is a value as JSON spells it, and what stands for it on disk.
type secret struct{ value, token []byte }

// Log is one session, held exclusively until Close. It is not safe for concurrent use.
type Log struct {
	store   Store
	db      *bbolt.DB // nil until a new session's first Append
	summary Summary
	secrets []secret
	parent  uint64 // of the next record; 0 means the last
}

// ID names the session.
func (l *Log) ID() string { return l.summary.ID }

// Origin is the workspace in which the session began.
func (l *Log) Origin() string { return l.summary.Origin }

// SetModel notes, from the next Append on, the model that was chosen for this session.
func (l *Log) SetModel(model string) { l.summary.Model = model }

// Mask keeps the given values out of everything appended from now on. Replay puts them
// back, or a key that is also a word would spoil the files that wait at a gate.
func (l *Log) Mask(secrets []string) {
	for _, value := range secrets {
		if len(value) >= shortestSecret {
			quoted, _ := json.Marshal(value)
			sum := sha256.Sum256(quoted)
			l.secrets = append(l.secrets, secret{quoted[1 : len(quoted)-1], fmt.Appendf(nil, "[key %x]", sum[:2])})
		}
	}
}

// Masked returns data as a log that masks the secrets would store it.
func Masked(data []byte, secrets []string) []byte {
	var l Log
	l.Mask(secrets)
	return l.masked(data)
}

func (l *Log) masked(data []byte) []byte {
	for _, secret := range l.secrets {
		data = bytes.ReplaceAll(data, secret.value, secret.token)
	}
	return data
}

func (l *Log) unmasked(data []byte) []byte {
	for _, secret := range l.secrets {
		if bytes.Contains(data, secret.token) {
			data = bytes.ReplaceAll(data, secret.token, secret.value)
		}
	}
	return data
}

// Branch makes the next record follow an earlier one. Records are numbered from 1, across all branches.
func (l *Log) Branch(parent int) { l.parent = uint64(parent) }

// Append stores the records, all or none, and updates the catalogue.
func (l *Log) Append(records []Record, about About) error {
	if l.db == nil {
		if err := l.open(); err != nil {
			return err
		}
	}
	// Only the human's words are masked: a key such as "lm-studio" can also be part of the workspace's path.
	said, _ := json.Marshal(about) // strings always encode
	l.summary.About, l.summary.Updated = About{}, time.Now()
	err := json.Unmarshal(l.masked(said), &l.summary.About)
	if err != nil {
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
	l.store.publish(l.ID(), summary)
	return nil
}

func (l *Log) put(events *bbolt.Bucket, record Record) error {
	seq, err := events.NextSequence()
	if err != nil {
		return err
	}
	head, err := json.Marshal(header{Type: record.Type, Parent: cmp.Or(l.parent, seq-1), Time: l.summary.Updated})
	if err != nil {
		return err
	}
	l.parent = 0
	value := append(append(head, '\n'), l.masked(record.Data)...)
	return events.Put(keyOf(seq), value)
}

func keyOf(seq uint64) []byte { return binary.BigEndian.AppendUint64(nil, seq) }

// Close lets go of the session.
func (l *Log) Close() error {
	if l.db == nil {
		return nil
	}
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
