package world

import (
	"encoding/json"
	"slices"
	"strings"
)

// Views are the drawings of one frame. In JSON they are a list of views, one view, or just its rows or its text.
type Views []View

// View is a drawing for some of those who look on. A pane cuts off what does not fit, and wraps nothing.
type View struct {
	To   Audience `json:"to"` // in JSON, everyone if it is left out
	Rows []Row    `json:"rows"`
}

// Row is one line. In JSON it is a text, or a list of texts and spans.
type Row []Span

// Span is text in one style.
type Span struct {
	Text  string `json:"text"`
	Style Style  `json:"style,omitempty"`
}

// Style names one of the theme's.
type Style string

// The styles. The zero one is plain text.
const (
	Muted   Style = "muted"
	Accent  Style = "accent"
	Success Style = "success"
	Warning Style = "warning"
	Danger  Style = "danger"
	Title   Style = "title"
)

// For lists the drawings for a seat or, with "", for a watcher: those made for them, or else those for all.
// Several are one drawing in different sizes, of which a pane takes the first that fits, or else the last.
func (v Views) For(seat string) Views {
	own := slices.DeleteFunc(slices.Clone(v), func(view View) bool {
		return seat == "" && !view.To.IsWatcher() || seat != "" && !slices.Contains(view.To.Seats, seat)
	})
	if len(own) > 0 {
		return own
	}
	return slices.DeleteFunc(slices.Clone(v), func(view View) bool { return !view.To.All })
}

// UnmarshalJSON takes every form.
func (v *Views) UnmarshalJSON(data []byte) error {
	var text string
	var rows []Row
	var objects []map[string]json.RawMessage
	switch {
	case string(data) == "null":
		return nil
	case json.Unmarshal(data, &text) == nil:
		for line := range strings.Lines(text) {
			rows = append(rows, Row{{Text: strings.TrimRight(line, "\r\n")}})
		}
	case data[0] == '{':
		*v = Views{{}}
		return json.Unmarshal(data, &(*v)[0])
	case json.Unmarshal(data, &objects) == nil && (len(objects) == 0 || objects[0]["text"] == nil):
		return json.Unmarshal(data, (*[]View)(v))
	default:
		if err := json.Unmarshal(data, &rows); err != nil {
			return err
		}
	}
	*v = Views{{To: All(), Rows: rows}}
	return nil
}

// UnmarshalJSON makes a view that names nobody one for all.
func (v *View) UnmarshalJSON(data []byte) error {
	type plain View
	*v = View{To: All()}
	return json.Unmarshal(data, (*plain)(v))
}

// UnmarshalJSON takes every form.
func (r *Row) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]Span)(r))
	}
	*r = Row{{}}
	return json.Unmarshal(data, &(*r)[0])
}

// MarshalJSON gives plain text as it is, which keeps a stored frame small.
func (s Span) MarshalJSON() ([]byte, error) {
	type plain Span
	if s.Style == "" {
		return json.Marshal(s.Text)
	}
	return json.Marshal(plain(s))
}

// UnmarshalJSON takes every form.
func (s *Span) UnmarshalJSON(data []byte) error {
	type plain Span
	if data[0] == '"' {
		return json.Unmarshal(data, &s.Text)
	}
	return json.Unmarshal(data, (*plain)(s))
}
