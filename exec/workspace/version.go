package workspace

import (
	"errors"
	"io"
	"io/fs"
)

var errNoBlobs = errors.New("there is no store for content that is large or not text")

// Version is what a path holds. The zero Version is nothing.
type Version struct {
	Exists bool
	Text   string      // a file's content or a link's target
	Blob   string      // in place of Text, the hash of content that is held in Blobs
	Mode   fs.FileMode // permissions, or fs.ModeSymlink; 0 leaves a file's as they are
}

// IsLink reports whether Text is where a symlink leads.
func (v Version) IsLink() bool { return v.Mode&fs.ModeSymlink != 0 }

// Old is what the change found.
func (c Change) Old() Version {
	if c.Created {
		return Version{}
	}
	return Version{Exists: true, Text: c.Before, Blob: c.BeforeBlob, Mode: c.BeforeMode}
}

// New is what the change leaves.
func (c Change) New() Version {
	if c.Deleted {
		return Version{}
	}
	return Version{Exists: true, Text: c.After, Blob: c.AfterBlob, Mode: c.AfterMode}
}

// Between is the change from one version of a path to another.
func Between(path string, old, next Version) Change {
	return Change{
		Path: path, Created: !old.Exists, Deleted: !next.Exists,
		Before: old.Text, BeforeBlob: old.Blob, BeforeMode: old.Mode,
		After: next.Text, AfterBlob: next.Blob, AfterMode: next.Mode,
	}
}

// IsText reports whether Before and After are the whole content of a plain file.
func (c Change) IsText() bool {
	return c.BeforeBlob == "" && c.AfterBlob == "" && !c.Old().IsLink() && !c.New().IsLink()
}

// Blobs holds content that is too large for a session's log, or is not text. A hash is that of the whole content, as Hash gives it.
type Blobs interface {
	// Put stores what each opened reader holds, durably, and returns the hashes in order.
	Put(contents ...func() (io.ReadCloser, error)) ([]string, error)
	// Get writes out the content with this hash.
	Get(hash string, to io.Writer) error
}

// KeepBlobsIn must be called before the workspace meets a change with a blob.
func (w *Workspace) KeepBlobsIn(blobs Blobs) { w.blobs = blobs }

// Blobs is what KeepBlobsIn was given.
func (w *Workspace) Blobs() Blobs { return w.blobs }

// Hash is that of the content, whether it is held as Text or as a Blob, and "" for nothing.
func (v Version) Hash() string {
	if !v.Exists || v.Blob != "" {
		return v.Blob
	}
	return Hash(v.Text)
}

func (v Version) isFile() bool { return v.Exists && !v.IsLink() }

// hasContentOf leaves permissions aside.
func (v Version) hasContentOf(other Version) bool {
	return v.IsLink() == other.IsLink() && v.Hash() == other.Hash()
}

// Text returns the content if it is text, wherever it is held.
func (w *Workspace) Text(v Version) (string, bool) {
	return TextOf(func(to io.Writer) error { return w.WriteContent(v, to) })
}

// TextOf returns what write writes if that is text, and stops it once it is too long.
func TextOf(write func(io.Writer) error) (string, bool) {
	var text textBuffer
	err := write(&text)
	return string(text), err == nil && IsText(string(text))
}

type textBuffer []byte

func (t *textBuffer) Write(data []byte) (int, error) {
	if len(*t)+len(data) > MaxFileSize {
		return 0, io.ErrShortBuffer
	}
	*t = append(*t, data...)
	return len(data), nil
}

// WriteContent writes out a file's content or a link's target.
func (w *Workspace) WriteContent(v Version, to io.Writer) error {
	if v.Blob == "" {
		_, err := io.WriteString(to, v.Text)
		return err
	}
	if w.blobs == nil {
		return errNoBlobs
	}
	return w.blobs.Get(v.Blob, to)
}
