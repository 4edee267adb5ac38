package notebook

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image/png"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"teamtui/exec/display"
	"teamtui/exec/patch"
)

const (
	plotsFolder = "plots"
	maxStem     = 50 // letters, of up to four bytes each
	headerEnd   = 33 // a PNG's signature and its IHDR chunk
)

// SavePlots writes a cell's images as plots/NAME-1.png and so on, and returns their paths in dir.
// It replaces only images that it wrote, and passes over the number of any other file. Images that
// an earlier call wrote under higher numbers are removed.
func SavePlots(dir, name string, outputs []display.Output) (paths []string, err error) {
	images := slices.DeleteFunc(slices.Clone(outputs), func(out display.Output) bool { return len(out.PNG) == 0 })
	plots, err := openPlots(dir, len(images) > 0)
	if err != nil && len(images) > 0 {
		return nil, fmt.Errorf("save the plots: %w", err)
	}
	if plots.Root == nil {
		return nil, nil
	}
	defer plots.Close()
	for n := 1; ; n++ {
		file := fmt.Sprintf("%s-%d.png", stemOf(name), n)
		_, absent := plots.Lstat(file)
		switch {
		case absent == nil && !isMarked(plots.read(file)):
		case len(paths) < len(images):
			image := images[len(paths)].PNG
			if _, err := png.DecodeConfig(bytes.NewReader(image)); err != nil {
				return paths, fmt.Errorf("save %s: %w", file, err)
			}
			if err := plots.write(file, slices.Concat(image[:headerEnd], markFor(image), image[headerEnd:])); err != nil {
				return paths, fmt.Errorf("save the plots: %w", err)
			}
			paths = append(paths, path.Join(plotsFolder, file))
		case absent == nil:
			_ = plots.Remove(file) // a stale plot at worst
		default:
			return paths, nil
		}
	}
}

func openPlots(dir string, create bool) (folder, error) {
	top, err := openFolder(dir)
	if err != nil {
		return folder{}, err
	}
	defer top.Close()
	if create {
		if err := top.Mkdir(plotsFolder, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return folder{}, err
		}
	}
	refusal := errors.New("plots is a file or a link; move it away, so that a folder can take its name")
	seen, err := top.Lstat(plotsFolder)
	if err != nil || !seen.IsDir() {
		return folder{}, cmp.Or(err, refusal)
	}
	root, err := top.OpenRoot(plotsFolder)
	return folder{root}, err
}

// stemOf makes one harmless file name of any text.
func stemOf(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	letters := []rune(strings.Join(words, "-"))
	return cmp.Or(string(letters[:min(len(letters), maxStem)]), "plot")
}

// markFor returns a text chunk with the image's hash, since an editor may keep the chunk and change the picture.
func markFor(image []byte) []byte {
	body := []byte("tEXtteamtui\x00" + patch.HashBytes(image))
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body)-len("tEXt"))), body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(body))
}

func isMarked(file []byte) bool {
	end := headerEnd + len(markFor(nil))
	return len(file) > end && bytes.Equal(file[headerEnd:end], markFor(slices.Concat(file[:headerEnd], file[end:])))
}
