package secret

import (
	"fmt"
	"io"
	"maps"
	"slices"
)

const (
	searchedAtOnce = 1 << 20
	searchOverlap  = 1 << 10 // holds a key with a short value, or a telling piece of a long one
)

// Content writes out a file of any size and kind.
type Content func(io.Writer) error

// Carried is the masks of the private values that some files hold.
type Carried map[string]bool

// CarriedBy searches content for private values.
func (v *Vault) CarriedBy(contents ...Content) (Carried, error) {
	s := search{vault: v, found: Carried{}}
	for _, content := range contents {
		s.pending = s.pending[:0]
		if err := content(&s); err != nil {
			return nil, err
		}
		s.flush()
	}
	return s.found, nil
}

// Beyond refuses a value that is not among those allowed. The error is for the role.
func (c Carried) Beyond(allowed Carried) error {
	for _, mask := range slices.Sorted(maps.Keys(c)) {
		if !allowed[mask] {
			return notCopied(mask)
		}
	}
	return nil
}

func notCopied(mask string) error {
	return fmt.Errorf("%s stands for one of the human's secrets, which is not copied to another file; read it from the environment or its own file when the program runs, or write a placeholder", mask)
}

type search struct {
	vault   *Vault
	pending []byte
	found   Carried
}

func (s *search) Write(data []byte) (int, error) {
	if s.pending = append(s.pending, data...); len(s.pending) >= searchedAtOnce {
		s.flush()
		s.pending = append(s.pending[:0], s.pending[len(s.pending)-searchOverlap:]...)
	}
	return len(data), nil
}

func (s *search) flush() {
	v := s.vault
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, match := range v.known.find(withoutColours(string(s.pending)).text) {
		if match.of.Private {
			s.found[v.maskOf(match.of)] = true
		}
	}
}
