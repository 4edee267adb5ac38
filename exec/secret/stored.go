package secret

import (
	"bytes"
	"encoding/json"
	"iter"

	fastjson "github.com/goccy/go-json"
)

// sealedOpening is maskOpening with its bracket escaped, which JSON allows and no encoder does. So a stored
// record tells a mask that stands for a value from one that a model wrote, and both read as masks.
const sealedOpening = `\u005bsecret:`

// MaskJSON masks each string of a JSON text, and keeps it valid.
func (v *Vault) MaskJSON(data []byte) []byte { return v.maskStrings(data, maskOpening) }

// Seal is MaskJSON for a record that Unseal will read. Call Save before storing the result.
func (v *Vault) Seal(data []byte) []byte { return v.maskStrings(data, sealedOpening) }

// IsSealed reports whether Unseal may have anything to do.
func IsSealed(data []byte) bool { return bytes.Contains(data, []byte(sealedOpening)) }

func (v *Vault) maskStrings(data []byte, opening string) []byte {
	type literal struct {
		start, end int
		text       string
	}
	var literals []literal
	for start, end := range stringsIn(data) {
		if text := unquote(data[start:end]); len(text) >= shortestValue {
			v.discover(text) // a later string may give away what an earlier one holds
			literals = append(literals, literal{start, end, text})
		}
	}
	var masked []byte
	copied := 0
	for _, l := range literals {
		places := v.places(l.text)
		// JSON that a server wrote may spell a mask in any way, and is then spelled anew.
		if len(places) == 0 && !IsSealed(data[l.start:l.end]) {
			continue
		}
		masked = append(masked, data[copied:l.start+1]...)
		from := 0
		for _, p := range places {
			masked = append(masked, escaped(l.text[from:p.start])+opening+p.mask[len(maskOpening):]...)
			from = p.end
		}
		masked, copied = append(masked, escaped(l.text[from:])...), l.end-1
	}
	if masked == nil {
		return data
	}
	return append(masked, data[copied:]...)
}

// stringsIn gives where each string of a JSON text starts and ends, with its quotes.
func stringsIn(data []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := -1
		for at := 0; ; at++ {
			i := bytes.IndexByte(data[at:], '"')
			switch at += i; {
			case i < 0:
				return
			case start < 0:
				start = at
			case !isEscaped(data[:at]):
				if !yield(start, at+1) {
					return
				}
				start = -1
			}
		}
	}
}

// isEscaped reports whether what follows this JSON text has a backslash of its own.
func isEscaped(before []byte) bool { return (len(before)-len(bytes.TrimRight(before, `\`)))%2 == 1 }

func unquote(literal []byte) (text string) {
	if bytes.IndexByte(literal, '\\') < 0 || fastjson.Unmarshal(literal, &text) != nil {
		return string(literal[1 : len(literal)-1])
	}
	return text
}

func escaped(text string) string {
	quoted, _ := json.Marshal(text) // strings always encode
	return string(quoted[1 : len(quoted)-1])
}

// Unseal gives back what Seal was given. A value that Load was not given stays a mask, which CheckRestored refuses.
func (v *Vault) Unseal(data []byte) []byte {
	v.mu.Lock()
	defer v.mu.Unlock()
	whole := make([]byte, 0, len(data))
	for {
		before, rest, found := bytes.Cut(data, []byte(sealedOpening))
		if whole, data = append(whole, before...), rest; !found {
			return whole
		} else if isEscaped(before) {
			whole = append(whole, sealedOpening...)
			continue
		}
		name, rest, _ := bytes.Cut(rest, []byte("]"))
		text := maskOpening + string(name) + "]"
		if s := v.byMask[text]; s != nil {
			text = escaped(s.Value)
		} else {
			v.lost[text] = true
		}
		whole, data = append(whole, text...), rest
	}
}

type savedSecret struct {
	secret
	Bytes []byte `json:"value"` // which need not be UTF-8
}

// Save passes on the values that were given masks since it last succeeded, if any. They are not encrypted.
func (v *Vault) Save(store func(values []byte) error) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.unsaved) == 0 {
		return nil
	}
	saved := make([]savedSecret, len(v.unsaved))
	for i, s := range v.unsaved {
		saved[i] = savedSecret{*s, []byte(s.Value)}
	}
	values, err := json.Marshal(saved)
	if err == nil {
		err = store(values)
	}
	if err == nil {
		v.unsaved = nil
	}
	return err
}

// Load takes back what one Save passed on. It must come before the vault masks anything.
func (v *Vault) Load(values []byte) error {
	var saved []savedSecret
	if err := json.Unmarshal(values, &saved); err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, said := range saved {
		said.Value = string(said.Bytes)
		s := v.add(said.secret)
		s.Mask, v.byMask[said.Mask] = said.Mask, s
	}
	v.unsaved = nil
	return nil
}
