package workspace

import (
	"errors"
	"io"

	"teamtui/exec/patch"
)

var errNoBlobs = errors.New("there is no store for content that is large or not text")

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

// Text returns the content if it is text, wherever it is held.
func (w *Workspace) Text(v patch.Version) (string, bool) {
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
func (w *Workspace) WriteContent(v patch.Version, to io.Writer) error {
	if v.Blob == "" {
		_, err := io.WriteString(to, v.Text)
		return err
	}
	if w.blobs == nil {
		return errNoBlobs
	}
	return w.blobs.Get(v.Blob, to)
}
