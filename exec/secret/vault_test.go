package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

// madeUp builds secrets when a test runs, so that no scanner finds one in this file.
func madeUp(size int) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random, value := rand.New(rand.NewPCG(uint64(size), 7)), make([]byte, size)
	for i := range value {
		value[i] = letters[random.IntN(len(letters))]
	}
	return string(value)
}

func pemLines() []string {
	body := base64.StdEncoding.EncodeToString([]byte(madeUp(301)))
	lines := []string{"-----BEGIN RSA PRIVATE" + " KEY-----"}
	for ; body != ""; body = body[min(64, len(body)):] {
		lines = append(lines, body[:min(64, len(body))])
	}
	return append(lines, "-----END RSA PRIVATE"+" KEY-----")
}

// shape is masked text with a star for each mask.
func shape(v *Vault, text string) string { return maskForm().ReplaceAllString(v.Mask(text), "*") }

func hasShapes(t *testing.T, v *Vault, shapes map[string]string) {
	t.Helper()
	for text, want := range shapes {
		if got := shape(v, text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func staysWhole(t *testing.T, v *Vault, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got := v.Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestEveryRuleCompiles(t *testing.T) {
	if len(rules().Rules) < 200 {
		t.Fatalf("only %d rules were read", len(rules().Rules))
	}
	for _, r := range rules().Rules {
		if r.compiled().MatchString("") || len(r.Keywords) == 0 {
			t.Errorf("%s takes any text, or is never tried", r.ID)
		}
		for _, list := range r.Allowlists {
			list.allows("", "", "")
		}
	}
}

func TestSecretsAreKnownByTheirForm(t *testing.T) {
	for text, want := range map[string]string{
		"got ghp_" + madeUp(36) + ".":                                                               "got *.",
		"id AKIA" + "QWERTZUIOPLKJHGF":                                                              "id *",
		`api_key = "` + madeUp(24) + `"` + "\r\n":                                                   `api_key = "*"` + "\r\n",
		"\"client_secret\":\n  \"" + madeUp(30) + "\",":                                             "\"client_secret\":\n  \"*\",",
		"> Authorization: Bearer " + madeUp(20):                                                     "> Authorization: Bearer *",
		"curl -s \\\n  -u ann:sunshine x":                                                           "curl -s \\\n  -u * x",
		"origin\thttps://ann:p@ss!w@example.com/r.git (fetch)":                                      "origin\thttps://ann:*@example.com/r.git (fetch)",
		"https://" + madeUp(20) + ":x-oauth-basic@example.com":                                      "https://*:x-oauth-basic@example.com",
		"sntrys_eyJpYXQiO" + madeUp(20) + "InJlZ2lvbl91cmwi" + madeUp(21) + "_" + madeUp(43) + "\n": "*\n",
		"redis://:hunter2@cache":                                                                    "redis://:*@cache",
		"\x1b[31mghp_\x1b[m\x1b[K" + madeUp(36) + "\x1b[0m":                                         "\x1b[31m*\x1b[0m",
		"https://hooks.slack.com/services/T0000/B0000/" + madeUp(32) + " ":                          "* ",
	} {
		hasShapes(t, New(nil), map[string]string{text: want})
	}
	staysWhole(t, New(nil),
		"key := sha256.Sum256(data)", "token = self.next_token2()", "RegEnumKey = win32api.RegEnumKey\n", "password = os.environ['DB_PASSWORD']", "api_key=settings.OPENAI_API_KEY_V2",
		"ssh://git@example.com/r.git", "postgres://user:password@localhost/db", `f"mysql://{user}:{password}@{host}"`, "amqp://%s:%s@%s", "https://u:${TOKEN}@h",
		"http://localhost:3000?to=a@b.c", "https://example.com/@ann", "commit 9fceb02d0ae598e95dc970b74767f19372d61af8", "Authorization: Bearer $TOKEN",
		"if s.startswith('-----BEGIN PRIVATE"+" KEY-----'):\n    return parse_the_traditional_format(s)\nend = '-----END PRIVATE"+" KEY-----'")
}

func TestAPrivateKeyIsMaskedByEitherEndAndKeepsItsLines(t *testing.T) {
	lines := pemLines()
	begin, end, last := lines[0], lines[len(lines)-1], len(lines)-1
	for text, want := range map[string]string{
		strings.Join(lines, "\r\n"):         begin + strings.Repeat("\r\n*", last-1) + "\r\n" + end,
		strings.Join(lines, `\n`):           begin + strings.Repeat(`\n*`, last-1) + `\n` + end,
		strings.Join(lines[:3], "\n7: "):    begin + "\n7: *\n7: *",
		strings.Join(lines[last-2:], "\n-"): "*\n-*\n-" + end,
	} {
		hasShapes(t, New(nil), map[string]string{text: want})
	}
	v := New(nil)
	v.Mask(strings.Join(lines, "\n"))
	hasShapes(t, v, map[string]string{lines[2] + "\n" + lines[3][:20]: "*\n*"})
}

func TestLongPiecesOfAKnownValueAreMasked(t *testing.T) {
	value := madeUp(40)
	v := New([]string{value, "django-insecure-" + madeUp(30), "none"})
	for start := range len(value) - shortestPiece + 1 {
		hasShapes(t, v, map[string]string{"…" + value[start:start+shortestPiece] + "…": "…*…"})
	}
	staysWhole(t, v, value[:shortestPiece-1], "keys start with django-insecure-", "none")
}

func TestAMaskIsStableAndSaysNothing(t *testing.T) {
	value := madeUp(20)
	v, long := New([]string{value}), strings.Repeat("text ", 100)
	mask := v.Mask(value)
	if got := v.Mask(long + value + mask); got != long+mask+mask || New([]string{value}).Mask(value) == mask {
		t.Errorf("got %q for the mask %s, or another session has that mask too", got, mask)
	}
	staysWhole(t, v, "https://ann:"+mask+"@example.com", "token="+mask, long+"later-Value7")
	v.Learn(".env", []byte("TOKEN=later-Value7"))
	hasShapes(t, v, map[string]string{long + "later-Value7": long + "*"})
}

func TestWhatOneTextGivesAwayIsMaskedInTheOthers(t *testing.T) {
	bare, named := madeUp(24), "token: "+madeUp(24)
	data, _ := json.Marshal([]string{bare, named})
	New(nil).MaskAll(&bare, &named)
	if all := bare + string(New(nil).MaskJSON(data)); strings.Contains(all, madeUp(24)) {
		t.Errorf("got %s", all)
	}
}

func TestReveal(t *testing.T) {
	const npmrc = "registry=https://r.example\n//r.example/:_authToken=Private-Value1\n"
	fixture := "ghp_" + madeUp(36)
	v := New(nil)
	v.Learn(".npmrc", []byte(npmrc))
	private, public := v.Mask("Private-Value1"), v.Mask(fixture)
	for _, c := range []struct{ text, existing, want, refusal string }{
		{text: v.Mask(npmrc) + "fund=false\n", existing: npmrc, want: npmrc + "fund=false\n"},
		{text: "moved = " + public, want: "moved = " + fixture},
		{text: "see [secret:0123abcd]!", existing: "see [secret:0123abcd]", want: "see [secret:0123abcd]!"},
		{text: "see " + private + "!", existing: "see " + private, want: "see " + private + "!"},
		{text: "TOKEN = " + private, existing: "x = 1\n", refusal: "from the environment"},
		{text: v.Mask("ivate-Value1"), refusal: "from the environment"},
		{text: v.Mask(npmrc), existing: "//r.example/:_authToken=Rotated-Value2\n", refusal: "human's secrets"},
		{text: private[:13] + "]", existing: npmrc, refusal: "read the file again"},
	} {
		got, err := v.Reveal(c.text, c.existing)
		if got != c.want || (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q over %q: got %q, %v", c.text, c.existing, got, err)
		}
	}
}

func TestAVaultServesSeveralAtOnce(t *testing.T) {
	v := New(nil)
	var all sync.WaitGroup
	masks := make([]string, 8)
	for i := range masks {
		all.Go(func() {
			v.Learn(".env", fmt.Appendf(nil, "TOKEN=%s\nOWN_TOKEN=%s", madeUp(20), madeUp(21+i)))
			masks[i] = v.Mask(madeUp(20))
		})
	}
	all.Wait()
	if got := strings.Join(masks, ""); got != strings.Repeat(masks[0], len(masks)) || masks[0] == madeUp(20) {
		t.Errorf("got %s", got)
	}
}

func FuzzMaskingLosesNothing(f *testing.F) {
	f.Add("TOKEN=abc-Def-123456789\npassword: pw1", "x abc-Def-1234 \x1b[31mabc-\x1b[mDef-123456789 password='pw1' [secret:0123abcd]")
	f.Add(`{"key": "密码密码密码密码\"1"}`, `密码密码密码 \u005bsecret:0123abcd] https://a:b\c@d`)
	f.Add("name,password\nann,hunter2", strings.Join(pemLines(), `\n`)+" ann,hunter2 ghp_"+madeUp(36))
	f.Fuzz(func(t *testing.T, file, text string) {
		v := New(nil)
		for _, name := range []string{".env", "a.csv", ".netrc", ".pgpass", "local.py"} {
			v.Learn(name, []byte(file))
		}
		text += file
		masked := v.Mask(text)
		if got, err := v.Reveal(masked, text); got != text || err != nil || strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%q was masked as %q, and revealed as %q, %v", text, masked, got, err)
		}
		if !utf8.ValidString(text) { // JSON cannot hold it
			return
		}
		record, _ := json.Marshal([]string{text, masked})
		sealed, resumed := v.Seal(record), New(nil)
		if err := v.Save(resumed.Load); err != nil || !json.Valid(sealed) || string(resumed.Unseal(sealed)) != string(record) {
			t.Fatalf("%s was stored as %s, and came back as %s, %v", record, sealed, resumed.Unseal(sealed), err)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	source, err := os.ReadFile("pairs.go")
	if err != nil {
		b.Fatal(err)
	}
	text, v := strings.Repeat(string(source), 100), New([]string{madeUp(40)})
	b.Run("new", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			clear(v.scans)
			v.Mask(text)
		}
	})
	b.Run("again", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			v.Mask(text)
		}
	})
}
