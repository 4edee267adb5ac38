// Package picture turns an image file, as people have it, into one that every provider takes:
// an upright PNG or JPEG of a bounded size. It does no I/O of its own.
package picture

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"teamtui/internal/locale"
)

// Limits on what is read.
const (
	MaxFileSize = 32 << 20
	maxPixels   = 60_000_000 // a phone's camera has up to 50 million
	// MaxAtOnce is how many pictures go with one message, or with the results of one reply.
	MaxAtOnce = 8
)

// ErrTooLarge refuses a file of more than MaxFileSize.
var ErrTooLarge = locale.Errorf("the picture is larger than %d MB; save a smaller copy", MaxFileSize>>20)

// Limits on what is kept. Anthropic takes no longer side once a request has many images.
const (
	maxSide  = 2000
	maxBytes = 1 << 20
)

// Kind is what a picture is to acceptance.
type Kind string

// The kinds. A picture of no kind is only looked at.
const (
	Screenshot Kind = "screenshot" // of what the team built
	Reference  Kind = "reference"  // a screenshot of another's page, whose address is its Name
)

// Picture is an image and what is known of it. A session stores Data apart, once for each ID.
type Picture struct {
	ID      string `json:"id"`   // follows from Data
	Name    string `json:"name"` // a path, an address or a tool's name
	Caption string `json:"caption,omitempty"`
	Kind    Kind   `json:"kind,omitempty"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	Data    []byte `json:"-"` // a PNG or JPEG file, which nobody may change
}

// New reads a PNG, JPEG, GIF or WebP file, whatever its name. Of an animation it takes the first frame.
func New(name string, file []byte) (Picture, error) {
	pixels, format, err := decode(file)
	if err != nil {
		return Picture{}, fmt.Errorf("%s: %w", name, err)
	}
	return whole(name, file, pixels, format), nil
}

func whole(name string, file []byte, pixels image.Image, format string) Picture {
	// A JPEG is always written anew, since its metadata can say where it was taken.
	if solid, knows := pixels.(interface{ Opaque() bool }); format == "png" && IsSmall(file) && knows && solid.Opaque() {
		return Of(name, onlyPixels(file))
	}
	page := Scaled(pixels, within(pixels.Bounds().Size(), maxSide))
	return Of(name, encode(upright(page, orientationOf(file)), format == "jpeg"))
}

// Parts is New, but cuts a tall picture, such as that of a whole page, into a few, so that its text stays legible.
func Parts(name string, file []byte) (parts []Picture, err error) {
	const mostParts = 4
	pixels, format, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	area := pixels.Bounds()
	page, canCut := pixels.(interface {
		SubImage(image.Rectangle) image.Image
	})
	if area.Dy() <= max(maxSide, area.Dx()*5/2) || !canCut || orientationOf(file) > 1 {
		return []Picture{whole(name, file, pixels, format)}, nil
	}
	count := min((area.Dy()+maxSide-1)/maxSide, mostParts)
	for i := range count {
		cut := area
		cut.Min.Y, cut.Max.Y = area.Min.Y+area.Dy()*i/count, area.Min.Y+area.Dy()*(i+1)/count
		part := Of(name, encode(Scaled(page.SubImage(cut), within(cut.Size(), maxSide)), format == "jpeg"))
		part.Caption = fmt.Sprintf("%d/%d", i+1, count)
		parts = append(parts, part)
	}
	return parts, nil
}

// Of describes a file as it is, such as a plot. It reads only the header.
func Of(name string, file []byte) Picture {
	size := SizeOf(file)
	return Picture{ID: IDOf(file), Name: name, Width: size.X, Height: size.Y, Data: file}
}

// IDOf names a file by its content.
func IDOf(file []byte) string {
	sum := sha256.Sum256(file)
	return fmt.Sprintf("%x", sum[:6])
}

// SizeOf is zero for a file that is no picture.
func SizeOf(file []byte) image.Point {
	header, _, _ := image.DecodeConfig(bytes.NewReader(file))
	return image.Pt(header.Width, header.Height)
}

// IsSmall reports whether a PNG is within the limits of what New gives.
func IsSmall(file []byte) bool {
	size := SizeOf(file)
	return len(file) <= maxBytes && max(size.X, size.Y) <= maxSide
}

// MediaType is that of a Picture's Data.
func MediaType(file []byte) string {
	if bytes.HasPrefix(file, []byte("\xff\xd8")) {
		return "image/jpeg"
	}
	return "image/png"
}

// IsFile reports whether a path is named like a picture. New refuses the formats that it cannot read, and says what to do.
func IsFile(name string) bool {
	extensions := []string{".png", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff"}
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// Pixels decodes the picture.
func (p Picture) Pixels() (image.Image, error) {
	pixels, _, err := decode(p.Data)
	return pixels, err
}

// Site is the host of a Name that is an address, as people write it, or else "".
func (p Picture) Site() string {
	address, err := url.Parse(p.Name)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(address.Hostname()), "www.")
}

func decode(file []byte) (pixels image.Image, format string, err error) {
	if len(file) > MaxFileSize {
		return nil, "", ErrTooLarge
	}
	file = firstFrame(onlyPixels(file))
	header, format, err := image.DecodeConfig(bytes.NewReader(file))
	if format == "" {
		return nil, "", locale.Errorf("it is no PNG, JPEG, GIF or WebP picture; convert it to one")
	} else if err == nil && int64(header.Width)*int64(header.Height) > maxPixels {
		return nil, "", locale.Errorf("the picture has %d×%d pixels, and the limit is %d million; save a smaller copy", header.Width, header.Height, maxPixels/1_000_000)
	}
	if err == nil {
		pixels, _, err = image.Decode(bytes.NewReader(file))
	}
	if err == nil && pixels.Bounds().Empty() {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, "", locale.Errorf("the picture is damaged (%w); save it again", err)
	}
	return pixels, format, nil
}

// encode keeps a drawing as a PNG, in which text stays sharp, if that is small enough.
func encode(page *image.RGBA, isPhoto bool) []byte {
	const quality = 85
	// Writing to a buffer cannot fail.
	var file bytes.Buffer
	if !isPhoto {
		if _ = png.Encode(&file, page); file.Len() <= maxBytes {
			return file.Bytes()
		}
	}
	for {
		file = bytes.Buffer{}
		if _ = jpeg.Encode(&file, page, &jpeg.Options{Quality: quality}); file.Len() <= maxBytes {
			return file.Bytes()
		}
		size := page.Rect.Size()
		page = Scaled(page, within(size, max(size.X, size.Y)*3/4))
	}
}
