package mention

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestADroppedPictureBecomesAMention(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.png", "it's 图.JPG", "notes.txt"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	inDir := strings.NewReplacer("DIR", dir).Replace
	for _, c := range [][3]string{
		{"", "DIR/a.png", "@DIR/a.png "},
		{"like", "'DIR/a.png' ", " @DIR/a.png "},
		{"", "DIR/it's 图.JPG", `@"DIR/it's 图.JPG" `},
		{"", `DIR/it\'s\ 图.JPG DIR/a.png`, `@"DIR/it's 图.JPG" @DIR/a.png `},
		{"", `'DIR/it'\''s 图.JPG'`, `@"DIR/it's 图.JPG" `},
		{"", "file://DIR/it's%20%E5%9B%BE.JPG\r\n", `@"DIR/it's 图.JPG" `},
		{"see @", "DIR/a.png", "DIR/a.png"},
		{"", "DIR/notes.txt", "DIR/notes.txt"},
		{"", "DIR/gone.png", "DIR/gone.png"},
		{"", "DIR/a.png is too dark", "DIR/a.png is too dark"},
	} {
		if got := Dropped(c[0], inDir(c[1])); got != inDir(c[2]) {
			t.Errorf("%q gave %q", c, got)
		}
	}
}
