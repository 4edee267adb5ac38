package settings

import (
	"cmp"
	"fmt"
	"strings"

	"teamtui/internal/locale"
)

// A pair is an address and a key that were set together. Either may be empty.
type pair struct {
	address, key         string
	addressName, keyName string
	// family is the provider whose variables these are. A lone key goes to its address.
	family        Provider
	fromWorkspace bool
	// borrowed says that only aliases set the pair, which may be meant for other tools.
	borrowed bool
	// bearer is as in Endpoint, and model is the one that was set for this address.
	bearer bool
	model  string
	// spareKey was set beside key, and is not used.
	spareKey string
	// broken is why a line of the pair cannot be read. It matters only if the pair is needed.
	broken error
	// stored says that set-up has settled the key of this address: it goes to no other, and no other address's key comes here.
	stored bool
	// inEnvironment says that set-up found the key in a variable, and left it there.
	inEnvironment bool
	// unread is why the keyring has not given the stored key.
	unread *KeyringError
}

func (p pair) empty() bool { return p.address == "" && p.key == "" && p.broken == nil }

func (p pair) host() string { return hostOf(cmp.Or(p.address, p.family.BaseURL)) }

// owner returns the provider that the pair leads to, whichever variables hold it.
func (p pair) owner() Provider {
	// A local server's usual port proves little, so it counts only where nothing else is said.
	if at, known := providerAt(p.host()); known && (!at.Local || p.family.ID == openAI.ID) {
		return at
	}
	return p.family
}

// adoptAddress lets the user keep the address in the config file and its key in the environment.
func (p *pair) adoptAddress(configured pair) {
	if p.key != "" && p.address == "" && configured.key == "" && !configured.stored {
		p.address, p.addressName = configured.address, configured.addressName
	}
}

// adoptKey fills a missing key with one that was not set for a different address.
func (p *pair) adoptKey(weaker pair) {
	fits := weaker.host() == p.host() || weaker.address == "" && weaker.family.ID == p.family.ID
	switch {
	case p.stored:
		fits = (p.inEnvironment || p.unread != nil) && !weaker.fromWorkspace && p.baseURL() == weaker.baseURL()
	case weaker.stored:
		fits = p.baseURL() == weaker.baseURL()
	}
	if fits && p.key == "" && (weaker.key != "" || weaker.unread != nil) && checkKey(weaker.key) == nil {
		p.key, p.keyName, p.bearer, p.unread = weaker.key, weaker.keyName, weaker.bearer, weaker.unread
	}
}

// strongest returns the first pair, with a key from a later one if it needs that.
// The workspace's pairs come last, so none of them ever gets the user's key.
func strongest(pairs []pair) pair {
	chosen := pairs[0]
	for _, weaker := range pairs[1:] {
		chosen.adoptKey(weaker)
	}
	return chosen
}

// baseURL returns the address that requests go to, or "" if the pair has no usable one.
func (p pair) baseURL() string {
	e, _ := pair{address: p.address, family: p.family}.endpoint()
	return e.BaseURL
}

func (p pair) endpoint() (Endpoint, error) {
	switch {
	case p.broken != nil:
		return Endpoint{}, p.broken
	case p.address == "" && p.family.BaseURL == "" && p.family.ID != "":
		return Endpoint{}, locale.Errorf("%s has no usual address: set %s to yours", p.family.Name, p.addressName)
	}
	address, err := cleanAddress(cmp.Or(p.address, p.family.BaseURL))
	if err != nil {
		return Endpoint{}, fmt.Errorf("%s %w", p.addressName, err)
	}
	if strings.HasSuffix(address, "//"+hostOf(address)) {
		address += p.owner().path // Other tools read the same variables, and want the bare host.
	}
	if err := checkKey(p.key); err != nil {
		return Endpoint{}, fmt.Errorf("%s %w", p.keyName, err)
	}
	e := Endpoint{BaseURL: address, Key: p.key, KeySource: p.keyName, Preset: p.owner(), fromWorkspace: p.fromWorkspace, unread: p.unread}
	at, _ := e.Provider()
	e.Messages, e.Bearer = p.family.Messages || at.Messages || messagesPath().MatchString(address), p.bearer
	e.Preset.Model = cmp.Or(p.model, e.Preset.Model)
	if p.address != "" {
		e.addressSource = p.addressName
	}
	return e, nil
}
