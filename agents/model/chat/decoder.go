package chat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"teamtui/agents/model/wire"
)

// decoder decodes the chunks of one stream. Nearly all of them differ from
// the one before only in the text of their content, and then only that is parsed.
type decoder struct {
	// before and after surround the content of last.
	before, after []byte
	last          chunk
}

var contentKey = []byte(`"content":`)

func (d *decoder) decode(raw []byte) (chunk, error) {
	if rest, ok := bytes.CutPrefix(raw, d.before); ok && d.before != nil {
		if quoted, ok := bytes.CutSuffix(rest, d.after); ok {
			if text, ok := unquote(quoted); ok {
				d.last.Choices[0].Delta.Content.text = text
				return d.last, nil
			}
		}
	}
	var c chunk
	err := json.Unmarshal(raw, &c)
	if c.Error != nil || c.Object == "error" || raw[0] == '[' {
		return c, wire.RefusalInStream(raw)
	}
	if err != nil {
		return c, fmt.Errorf("a chunk cannot be read: %w", err)
	}
	d.learn(raw, c)
	return c, nil
}

// learn notes where a chunk's content lies, if there is no doubt about it.
func (d *decoder) learn(raw []byte, c chunk) {
	if len(c.Choices) != 1 || c.Choices[0].Delta.Content.text == "" || bytes.Count(raw, contentKey) != 1 {
		return
	}
	_, value, _ := bytes.Cut(raw, contentKey)
	value = bytes.TrimLeft(value, " ")
	end := 1
	for end < len(value) && value[end] != '"' {
		if value[end] == '\\' {
			end++
		}
		end++
	}
	end = min(end+1, len(value))
	if text, ok := unquote(value[:end]); ok && text == c.Choices[0].Delta.Content.text {
		d.before, d.after, d.last = raw[:len(raw)-len(value)], value[end:], c
	}
}

// unquote decodes exactly one JSON string.
func unquote(quoted []byte) (text string, ok bool) {
	if len(quoted) < 2 || quoted[0] != '"' || quoted[len(quoted)-1] != '"' {
		return "", false
	}
	inner := quoted[1 : len(quoted)-1]
	if !bytes.ContainsAny(inner, `"\`) && utf8.Valid(inner) {
		return string(inner), true
	}
	var decoded string
	err := json.Unmarshal(quoted, &decoded)
	return decoded, err == nil
}
