package workspace

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"teamtui/internal/charset"
	"teamtui/internal/lazy"
)

// ReadDecoded is Read for text in any encoding. It names the one that it took the file to be in, or gives "" for UTF-8.
func (w *Workspace) ReadDecoded(path string) (text, encoding string, err error) {
	if path, err = w.Resolve(path); err != nil {
		return "", "", err
	}
	content, err := w.readBytes(path)
	decoded, encoding := decode([]byte(content))
	if err == nil && (len(decoded) == 0 && content != "" || bytes.IndexByte(decoded, 0) >= 0) {
		return "", "", fmt.Errorf("%s is not text; work on it with a command", path)
	}
	return string(decoded), encoding, err
}

// declaration is how Python, XML, HTML and CSS name a file's encoding.
var declaration = lazy.Regexp(`(?i)(?:coding|charset) ?[:= ] ?["']?([\w-]+)`)

// decode gives text in UTF-8, and nothing for a binary file. Whichever encoding is guessed, ASCII comes out right.
func decode(data []byte) (text []byte, name string) {
	from := func(e encoding.Encoding) []byte {
		text, _ := e.NewDecoder().Bytes(data) // These decoders replace what is broken.
		return text
	}
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		return from(unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)), "UTF-16"
	case bytes.IndexByte(data[:min(len(data), 512)], 0) >= 0:
		return nil, ""
	case utf8.Valid(data):
		return data, ""
	}
	if match := declaration().FindSubmatch(data[:min(len(data), 1024)]); match != nil {
		if declared, err := htmlindex.Get(string(match[1])); err == nil && !bytes.HasPrefix(bytes.ToLower(match[1]), []byte("utf")) {
			return from(declared), string(match[1])
		}
	}
	guessed, name := charset.Guess(data)
	return from(guessed), name
}
