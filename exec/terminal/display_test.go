package terminal

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func sized(cols, rows int) *display {
	d := newDisplay(func(string) {})
	d.resize(cols, rows, func(int, int) {})
	return d
}

func TestText(t *testing.T) {
	for name, c := range map[string]struct{ output, want string }{
		"not wrapped":     {strings.Repeat("ab你", 900) + "\r\n", strings.Repeat("ab你", 900) + "\n"},
		"tabs":            {"ok\tpkg\t1s\r\n", "ok\tpkg\t1s\n"},
		"progress":        {"start\r\n" + strings.Repeat("working on it\r", 9000) + "\x1b[Kdone\r\n", "start\ndone\n"},
		"two bars":        {"a 1%\r\nb 1%\r\n\x1b[2Aa 100%\r\nb 100%\r\n", "a 100%\nb 100%\n"},
		"line editor":     {"> 你好\b\b\x1b[Kac\b\x1b[@b\r\n", "> 你abc\n"},
		"readline wraps":  {"> 12345678 \r9\r\n", "> 123456789\n"},
		"clear":           {"FAIL\r\n\x1b[H\x1b[2J\x1b[3Jok\r\n", "FAIL\nok\n"},
		"strings":         {"\x1b]52;c;eA==\a\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\\x1bPq\x1b\\", "link"},
		"unclosed string": {"\x1b]0;title\r\nFAIL", "\nFAIL"},
		"bidi":            {"a\u202eb\u2066", "a�b�"},
		"not UTF-8":       {"caf\xe9 \x9d\x9b ok", "caf� �� ok"},
		"full screen":     {"a\r\n\x1b[?1049hold\x1b[H\x1b[2J\x1b[2;2Hnew\x1b[2J\x1b[?1049lb", "a\n\n new\nb"},
		"killed in it":    {"\x1b[?1049h\x1b[1;3Hnew", "  new\n"},
	} {
		t.Run(name, func(t *testing.T) {
			whole, bytewise := sized(10, 4), sized(10, 4)
			whole.feed([]byte(c.output))
			for _, b := range []byte(c.output) {
				bytewise.feed([]byte{b})
			}
			for _, d := range []*display{whole, bytewise} {
				text, _ := d.finish()
				equal(t, text, c.want)
			}
		})
	}
}

func TestLinesAreUnwrappedAndSelfContained(t *testing.T) {
	d := sized(4, 4)
	d.feed([]byte("\x1b[1;31mone long\r\ntwo\x1b[0m\tx\r\n\r\n"))
	_, lines := d.finish()
	equal(t, strings.Join(lines, "|"), "\x1b[1;31mone long\x1b[m|\x1b[1;31mtwo\x1b[m     x")
}

func TestScreen(t *testing.T) {
	for name, c := range map[string]struct{ output, want string }{
		"wide letter fills the row":  {"你好世界啊", "你好世\n界啊"},
		"wide letter does not fit":   {"a你好世界", "a你好\n世界"},
		"repeat beyond ASCII":        {"─\x1b[3b", "────"},
		"delete before wide letters": {"a你好\r\x1b[P", "你好"},
		"insert mode":                {"ac\b\x1b[4hb", "abc"},
		"restore cursor":             {"a\x1b[sbc\x1b[uX", "aXc"},
		"restore after full screen":  {"a\r\n\x1b7\x1b[?47h\x1b[?47l\x1b8b", "a\nb"},
		"erase above":                {"ab\r\ncdef\b\b\b\x1b[1J", "\n  ef"},
		"erase history":              {"ab\x1b[3J", "ab"},
		"zero means one":             {"ab\x1b[0DX", "aX"},
		"scroll region":              {"a\r\nb\r\nc\x1b[2;99r\x1b[3H\nd", "a\nc\nd"},
		"huge counts":                {"a\x1b[99999999999999999999I\x1b[2000000000X\rb", "b"},
	} {
		t.Run(name, func(t *testing.T) {
			d := sized(6, 3)
			d.feed([]byte(c.output))
			d.finish()
			equal(t, plain(d.screen(0)), c.want)
		})
	}
}

