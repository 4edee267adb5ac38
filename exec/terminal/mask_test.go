package terminal

import (
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	values := []string{"hunter2", "hunter2-long", "r2d2", "abab", "pä€ß", "first\r\nsecond", "ok", ""}
	for name, c := range map[string]struct{ output, want string }{
		"whole":        {"a hunter2 b\r\n", "a [masked] b\n"},
		"at the end":   {"hunter2", "[masked]"},
		"longer":       {"hunter2-long hunter2-lo", "[masked] [masked]-lo"},
		"overlapping":  {"hunter2d2 ababab.", "[masked] [masked]."},
		"false start":  {"hunhunter2 hunt\r\nhunt", "hun[masked] hunt\nhunt"},
		"beyond ASCII": {"=pä€ß=", "=[masked]="},
		"by line":      {"first\r\nsecond", "[masked]\n[masked]"},
		"too short":    {"ok", "ok"},
		"by grep":      {"hu\x1b[31m\x1b[Knt\x1b[m\x1b[Ker2!", "[masked]!"},
	} {
		t.Run(name, func(t *testing.T) {
			for size := 1; size <= len(c.output); size++ {
				d := sized(40, 4)
				d.masker.mask(values)
				for rest := c.output; rest != ""; rest = rest[min(size, len(rest)):] {
					d.feed([]byte(rest[:min(size, len(rest))]))
				}
				text, _ := d.finish()
				equal(t, text, c.want)
			}
		})
	}
}

func TestMaskKeepsColours(t *testing.T) {
	const output = "hu\x1b[31mnt\x1b[32mhu\x1b[0mh\r\n"
	masked, bare := sized(40, 4), sized(40, 4)
	masked.masker.mask([]string{"hunter2"})
	masked.feed([]byte(output))
	bare.feed([]byte(output))
	equal(t, masked.screen(0).Lines[0], bare.screen(0).Lines[0])
}

func TestMaskAcrossReads(t *testing.T) {
	r := start(t, `stty -echo; printf 'key: hunt'; read line; echo er2`, Options{Mask: []string{"hunter2"}})
	r.shows("key:")
	equal(t, strings.TrimSpace(plain(r.Screen(0))), "key:")
	r.Paste("\n")
	result := r.Wait()
	equal(t, result.Text, "key: [masked]\n")
	equal(t, result.Lines[0], "key: [masked]")
	equal(t, plain(r.Screen(0)), "key: [masked]")
}
