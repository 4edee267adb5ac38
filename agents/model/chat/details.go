package chat

import (
	"encoding/json"
	"fmt"
	"strings"
)

// details are the blocks of reasoning_details, which gateways want back. The pieces of a text block are joined.
type details []*detail

type detail struct {
	fields map[string]any
	text   strings.Builder
}

// add takes a piece, and returns the size of the block that it starts, or 0.
func (d *details) add(piece map[string]any) (size int) {
	const textBlock = "reasoning.text"
	if len(*d) == 0 || piece["type"] != textBlock || d.last().fields["type"] != textBlock {
		*d = append(*d, &detail{fields: map[string]any{}})
		size = len(fmt.Sprint(piece))
	}
	for name, value := range piece {
		if text, ok := value.(string); ok && name == "text" {
			d.last().text.WriteString(text)
		} else if value != nil && value != "" {
			d.last().fields[name] = value
		}
	}
	return size
}

func (d *details) last() *detail { return (*d)[len(*d)-1] }

func (d *details) encoded() (blocks []json.RawMessage) {
	for _, block := range *d {
		if block.text.Len() > 0 {
			block.fields["text"] = block.text.String()
		}
		encoded, _ := json.Marshal(block.fields) // It came from JSON.
		blocks = append(blocks, encoded)
	}
	return blocks
}
