// Package picture turns a PNG into lines of cells, which scroll and clip like text:
// half-blocks for any terminal with colour, or placeholders that kitty and Ghostty
// cover with the image itself.
//
// It writes nothing to the terminal. Decoding takes milliseconds, so the caller
// does it outside View and keeps the lines until the size changes.
package picture

import (
	"bytes"
	"image"
	"image/draw"
	pngcodec "image/png"
	"math"

	"teamtui/internal/locale"
)

const (
	// maxPixels bounds a decoded picture, at up to 8 bytes a pixel.
	maxPixels = 16_000_000
	// maxSide is the most pixels that kitty takes in either direction.
	maxSide = 10_000
	// maxCells is how many rows or columns a placeholder can number.
	maxCells = 297
)

// Fit returns the largest size within cols and maxRows that keeps the picture's shape,
// in cells twice as tall as wide. It reads only the header.
func Fit(png []byte, cols, maxRows int) (int, int, error) {
	width, height, err := measure(png)
	if err != nil {
		return 0, 0, err
	}
	if cols < 1 || maxRows < 1 {
		return 0, 0, locale.Errorf("a picture does not fit in %d×%d cells: enlarge the pane", cols, maxRows)
	}
	across, down := float64(width), float64(height)/2
	scale := min(1, float64(min(cols, maxCells))/across, float64(min(maxRows, maxCells))/down)
	return max(1, int(math.Round(across*scale))), max(1, int(math.Round(down*scale))), nil
}

func measure(png []byte) (width, height int, err error) {
	header, err := pngcodec.DecodeConfig(bytes.NewReader(png))
	if err != nil {
		return 0, 0, unreadable(err)
	}
	if max(header.Width, header.Height) > maxSide || header.Width*header.Height > maxPixels {
		return 0, 0, locale.Errorf("the picture has %d×%d pixels, and the limits are %d a side and %d million in all: save it with a lower dpi",
			header.Width, header.Height, maxSide, maxPixels/1_000_000)
	}
	return header.Width, header.Height, nil
}

// onWhite decodes a picture over white, since a transparent plot has black labels.
func onWhite(png []byte) (*image.RGBA, error) {
	if _, _, err := measure(png); err != nil {
		return nil, err
	}
	source, err := pngcodec.Decode(bytes.NewReader(png))
	if err != nil {
		return nil, unreadable(err)
	}
	page := image.NewRGBA(source.Bounds())
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(page, page.Rect, source, image.Point{}, draw.Over)
	return page, nil
}

func unreadable(err error) error {
	return locale.Errorf("the picture is not a whole PNG (%w): save it again as one", err)
}
