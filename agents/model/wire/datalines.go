package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// ErrNotAStream means that the answer is neither events nor JSON, as from a web server.
var ErrNotAStream = errors.New("the answer is not a chat stream")

// dataLines reduces a response to the data lines that go-openai reads without loss.
// A response that is one JSON value, a whole completion or an error, becomes one such line.
type dataLines struct {
	io.Closer
	lines   *bufio.Scanner
	pending bytes.Buffer
	// other collects a response that has shown no data line yet.
	other   []byte
	sawData bool
	// named makes a whole event of each line.
	named bool
}

func (d *dataLines) Read(p []byte) (int, error) {
	for d.pending.Len() == 0 {
		if !d.lines.Scan() {
			if err := d.end(); err != nil {
				return 0, err
			}
			break
		}
		line := bytes.TrimPrefix(d.lines.Bytes(), []byte("\uFEFF"))
		if payload, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			d.pass(bytes.TrimSpace(payload))
		} else if failure, ok := bytes.CutPrefix(line, []byte("error:")); ok {
			d.pass(bytes.Join([][]byte{[]byte(`{"error":`), failure, []byte("}")}, nil)) // Older llama.cpp.
		} else if !d.sawData && len(d.other) < MaxLine && !isStreamField(line) {
			d.other = append(d.other, bytes.TrimSpace(line)...)
		}
	}
	return d.pending.Read(p)
}

func isStreamField(line []byte) bool {
	name, _, _ := bytes.Cut(line, []byte(":"))
	return len(name) == 0 || string(name) == "event" || string(name) == "id" || string(name) == "retry"
}

func (d *dataLines) pass(payload []byte) {
	if len(payload) == 0 {
		return
	}
	d.sawData, d.other = true, nil
	if d.named {
		// The SDK decodes alike under each name that it knows, and the data says what it is.
		fmt.Fprintf(&d.pending, "event: message_delta\ndata: %s\n\n", payload)
		return
	}
	d.pending.WriteString("data:")
	if rest, ok := bytes.CutPrefix(payload, []byte("{")); ok {
		// The space hides `{"error":` from the library, which would drop the error's text.
		d.pending.WriteString("{ ")
		payload = rest
	}
	d.pending.Write(payload)
	d.pending.WriteByte('\n')
}

func (d *dataLines) end() error {
	switch {
	case d.lines.Err() != nil:
		return d.lines.Err()
	case len(d.other) == 0:
		return io.EOF
	case !json.Valid(d.other):
		return ErrNotAStream
	}
	d.pass(d.other)
	return nil
}
