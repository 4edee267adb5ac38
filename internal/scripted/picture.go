package scripted

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
)

// PNG returns a picture for tests, in stripes. Each size gives another.
func PNG(width, height int) []byte {
	stripes := image.NewGray(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			stripes.SetGray(x, y, color.Gray{Y: uint8(y * 37)})
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, stripes) // a buffer takes anything
	return file.Bytes()
}
