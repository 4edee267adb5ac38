package settings

import (
	"slices"

	"teamtui/exec/grant"
	"teamtui/internal/locale"
)

// CurrentGrants reads what the user has granted to this workspace's commands.
func (s Settings) CurrentGrants() ([]grant.Grant, error) {
	t, err := s.readTrust()
	if err != nil {
		return nil, err
	}
	var grants []grant.Grant
	for _, text := range t.Grants {
		g, err := grant.Parse(text)
		if err != nil {
			return nil, locale.Errorf("%s: mend or remove the grant %q: %w", s.trustFile(), text, err)
		}
		grants = append(grants, g)
	}
	return grants, nil
}

// AddGrant remembers a grant for this workspace, in the user's config folder.
func (s Settings) AddGrant(g grant.Grant) error {
	// One that cannot be read back would take the others with it.
	if _, err := grant.Parse(g.String()); err != nil {
		return err
	}
	return s.updateTrust(func(t *trust) {
		if !slices.ContainsFunc(t.Grants, means(g)) {
			t.Grants = append(t.Grants, g.String())
		}
	})
}

// RemoveGrant takes a grant back. One that was not given is no error.
func (s Settings) RemoveGrant(g grant.Grant) error {
	return s.updateTrust(func(t *trust) { t.Grants = slices.DeleteFunc(t.Grants, means(g)) })
}

// means matches a grant however the user has spelled it in the file.
func means(g grant.Grant) func(text string) bool {
	return func(text string) bool {
		written, err := grant.Parse(text)
		return text == g.String() || err == nil && written == g
	}
}
