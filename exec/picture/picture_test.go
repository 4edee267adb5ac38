package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/draw"
)

var red = color.RGBA{R: 255, A: 255}

// flag is blue, with a red quarter at its top left.
func flag(width, height int) *image.RGBA {
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(m, m.Rect, image.NewUniform(color.RGBA{B: 255, A: 255}), image.Point{}, draw.Src)
	draw.Draw(m, image.Rect(0, 0, width/2, height/2), image.NewUniform(red), image.Point{}, draw.Src)
	return m
}

func asJPEG(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) }

func encoded(t testing.TB, m image.Image, write func(io.Writer, image.Image) error) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := write(&file, m); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func read(t *testing.T, file []byte) (Picture, image.Image) {
	t.Helper()
	p, err := New("a", file)
	if err != nil {
		t.Fatal(err)
	}
	pixels, err := p.Pixels()
	if err != nil || pixels.Bounds().Size() != image.Pt(p.Width, p.Height) {
		t.Fatalf("%d×%d is not the size of its data: %v", p.Width, p.Height, err)
	}
	return p, pixels
}

// redQuarters names them, left to right and then down.
func redQuarters(m image.Image) (found string) {
	for i, name := range []string{"top left", "top right", "bottom left", "bottom right"} {
		size := m.Bounds().Size()
		if r, _, b, _ := m.At(size.X/4+i%2*size.X/2, size.Y/4+i/2*size.Y/2).RGBA(); r > b {
			found += name
		}
	}
	return found
}

// samples are the flag at 64×32. Pillow wrote those in testdata.
func samples(t testing.TB) map[string][]byte {
	files := map[string][]byte{
		"png": encoded(t, flag(64, 32), png.Encode), "jpeg": encoded(t, flag(64, 32), asJPEG),
		"gif": encoded(t, flag(64, 32), func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }),
	}
	paths, _ := filepath.Glob("testdata/*.*")
	for _, path := range paths {
		files[path], _ = os.ReadFile(path)
	}
	return files
}

func TestEachFormatBecomesAPNGOrAJPEG(t *testing.T) {
	files := samples(t)
	if len(files) < 10 {
		t.Fatalf("only %d samples", len(files))
	}
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			p, pixels := read(t, file)
			_, format, _ := image.DecodeConfig(bytes.NewReader(p.Data))
			if p.Width != 64 || p.Height != 32 || redQuarters(pixels) != "top left" || MediaType(p.Data) != "image/"+format {
				t.Errorf("got a %s of %d×%d, red at %q", format, p.Width, p.Height, redQuarters(pixels))
			}
		})
	}
}

func withOrientation(file []byte, order binary.AppendByteOrder, orientation int) []byte {
	tiff := []byte("MM")
	if order == binary.LittleEndian {
		tiff = []byte("II")
	}
	tiff = order.AppendUint16(order.AppendUint32(order.AppendUint16(tiff, 42), 8), 2)
	for _, entry := range [][2]uint16{{0x0100, 64}, {0x0112, uint16(orientation)}} {
		tiff = order.AppendUint16(order.AppendUint16(order.AppendUint32(order.AppendUint16(order.AppendUint16(tiff, entry[0]), 3), 1), entry[1]), 0)
	}
	exif := slices.Concat([]byte("Exif\x00\x00"), tiff, []byte("taken at home"))
	return slices.Concat(file[:2], binary.BigEndian.AppendUint16([]byte("\xff\xe1"), uint16(len(exif)+2)), exif, file[2:])
}

func TestAPhotoIsTurnedUprightAndLosesItsMetadata(t *testing.T) {
	photo := encoded(t, flag(64, 32), asJPEG)
	for orientation, want := range []string{"top left", "top left", "top right", "bottom right", "bottom left", "top left", "top right", "bottom right", "bottom left"} {
		for _, order := range []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian} {
			p, pixels := read(t, withOrientation(photo, order, orientation))
			if got := redQuarters(pixels); got != want || (p.Width == 32) != (orientation >= 5) || bytes.Contains(p.Data, []byte("at home")) {
				t.Errorf("orientation %d: %d×%d, red at %q, want %q", orientation, p.Width, p.Height, got, want)
			}
		}
	}
}

func TestALargePictureIsScaledDownAndKeepsItsThinLines(t *testing.T) {
	wide := image.NewNRGBA(image.Rect(0, 0, 8000, 40)) // transparent
	for y := range 40 {
		wide.Set(4000, y, color.Black)
	}
	p, pixels := read(t, encoded(t, wide, png.Encode))
	paper, _, _, _ := pixels.At(10, 5).RGBA()
	ink, _, _, _ := pixels.At(1000, 5).RGBA()
	if p.Width != maxSide || p.Height != 10 || paper != 0xffff || ink > 0xd000 {
		t.Errorf("%d×%d, with paper %#x and ink %#x", p.Width, p.Height, paper, ink)
	}
	noise := image.NewRGBA(image.Rect(0, 0, 1400, 1400))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	if p, _ := read(t, encoded(t, noise, asJPEG)); len(p.Data) > maxBytes {
		t.Errorf("noise takes %d bytes", len(p.Data))
	}
}

func TestATallPageIsCutAndNotShrunkToAStrip(t *testing.T) {
	parts, err := Parts("page.png", encoded(t, flag(300, 5000), png.Encode))
	if len(parts) != 3 || parts[2].Width != 300 || parts[2].Height != 1667 || parts[2].Caption != "3/3" {
		t.Fatalf("%d parts, %v", len(parts), err)
	}
	for i, want := range []string{"top leftbottom left", "top left", ""} {
		if pixels, _ := parts[i].Pixels(); redQuarters(pixels) != want {
			t.Errorf("part %d is red at %q", i, redQuarters(pixels))
		}
	}
}

func TestWhatCannotBeUsedIsRefusedWithTheCause(t *testing.T) {
	whole := encoded(t, flag(64, 32), png.Encode)
	huge := slices.Clone(whole[:33]) // only a header, so nothing else can have been read
	binary.BigEndian.PutUint64(huge[16:], 10_000<<32|10_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for want, file := range map[string][]byte{
		"10000×10000 pixels, and the limit is 60 million": huge, "is damaged": whole[:len(whole)-30],
		"convert it": []byte("\x00\x00\x00\x18ftypheic"), "no PNG": nil, "larger than 32 MB": append(whole, make([]byte, MaxFileSize)...),
	} {
		if _, err := New("a.png", file); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "a.png: ") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzWhatTheDecodersLeaveOut(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(file)
	}
	f.Add(withOrientation([]byte("\xff\xd8"), binary.BigEndian, 6))
	f.Fuzz(func(t *testing.T, file []byte) {
		if still := firstFrame(file); len(still) > len(file) || orientationOf(file) < 0 {
			t.Errorf("%d bytes became %d", len(file), len(still))
		}
	})
}

func BenchmarkAPhoto(b *testing.B) {
	photo := withOrientation(encoded(b, flag(4032, 3024), asJPEG), binary.BigEndian, 6)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := New("a", photo); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAPNGLosesItsMetadataEvenIfThatIsDamaged(t *testing.T) {
	const afterHeader = 33
	clean := encoded(t, flag(8, 8), png.Encode)
	file := slices.Concat(clean[:afterHeader], []byte("\x00\x00\x00\x08tEXtat\x00Paris\x00\x00\x00\x00"), clean[afterHeader:])
	if p, _ := read(t, file); !bytes.Equal(p.Data, clean) {
		t.Errorf("the picture is %q", p.Data)
	}
}
