package settings

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"teamtui/internal/keyring"
	"teamtui/internal/locale"
)

// keyringPatience lets a keyring start, but keeps a locked one from holding up a command. See KeyringError.Wait.
const keyringPatience = 2 * time.Second

// KeysFile lists the addresses that set-up has been given, and holds their keys where no keyring does.
func (d Dirs) KeysFile() string { return filepath.Join(d.Config, "keys.json") }

// storedKeys is the content of KeysFile, by base URL.
type storedKeys map[string]storedKey

// A storedKey has one of Key, Item and InEnvironment, or none if its server takes no key.
type storedKey struct {
	Key string `json:"key,omitempty"`
	// Item is the key's name in the system keyring.
	Item string `json:"keyring_item,omitempty"`
	// InEnvironment says that the key is in the variable that leads to this address.
	InEnvironment bool `json:"in_environment,omitempty"`
	// Preset keeps a provider's habits at an address that does not show whose it is.
	Preset string `json:"preset,omitempty"`
}

func readKeys(dirs Dirs) (storedKeys, error) {
	var keys storedKeys
	err := readOwn(dirs.KeysFile(), &keys)
	if keys == nil {
		keys = storedKeys{}
	}
	return keys, err
}

// complete adds what is stored for a pair's address. A key that the pair has stays.
func (keys storedKeys) complete(p pair) pair {
	if p.address == "" {
		return p
	}
	address := p.baseURL()
	entry, found := keys[address]
	if preset, known := presetNamed(entry.Preset); known {
		p.family = preset
	}
	if !found || p.key != "" {
		return p
	}
	p.stored, p.inEnvironment, p.key, p.keyName = true, entry.InEnvironment, entry.Key, setupSource
	if entry.Item != "" {
		ctx, cancel := context.WithTimeout(context.Background(), keyringPatience)
		defer cancel()
		var err error
		if p.key, err = keyring.Get(ctx, entry.Item); err != nil {
			p.unread = &KeyringError{address: address, item: entry.Item, cause: err}
		}
	}
	return p
}

// setupSource is the KeySource of an address that set-up has saved.
const setupSource = "`teamtui setup`"

// put stores a key in the keyring or, if that fails or ctx ends first, in the entry.
func (keys storedKeys) put(ctx context.Context, e Endpoint, dirs Dirs) storedKey {
	entry := storedKey{Key: e.Key, Preset: e.Preset.ID}
	// The folder is in the name, so that each TEAMTUI_HOME has its own item.
	if item := e.BaseURL + " for " + dirs.Config; e.Key != "" && keyring.Set(ctx, item, e.Key) == nil {
		entry.Key, entry.Item = "", item
	}
	keys[e.BaseURL] = entry
	return entry
}

// KeyringError means that a key is stored in the system keyring, which has not given it.
type KeyringError struct {
	address, item string
	cause         error
}

func (e *KeyringError) Error() string { return e.Unwrap().Error() }

// Unwrap gives the error's words, which locale.Explain can translate.
func (e *KeyringError) Unwrap() error {
	switch {
	case e.Pending():
		return locale.Errorf("the system keyring, which holds the key for %s, does not answer: unlock it, or set both the address and the key in the environment", e.address)
	case errors.Is(e.cause, keyring.ErrNotFound):
		return locale.Errorf("the key for %s is gone from the system keyring: run `teamtui setup` to enter it again", e.address)
	}
	return locale.Errorf("the system keyring, which holds the key for %s, cannot be opened (%s): "+
		"unlock it, or run `teamtui setup` to enter the key again", e.address, e.cause.Error())
}

// Pending reports that the keyring may yet answer, as it does once the user unlocks it.
func (e *KeyringError) Pending() bool { return errors.Is(e.cause, context.DeadlineExceeded) }

// Wait waits for a pending answer. If it returns nil, load the settings again.
func (e *KeyringError) Wait(ctx context.Context) error {
	if _, err := keyring.Get(ctx, e.item); err != nil {
		return &KeyringError{address: e.address, item: e.item, cause: err}
	}
	return nil
}

// FilesWithKeys lists those of teamtui's own files that hold a key.
func (s Settings) FilesWithKeys() (paths []string) {
	if s.config.APIKey != "" || s.config.SearchKey != "" {
		paths = append(paths, s.Dirs.ConfigFile())
	}
	stored, _ := readKeys(s.Dirs) // Load has reported a damaged file.
	for _, entry := range stored {
		if entry.Key != "" {
			return append(paths, s.Dirs.KeysFile())
		}
	}
	return paths
}
