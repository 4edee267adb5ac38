package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"slices"

	"github.com/restic/chunker"
)

// Content is cut where its own bytes say, so a change leaves the chunks around it as they were.
const (
	minChunk      = 16 << 10
	maxChunk      = 512 << 10
	usualChunkBit = 16
	// polynomial is irreducible, as the chunker needs. With another, new content would share no chunk with old.
	polynomial chunker.Pol = 0x281634f1ce3ae3
)

// Put stores what each opened reader holds, durably, and returns the hashes in order.
func (s *Store) Put(contents ...func() (io.ReadCloser, error)) ([]string, error) {
	hashes := make([]string, len(contents))
	err := s.locked("save a file's content", func(o *objects) error {
		for i, open := range contents {
			content, err := open()
			if err != nil {
				return err
			}
			hashes[i], err = o.putContent(content)
			if err := errors.Join(err, content.Close()); err != nil {
				return err
			}
		}
		return nil
	})
	return hashes, err
}

// Get writes out the content with this hash. After an error, what was written must not be used.
func (s *Store) Get(hash string, to io.Writer) error {
	return s.locked("read a file's content", func(o *objects) error { return o.writeContent(hash, to) })
}

// putContent stores each chunk as an object. If there are several, the whole's hash names the list of theirs.
func (o *objects) putContent(content io.Reader) (string, error) {
	if o.buffer == nil {
		o.buffer = make([]byte, minChunk+maxChunk)
	}
	start := o.buffer[:minChunk]
	n, err := io.ReadFull(content, start)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return o.put(start[:n]) // setting up a chunker costs far more than a small file
	} else if err != nil {
		return "", err
	}
	whole := sha256.New()
	chunks := chunker.New(io.TeeReader(io.MultiReader(bytes.NewReader(start), content), whole), polynomial,
		chunker.WithBoundaries(minChunk, maxChunk), chunker.WithAverageBits(usualChunkBit))
	var list []byte
	for {
		chunk, err := chunks.Next(o.buffer[minChunk:])
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		hash, err := o.put(chunk.Data)
		if err != nil {
			return "", err
		}
		list = append(list, hash...)
	}
	hash := hex.EncodeToString(whole.Sum(nil))
	if o.place(hash) != nil {
		return hash, nil
	}
	return hash, o.add(hash, list, chunkedMark)
}

// chunksOf gives the objects that hold some content, in order.
func (o *objects) chunksOf(hash string) (chunks []string, err error) {
	if !o.isChunked(hash) {
		return []string{hash}, nil
	}
	list, err := o.read(hash)
	for chunk := range slices.Chunk(list, idLength) {
		chunks = append(chunks, string(chunk))
	}
	return chunks, err
}

func (o *objects) writeContent(hash string, to io.Writer) error {
	chunks, err := o.chunksOf(hash)
	if err != nil {
		return err
	}
	whole := sha256.New()
	for _, chunk := range chunks {
		data, err := o.read(chunk)
		if err == nil {
			_, err = io.MultiWriter(whole, to).Write(data)
		}
		if err != nil {
			return err
		}
	}
	if hex.EncodeToString(whole.Sum(nil)) != hash {
		return errDamaged
	}
	return nil
}
