package picture

import (
	"image"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// within shrinks a size, in its shape, until neither side is longer than side.
func within(size image.Point, side int) image.Point {
	longest := max(size.X, size.Y, side)
	return image.Pt(max(size.X*side/longest, 1), max(size.Y*side/longest, 1))
}

// Scaled draws pixels at a size, over white, since what is transparent mostly has black labels.
// It halves them step by step: one bilinear step would skip thin lines, and a finer filter needs hundreds of megabytes.
func Scaled(pixels image.Image, size image.Point) *image.RGBA {
	for {
		from := pixels.Bounds()
		page := image.NewRGBA(image.Rect(0, 0, max(size.X, from.Dx()/2), max(size.Y, from.Dy()/2)))
		draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
		draw.ApproxBiLinear.Scale(page, page.Rect, pixels, from, draw.Over, nil)
		if page.Rect.Size() == size {
			return page
		}
		pixels = page
	}
}

// upright turns or mirrors a page as an EXIF orientation says.
func upright(page *image.RGBA, orientation int) *image.RGBA {
	w, h := float64(page.Rect.Dx()), float64(page.Rect.Dy())
	move, moves := map[int]f64.Aff3{
		2: {-1, 0, w, 0, 1, 0}, 3: {-1, 0, w, 0, -1, h}, 4: {1, 0, 0, 0, -1, h},
		5: {0, 1, 0, 1, 0, 0}, 6: {0, -1, h, 1, 0, 0}, 7: {0, -1, h, -1, 0, w}, 8: {0, 1, 0, -1, 0, w},
	}[orientation]
	if !moves {
		return page
	}
	area := page.Rect
	if isOnItsSide := move[0] == 0; isOnItsSide {
		area.Max = image.Pt(area.Dy(), area.Dx())
	}
	turned := image.NewRGBA(area)
	draw.NearestNeighbor.Transform(turned, move, page, page.Rect, draw.Src, nil)
	return turned
}
