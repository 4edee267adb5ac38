package visible

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"
)

// WriteJSON writes value as one line of JSON. It also escapes the control and
// format characters that JSON allows raw, since the line may reach a terminal.
func WriteJSON(w io.Writer, value any) error {
	var raw, line strings.Builder
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range raw.String() {
		if r < unicode.MaxASCII || !unicode.In(r, unicode.Cc, unicode.Cf) {
			line.WriteRune(r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	_, err := io.WriteString(w, line.String())
	return err
}
