package drive

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
)

// dumpHeader starts an XWD file, which is how Xvfb keeps its screen.
type dumpHeader struct {
	Size                       uint32
	_                          [3]uint32
	Width, Height              uint32
	_                          uint32
	IsBigEndian                uint32
	_                          [3]uint32
	BitsPerPixel, BytesPerLine uint32
	_                          [6]uint32
	Colours                    uint32
}

const colourBytes = 12

var errNoDump = errors.New("the display's picture cannot be read")

// readDump gives the top left corner of a screen in true colour. The program could have written the file.
func readDump(file []byte, corner image.Point) (*image.RGBA, error) {
	var h dumpHeader
	if err := binary.Read(bytes.NewReader(file), binary.BigEndian, &h); err != nil {
		return nil, errNoDump
	}
	start, stride := uint64(h.Size)+uint64(h.Colours)*colourBytes, uint64(h.BytesPerLine)
	isWhole := start <= uint64(len(file)) && stride*uint64(h.Height) <= uint64(len(file))-start && uint64(h.Width)*4 <= stride
	area := image.Rect(0, 0, int(h.Width), int(h.Height)).Intersect(image.Rectangle{Max: corner})
	if !isWhole || h.BitsPerPixel != 32 || area.Empty() {
		return nil, errNoDump
	}
	var order binary.ByteOrder = binary.LittleEndian
	if h.IsBigEndian != 0 {
		order = binary.BigEndian
	}
	pixels := image.NewRGBA(area)
	for y := range area.Dy() {
		from, to := file[start+uint64(y)*stride:], pixels.Pix[y*pixels.Stride:]
		for x := range area.Dx() {
			binary.BigEndian.PutUint32(to[4*x:], order.Uint32(from[4*x:])<<8|0xff)
		}
	}
	return pixels, nil
}
