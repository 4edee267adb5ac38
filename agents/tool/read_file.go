package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"teamtui/internal/phrase"
)

const maxReadBytes = 48 << 10

func init() {
	type arguments struct {
		Path string      `json:"path"`
		Line json.Number `json:"line"` // Some models put it in quotes.
	}
	define(definition{
		name: "read_file", access: Reads, place: 30,
		description: "Read a file, from its start or from line.",
		schema:      `{"type":"object","properties":{"line":{"type":"integer"},"path":{"type":"string"}},"required":["path"]}`,
	}, func(files Files, a arguments) (Result, error) {
		file, err := files.Read(a.Path)
		if err != nil {
			return Result{}, err
		} else if !file.Exists {
			return Result{}, fmt.Errorf("%s does not exist; list_files shows what does", file.Path)
		}
		first, _ := a.Line.Int64() // With no number, it reads from the start.
		return Result{Text: linesFrom(file.Text, first)}, nil
	})
}

func linesFrom(content string, first int64) string {
	var text strings.Builder
	number := int64(0)
	for line := range strings.Lines(content) {
		number++
		if number < first {
			continue
		}
		if text.Len() > 0 && text.Len()+len(line) > maxReadBytes {
			fmt.Fprintf(&text, "[The file goes on; read it again with line=%d.]", number)
			break
		}
		text.WriteString(phrase.Truncate(line, maxReadBytes))
	}
	return cmp.Or(text.String(), fmt.Sprintf("[The file has %d lines.]", number))
}
