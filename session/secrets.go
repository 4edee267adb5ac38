package session

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"teamtui/exec/secret"
	"teamtui/internal/locale"
)

const (
	secretsSuffix = ".secrets"
	keySize       = 32
)

func (s Store) secretsPath(id string) string { return filepath.Join(s.Dir, id+secretsSuffix) }

// keyPath lies outside the sessions' folder, so that a copy of that folder gives nothing away.
func (s Store) keyPath() string { return filepath.Join(filepath.Dir(s.Dir), "secrets.key") }

// vaultOf passes over what it cannot decrypt: a torn last line, or lines under a key that is lost.
func (s Store) vaultOf(id string) *secret.Vault {
	vault := secret.New(nil)
	lines, err := os.ReadFile(s.secretsPath(id))
	if err != nil {
		return vault
	}
	key, _ := os.ReadFile(s.keyPath())
	box, err := boxOf(key)
	if err != nil {
		return vault
	}
	for line := range bytes.FieldsSeq(lines) {
		sealed, _ := base64.StdEncoding.AppendDecode(nil, line)
		if values, err := box.Open(nil, nil, sealed, nil); err == nil {
			_ = vault.Load(values) // what decrypts is what Save wrote
		}
	}
	return vault
}

func boxOf(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// keepSecrets starts a line, rather than ending one, so that a write that was cut short spoils no other.
func (s Store) keepSecrets(id string, values []byte) error {
	key, err := s.key()
	var box cipher.AEAD
	if err == nil {
		box, err = boxOf(key)
	}
	if err == nil {
		err = writeDurably(s.secretsPath(id), os.O_APPEND, func(file *os.File) error {
			_, err := file.Write(base64.StdEncoding.AppendEncode([]byte("\n"), box.Seal(nil, nil, values, nil)))
			return err
		})
	}
	if err != nil {
		return locale.Errorf("cannot save the session's secrets: %w; free some space or make that file writable, and resume the session", err)
	}
	return nil
}

// key makes one if there is none, under a lock, since two sessions may meet their first secret at once.
func (s Store) key() (key []byte, err error) {
	err = writeDurably(s.keyPath(), 0, func(file *os.File) error {
		if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
			return err
		}
		if key, err = io.ReadAll(file); err != nil || len(key) == keySize {
			return err
		}
		key = make([]byte, keySize)
		_, _ = rand.Read(key) // documented never to fail
		_, err := file.WriteAt(key, 0)
		return errors.Join(err, file.Truncate(keySize))
	})
	return key, err
}

// writeDurably makes a file that only its owner can read, if need be, and syncs both it and its name.
func writeDurably(path string, flags int, write func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|flags, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // some file systems cannot, and need not
		_ = folder.Close()
	}
	return nil
}

// UseKeys masks the model keys, and lets Replay put them back into a log of format 1.
func (l *Log) UseKeys(keys []string) {
	const shortestMarked = 8
	l.secrets.AddKeys(keys)
	for _, key := range keys {
		if len(key) >= shortestMarked {
			quoted, _ := json.Marshal(key)
			sum := sha256.Sum256(quoted)
			l.marks = append(l.marks, mark{fmt.Appendf(nil, "[key %x]", sum[:2]), quoted[1 : len(quoted)-1]})
		}
	}
}

// mark is what format 1 stored in the place of a model key, and that key as JSON spells it.
type mark struct{ text, key []byte }

// restored gives a record's data as it was appended.
func (l *Log) restored(head header, data []byte) []byte {
	if head.Sealed != nil {
		if *head.Sealed {
			return l.secrets.Unseal(data)
		}
		return data
	}
	for _, mark := range l.marks {
		if bytes.Contains(data, mark.text) {
			data = bytes.ReplaceAll(data, mark.text, mark.key)
		}
	}
	return data
}
