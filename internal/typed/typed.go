// Package typed knows the slips that keyboards, chat windows and word processors
// leave in the files that people write for teamtui.
package typed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"teamtui/internal/locale"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ErrNotAFile is ReadFile's error for a folder, or for a pipe, which would block.
var ErrNotAFile = locale.Errorf("this is no ordinary file")

// ReadFile returns the Text of a file that has at most limit bytes.
func ReadFile(path string, limit int64) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s: %w", path, ErrNotAFile)
	case info.Size() > limit:
		return "", locale.Errorf("%s is larger than %d KB; check that it is the right file, or shorten it", path, limit>>10)
	}
	data, err := os.ReadFile(path)
	return Text(data), err
}

// Text returns a file's text in the encoding that its byte order mark names, with LF line ends.
// Without a mark, bytes that are not UTF-8 stay, for the caller to refuse.
func Text(data []byte) string {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // These decoders replace what is broken.
	return lineEnds.Replace(string(data))
}

// AtHome gives the path that ~ or ~/name stands for, and any other as it is.
func AtHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path, locale.Errorf("cannot tell where %s is, since $HOME is not set; give the whole path", path)
	}
	return filepath.Join(home, path[1:]), nil
}

// PathFrom is the absolute path of a file that a person in the folder dir names.
func PathFrom(dir, written string) (string, error) {
	path, err := AtHome(written)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	return filepath.Join(dir, path), nil
}

// Uncurl removes curly quotes around a whole value, which a parser takes for part of it.
func Uncurl(value string) string {
	for _, quotes := range [][2]string{{"“", "”"}, {"”", "”"}, {"„", "“"}, {"‘", "’"}} {
		rest, opens := strings.CutPrefix(value, quotes[0])
		if inner, closes := strings.CutSuffix(rest, quotes[1]); opens && closes && !strings.ContainsAny(inner, quotes[0]+quotes[1]) {
			return inner
		}
	}
	return value
}
