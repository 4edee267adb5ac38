package session

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"

	"teamtui/exec/secret"
)

// EachRecord shows every record, on any branch, of the sessions that began in a workspace, with its
// header. It fails with ErrLocked if a process may hold one of them, and fails too at a session
// whose origin cannot be read, since that may be one.
func (s Store) EachRecord(origin string, see func([]byte)) error {
	ids, err := s.ids()
	if err != nil {
		return err
	}
	for _, id := range ids {
		summary, err := s.summarise(id)
		if err == nil && summary.Origin != origin || err != nil && s.isBlank(id, err) {
			continue
		} else if err == nil {
			err = s.eachRecordOf(id, see)
		}
		if errors.Is(err, berrors.ErrTimeout) {
			return ErrLocked
		} else if err != nil {
			return err
		}
	}
	return nil
}

// isBlank is true of a session that could not be summarised because it has just gone, or never got a record.
func (s Store) isBlank(id string, cause error) bool {
	info, err := os.Stat(s.logPath(id))
	return errors.Is(cause, errNoEvents) || errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
}

func (s Store) eachRecordOf(id string, see func([]byte)) error {
	db, err := openFile(s.logPath(id), &bbolt.Options{ReadOnly: true, Timeout: time.Millisecond})
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := s.stored(db); err != nil { // a later format may keep its records elsewhere
		return err
	}
	vault := s.vaultOf(id) // a hash that the caller looks for may have been taken for a secret
	return s.view(db, func(tx *bbolt.Tx) error {
		return tx.Bucket(eventsBucket).ForEach(func(_, record []byte) error {
			if secret.IsSealed(record) {
				record = vault.Unseal(record)
			}
			see(record)
			return nil
		})
	})
}
