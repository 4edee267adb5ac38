// Package secret knows which files hold secrets, and keeps their values out of text that leaves teamtui.
// A session's state holds real text. Whoever sends, prints or stores some passes it through the session's
// Vault, and whoever writes a role's text into a file passes it back through Reveal.
package secret

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
)

// A mask is random, so it says nothing of its value.
const maskOpening = "[secret:"

// HasMask reports whether text may hold a mask.
func HasMask(text string) bool { return strings.Contains(text, maskOpening) }

// maskForm is wider than the masks that are given out, to catch one that a model miscopied.
var maskForm = lazy.Regexp(`\[secret:[0-9a-fA-F]{4,12}\]`)

// MasksIn gives the start and the end of each mask in text.
func MasksIn(text string) [][]int { return maskForm().FindAllStringIndex(text, -1) }

// WithoutMasks is for a file in which the masks must not turn into their values again.
func WithoutMasks(text string) string { return maskForm().ReplaceAllString(text, "[secret]") }

// secret is a value, and where it is masked.
type secret struct {
	Value      string   `json:"-"`
	Mask       string   `json:"mask"`                 // "" until the value is first met on a way out
	Private    bool     `json:"private,omitempty"`    // it is a model's key, or from a private file
	Everywhere bool     `json:"everywhere,omitempty"` // no ordinary text holds it by chance
	Keys       []string `json:"keys,omitempty"`       // otherwise it is masked only after one of these
}

// Vault masks the secrets of one session. It is safe for concurrent use.
type Vault struct {
	learning                         sync.Mutex // guards the fields up to mu, and is taken before it
	offered, secretFiles, otherFiles []string   // the paths last given, and the choice among them
	read                             map[string]stamp

	mu      sync.Mutex
	byValue map[string]*secret
	byMask  map[string]*secret
	lost    map[string]bool // masks of the log whose values are gone
	unsaved []*secret
	known   index
	scans   map[digest]scan
}

// New returns a vault that knows the model keys.
func New(keys []string) *Vault {
	v := &Vault{
		read: map[string]stamp{}, byValue: map[string]*secret{}, byMask: map[string]*secret{},
		lost: map[string]bool{}, scans: map[digest]scan{},
	}
	v.AddKeys(keys)
	return v
}

// AddKeys masks values wherever they stand. It passes over short ones, which are placeholders such as "none".
func (v *Vault) AddKeys(keys []string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, key := range keys {
		if len(key) >= gramSize {
			v.addSpellings(secret{Value: key, Private: true, Everywhere: true})
		}
	}
}

// add joins what is said of a value to what is known of it. It needs mu.
func (v *Vault) add(said secret) *secret {
	s := v.byValue[said.Value]
	if s == nil {
		s = &secret{Value: strings.Clone(said.Value)} // it may be a part of a large text
		v.byValue[s.Value] = s
	}
	changed := said.Private && !s.Private
	s.Private = s.Private || said.Private
	if said.Everywhere && !s.Everywhere {
		s.Everywhere, changed = true, true
		v.known.addEverywhere(s)
	}
	for _, key := range said.Keys {
		if !s.Everywhere && !slices.Contains(s.Keys, key) {
			s.Keys, changed = append(s.Keys, strings.Clone(key)), true
			v.known.addBesideKey(s)
		}
	}
	if changed && s.Mask != "" {
		v.unsaved = append(v.unsaved, s)
	}
	return s
}

// maskOf needs mu.
func (v *Vault) maskOf(s *secret) string {
	for s.Mask == "" {
		var random [4]byte
		_, _ = rand.Read(random[:]) // documented never to fail
		if mask := fmt.Sprintf("%s%x]", maskOpening, random); v.byMask[mask] == nil && !v.lost[mask] {
			s.Mask, v.byMask[mask], v.unsaved = mask, s, append(v.unsaved, s)
		}
	}
	return s.Mask
}

// Mask replaces each secret in text with a mask such as [secret:1f0c93ab], and keeps every line end.
// A value keeps its mask for the session. From then on it is also known without the key that gave it
// away, and in long pieces: so before text is cut, show the whole of it to Mask.
func (v *Vault) Mask(text string) string {
	places := v.places(text)
	if len(places) == 0 {
		return text
	}
	var masked strings.Builder
	copied := 0
	for _, p := range places {
		masked.WriteString(text[copied:p.start])
		masked.WriteString(p.mask)
		copied = p.end
	}
	return masked.String() + text[copied:]
}

// MaskAll masks texts that leave together. What one of them gives away is masked in the others too.
func (v *Vault) MaskAll(texts ...*string) {
	for _, text := range texts {
		v.discover(*text)
	}
	for _, text := range texts {
		*text = v.Mask(*text)
	}
}

// Reveal turns the masks in text, which a role writes into a file that holds existing, into their values.
// A private value comes back only into a file that holds it already. The error is for the role.
func (v *Vault) Reveal(text, existing string) (string, error) {
	if !strings.Contains(text, maskOpening) {
		return text, nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	var revealed strings.Builder
	var refusal error
	for line := range strings.Lines(text) {
		revealed.WriteString(maskForm().ReplaceAllStringFunc(line, func(mask string) string {
			s := v.byMask[mask]
			holdsValue := s != nil && strings.Contains(existing, s.Value)
			switch {
			case strings.Contains(existing, mask) && (!holdsValue || strings.Contains(existing, line)):
				return mask // the file itself speaks of a mask
			case s == nil:
				refusal = fmt.Errorf("%s stands for no value that is known; read the file again and copy its masks exactly, or leave those lines as they are", mask)
			case s.Private && !holdsValue:
				refusal = notCopied(mask)
			default:
				return s.Value
			}
			return ""
		}))
	}
	if refusal != nil {
		return "", refusal
	}
	return revealed.String(), nil
}

// CheckRestored refuses text that holds the mask of a value that the session has lost. The error is for the human.
func (v *Vault) CheckRestored(text string) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.lost) == 0 {
		return nil
	}
	for _, mask := range maskForm().FindAllString(text, -1) {
		if v.lost[mask] {
			return locale.Errorf("%s stands for a secret that this session has lost; restore secrets.key and the session's .secrets file from a backup, or have the change made again", mask)
		}
	}
	return nil
}
