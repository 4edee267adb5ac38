package picture

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

func encode(t *testing.T, m image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, m); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func blank(t *testing.T, width, height int) []byte {
	t.Helper()
	return encode(t, image.NewGray(image.Rect(0, 0, width, height)))
}

func TestFitKeepsTheShape(t *testing.T) {
	for _, c := range [][6]int{{640, 480, 80, 99, 80, 30}, {640, 480, 80, 15, 40, 15}, {8, 8, 80, 24, 8, 4}, {2000, 1, 999, 24, 297, 1}} {
		if cols, rows, err := Fit(blank(t, c[0], c[1]), c[2], c[3]); cols != c[4] || rows != c[5] || err != nil {
			t.Errorf("%v: got %d×%d, %v", c, cols, rows, err)
		}
	}
}

func TestAThinLineSurvivesOnWhite(t *testing.T) {
	plot := image.NewNRGBA(image.Rect(0, 0, 400, 200))
	for y := range 200 {
		plot.Set(205, y, color.Black)
	}
	lines, err := HalfBlocks(encode(t, plot), 40, 24)
	if len(lines) != 10 || err != nil {
		t.Fatalf("%d lines, %v", len(lines), err)
	}
	for _, line := range lines {
		screen := uv.NewScreenBuffer(40, 1)
		uv.NewStyledString(line).Draw(screen, screen.Bounds())
		paper, _, _, _ := screen.CellAt(39, 0).Style.Bg.RGBA()
		ink, _, _, _ := screen.CellAt(20, 0).Style.Bg.RGBA()
		if paper != 0xffff || ink > 0x8000 || ansi.StringWidth(line) != 40 || len(line) > 100 {
			t.Fatalf("paper %#x and ink %#x in %q", paper, ink, line)
		}
	}
}

func TestBadPicturesAreRefused(t *testing.T) {
	whole := blank(t, 100, 100)
	for want, file := range map[string][]byte{"not a whole PNG": whole[:len(whole)-20], "lower dpi": blank(t, maxSide+1, 1)[:40]} {
		if _, err := HalfBlocks(file, 80, 24); err == nil || !strings.Contains(err.Error(), want) || Transmit(1, file, 8, 4) != "" {
			t.Errorf("got %v, want %q and nothing to transmit", err, want)
		}
	}
}

func TestTransmitCarriesThePictureInChunks(t *testing.T) {
	t.Setenv("TMUX", "")
	noise := image.NewGray(image.Rect(0, 0, 100, 100))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	sent := Transmit(241, encode(t, noise), 8, 4)
	if want := "\x1b_Gq=2,i=16777233,d=I,a=d\x1b\\\x1b_Gf=100,q=2,i=16777233,U=1,c=8,r=4,a=T,m=1;"; !strings.HasPrefix(sent, want) {
		t.Errorf("starts %.100q", sent)
	}
	var payload strings.Builder
	for _, chunk := range regexp.MustCompile(`;([^\x1b]*)`).FindAllStringSubmatch(sent, -1) {
		if payload.WriteString(chunk[1]); len(chunk[1]) > 4096 {
			t.Errorf("a chunk of %d bytes", len(chunk[1]))
		}
	}
	got, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(payload.String())))
	if err != nil || color.GrayModel.Convert(got.At(99, 99)) != noise.At(99, 99) {
		t.Errorf("another picture arrived: %v", err)
	}
	t.Setenv("TMUX", "set")
	if wrapped := Transmit(241, encode(t, noise), 8, 4); strings.Count(wrapped, "\x1bPtmux;\x1b\x1b_G") != strings.Count(sent, "\x1b_G") {
		t.Errorf("not every chunk is wrapped for tmux: %.100q", wrapped)
	}
}

func TestPlaceholdersCutLikeText(t *testing.T) {
	line := Placeholder(241, 8, 4)[1]
	if got, want := ansi.Cut(line, 2, 3), "\x1b[38;5;17m\U0010EEEE\u030D\u030E\u030D\x1b[m"; got != want || ansi.StringWidth(line) != 8 {
		t.Errorf("got %+q of %d cells, want %+q of 8", got, ansi.StringWidth(line), want)
	}
}

func TestSupported(t *testing.T) {
	for name, want := range map[string]bool{
		"kitty(0.28.0)": true, "kitty(1.0.0)": true, "ghostty 1.2.0": true, "kitty(0.26.5)": false, "WezTerm 20240203": false, "": false,
	} {
		if Supported(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}
