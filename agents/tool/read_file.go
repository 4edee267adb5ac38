package tool

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"teamtui/exec/picture"
	"teamtui/internal/phrase"
)

const maxReadBytes = 48 << 10

func init() {
	type arguments struct {
		onPath
		First int   `json:"start_line" also:"line offset start linestart fromline"`
		Last  int   `json:"end_line" also:"end lineend toline"`
		Limit int   `json:"limit" also:"count numlines maxlines"`
		Range []int `json:"view_range" also:"range linerange"`
	}
	define(definition{
		name: "read_file", access: Reads, place: 30,
		description: "Read a file, or a range of its lines. Each comes after its number and a tab.",
		sighted:     " A picture is shown to you.",
		schema:      `{"type":"object","properties":{"path":{"type":"string"},"start_line":{"type":"integer"},"end_line":{"type":"integer"}},"required":["path"]}`,
	}, func(files Files, a arguments) (Result, error) {
		if a.Path == "" {
			return missing("path")
		} else if picture.IsFile(a.Path) {
			return readPicture(files, a.Path)
		}
		if len(a.Range) == 2 {
			a.First, a.Last = a.Range[0], a.Range[1]
		} else if len(a.Range) > 0 {
			return Result{}, errors.New("a range is two numbers; give start_line and end_line")
		}
		file, err := files.Read(a.Path)
		if err != nil {
			return Result{}, err
		} else if !file.Exists {
			return Result{}, absent(file.Path)
		}
		lines := linesOf(file.Text)
		if a.First < 0 { // counted from the end
			a.First += len(lines) + 1
		}
		first, last := max(a.First, 1), len(lines)
		if a.Last > 0 && a.Last < first {
			return Result{}, fmt.Errorf("end_line %d is before start_line %d", a.Last, first)
		} else if a.Last > 0 {
			last = min(last, a.Last)
		}
		if a.Limit > 0 && a.Limit <= last-first {
			last = first + a.Limit - 1
		}
		text := cmp.Or(numbered(lines, first, last), fmt.Sprintf("[The file has %s.]", phrase.Count(len(lines), "line")))
		if file.Encoding != "" {
			text += fmt.Sprintf("\n[Read as %s. Only a command can change this file.]", file.Encoding)
		}
		return Result{Text: text}, nil
	})
}

func absent(path string) error {
	return fmt.Errorf("%s does not exist; list_files shows what does", path)
}

func readPicture(files Files, path string) (Result, error) {
	parts, err := files.Picture(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Result{}, absent(path)
	}
	return Result{Pictures: parts}, err
}

// linesOf leaves out a byte order mark and the lines' ends.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

func numbered(lines []string, first, last int) string {
	var text strings.Builder
	for number := first; number <= last; number++ {
		line := lines[number-1]
		if text.Len() > 0 && text.Len()+len(line) > maxReadBytes {
			last = number - 1
			break
		}
		if len(line) > maxReadBytes {
			line = phrase.Truncate(line, maxReadBytes) + fmt.Sprintf("[This line has %d bytes; search shows any part of it.]", len(line))
		}
		fmt.Fprintf(&text, "%d\t%s\n", number, line)
	}
	if first <= last && last < len(lines) {
		fmt.Fprintf(&text, "[The file has %d lines; go on with start_line=%d.]", len(lines), last+1)
	}
	return text.String()
}
