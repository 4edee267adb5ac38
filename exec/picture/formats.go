package picture

import (
	"bytes"
	"encoding/binary"
	_ "image/gif" // for image.Decode
	"io"
	"slices"

	"golang.org/x/image/riff"
	_ "golang.org/x/image/webp" // likewise
)

// This file reads what the decoders leave out.

// orientationOf returns a JPEG's EXIF orientation, or 0 if it has none or is no JPEG.
func orientationOf(file []byte) int {
	const app1, startOfScan = 0xe1, 0xda
	if MediaType(file) != "image/jpeg" {
		return 0
	}
	for at := 2; at+4 <= len(file) && file[at] == 0xff && file[at+1] != startOfScan; {
		end := at + 2 + int(binary.BigEndian.Uint16(file[at+2:]))
		if end < at+4 || end > len(file) {
			break
		}
		if tiff, isExif := bytes.CutPrefix(file[at+4:end], []byte("Exif\x00\x00")); isExif && file[at+1] == app1 {
			return orientationIn(tiff)
		}
		at = end
	}
	return 0
}

// orientationIn looks through the first directory of a TIFF structure.
func orientationIn(tiff []byte) int {
	const headerSize, entrySize, orientationTag = 8, 12, 0x0112
	if len(tiff) < headerSize {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(tiff[4:]))
	if start+2 > int64(len(tiff)) {
		return 0
	}
	entries := tiff[start+2:]
	for entry := range slices.Chunk(entries[:min(len(entries), entrySize*int(order.Uint16(tiff[start:])))], entrySize) {
		if len(entry) == entrySize && order.Uint16(entry) == orientationTag {
			return int(order.Uint16(entry[8:]))
		}
	}
	return 0
}

// firstFrame makes a still WebP of an animated one, and returns any other file as it is.
func firstFrame(file []byte) []byte {
	form, chunks, err := riff.NewReader(bytes.NewReader(file))
	if err != nil || string(form[:]) != "WEBP" {
		return file
	}
	for {
		id, _, chunk, err := chunks.Next()
		if err != nil {
			return file
		} else if string(id[:]) != "ANMF" {
			continue
		}
		// A frame has its place, its size and its duration, and then the chunks of a still picture.
		const sizeStart, sizeEnd, headerSize, hasAlpha = 6, 12, 16, 0x10
		frame, err := io.ReadAll(chunk)
		if err != nil || len(frame) < headerSize {
			return file
		}
		flags := make([]byte, 4)
		if bytes.HasPrefix(frame[headerSize:], []byte("ALPH")) {
			flags[0] = hasAlpha
		}
		body := slices.Concat([]byte("WEBPVP8X\x0a\x00\x00\x00"), flags, frame[sizeStart:sizeEnd], frame[headerSize:])
		return append(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(body))), body...)
	}
}

// onlyPixels leaves out a PNG's metadata, and returns any other file as it is. Metadata can say where
// a picture was taken, and viewers pass over a wrong checksum in it, which Go's decoder does not.
func onlyPixels(file []byte) []byte {
	const signature, framing = "\x89PNG\r\n\x1a\n", 12
	chunks, isPNG := bytes.CutPrefix(file, []byte(signature))
	if !isPNG {
		return file
	}
	kept := []byte(signature)
	for len(chunks) >= framing {
		size := min(int64(binary.BigEndian.Uint32(chunks))+framing, int64(len(chunks)))
		if slices.Contains([]string{"IHDR", "PLTE", "tRNS", "IDAT", "IEND"}, string(chunks[4:8])) {
			kept = append(kept, chunks[:size]...)
		}
		chunks = chunks[size:]
	}
	return kept
}
