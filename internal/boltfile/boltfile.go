// Package boltfile opens bbolt files so that a damaged one gives an error, never a crash.
package boltfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"syscall"

	"go.etcd.io/bbolt"
)

// ErrDamaged stands for a panic or a fault in bbolt.
var ErrDamaged = errors.New("the file is damaged")

// Guard runs work that reads a bbolt file. bbolt panics at a damaged page, and faults at a file that was cut short.
func Guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v)", ErrDamaged, cause)
		}
	}()
	return work()
}

// Use holds a private file for as long as work runs, under Guard.
func Use(path string, options bbolt.Options, work func(*bbolt.DB) error) error {
	var file *os.File
	defer func() { _ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) }() // a panic in Open leaves the lock held
	options.OpenFile = func(name string, flag int, mode fs.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(name, flag, mode)
		return file, err
	}
	return Guard(func() error {
		db, err := bbolt.Open(path, 0o600, &options)
		if err != nil {
			return err
		}
		defer db.Close()
		return work(db)
	})
}