func TestResizeWrapsAnew(t *testing.T) {
	d := sized(8, 4)
	d.feed([]byte("one\r\nabcdefgh"))
	d.resize(4, 2, func(int, int) {})
	equal(t, plain(d.screen(0)), "abcd\nefgh")
	d.feed([]byte("i"))
	equal(t, plain(d.screen(0)), "efgh\ni")
	equal(t, plain(d.screen(99)), "one\nabcd")
}

func TestRepaintEqualsEmulation(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word.", "你好", "\r\n", "\x1b[32m", "\x1b[m"})
	rapid.Check(t, func(t *rapid.T) {
		d := sized(rapid.IntRange(2, 12).Draw(t, "cols"), rapid.IntRange(1, 5).Draw(t, "rows"))
		d.feed([]byte(strings.Join(rapid.SliceOfN(pieces, 0, 60).Draw(t, "output"), "")))
		want := d.screen(0)
		d.repaint()
		got := d.screen(0)
		if strings.Join(got.Lines, "\n") != strings.Join(want.Lines, "\n") ||
			got.CursorX != want.CursorX || got.CursorY != want.CursorY || got.History != want.History {
			t.Fatalf("got  %#v\nwant %#v", got, want)
		}
	})
}

func TestAnyOutputAtAnySizeIsSafeToDraw(t *testing.T) {
	sgr := regexp.MustCompile("\x1b\\[[0-9;:]*m")
	unsafe := func(s string) bool {
		return !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool {
			return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
		})
	}
	pieces := rapid.OneOf(
		rapid.StringMatching(`\x1b\[([0-9]{0,3}[;:]?){0,3}[@A-Za-u]`),
		rapid.StringMatching(`\x1b[78DEMc\]P]|\x1b\[\?(7|1049)[hl]|\x1b\[4[hl]|[\x08-\r]`),
		rapid.SampledFrom([]string{"text", "你好", "e\u0301", "\u0301", "👩‍💻", "❤️", "\u202e", "\xff", "\xe4", "\u009b"}),
	)
	rapid.Check(t, func(t *rapid.T) {
		d := sized(0, 0)
		for range 4 {
			cols, rows := rapid.IntRange(0, 9).Draw(t, "cols"), rapid.IntRange(0, 5).Draw(t, "rows")
			d.resize(cols, rows, func(int, int) {})
			d.feed([]byte(strings.Join(rapid.SliceOfN(pieces, 5, 40).Draw(t, "output"), "")))
			lines := d.screen(rapid.IntRange(-1, 5).Draw(t, "up")).Lines
			for _, l := range lines {
				if len(lines) != rows || ansi.StringWidth(l) > cols || unsafe(sgr.ReplaceAllString(l, "")) {
					t.Fatalf("screen %q", lines)
				}
			}
		}
		text, lines := d.finish()
		if unsafe(strings.NewReplacer("\n", "", "\t", "").Replace(text)) || unsafe(sgr.ReplaceAllString(strings.Join(lines, ""), "")) {
			t.Fatalf("text %q, lines %q", text, lines)
		}
	})
}

func TestKeys(t *testing.T) {
	for want, key := range map[string]uv.Key{
		"!":          {Code: '1', Mod: uv.ModShift, Text: "!"},
		"你好":         {Code: uv.KeyExtended, Text: "你好"},
		"\r":         {Code: uv.KeyKpEnter, Mod: uv.ModNumLock},
		"\x00":       {Code: uv.KeySpace, Mod: uv.ModCtrl},
		"\x04":       {Code: 'd', Mod: uv.ModCtrl | uv.ModCapsLock},
		"\x1bB":      {Code: 'b', Mod: uv.ModAlt | uv.ModShift},
		"\x1b[A":     {Code: uv.KeyUp, Mod: uv.ModNumLock},
		"\x1b[1;5D":  {Code: uv.KeyLeft, Mod: uv.ModCtrl},
		"\x1b[Z":     {Code: uv.KeyTab, Mod: uv.ModShift},
		"\x1bOQ":     {Code: uv.KeyF2},
		"\x1b[24;2~": {Code: uv.KeyF12, Mod: uv.ModShift},
		"":           {Code: uv.KeyLeftShift},
	} {
		equal(t, encodeKey(key, false), want)
	}
	equal(t, encodeKey(uv.Key{Code: uv.KeyHome}, true), "\x1bOH")
	equal(t, encodePaste("a\r\nb\n\x1b[201~", true), "\x1b[200~a\rb\r[201~\x1b[201~")
}
