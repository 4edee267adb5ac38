package patch

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
)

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

// Hash is that of the content, whether it is held as Text or as a Blob, and "" for nothing.
func (v Version) Hash() string {
	if !v.Exists || v.Blob != "" {
		return v.Blob
	}
	return Hash(v.Text)
}

// IsFile is false of nothing and of a link.
func (v Version) IsFile() bool { return v.Exists && !v.IsLink() }

// HasContentOf leaves permissions aside.
func (v Version) HasContentOf(other Version) bool {
	return v.IsLink() == other.IsLink() && v.Hash() == other.Hash()
}

// Hash is the hash that a file with this content has in a Version.
func Hash(content string) string { return HashBytes([]byte(content)) }

// HashBytes is Hash for any content.
func HashBytes(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
