// Package export writes a session to a file that the human names. It never replaces a file, and masks every secret.
package export

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"teamtui/agents/engine"
	"teamtui/exec/secret"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/typed"
	"teamtui/ui/headless"
)

// ToFile writes a session to a new private file, and returns its path. A relative path starts at
// the workspace; the default lies outside it, where it makes no evidence stale.
func ToFile(s settings.Settings, id string, state *engine.State, secrets *secret.Vault, path string) (string, error) {
	path = cmp.Or(strings.Trim(path, ` "`), filepath.Join(s.Dirs.Data, "exports", id+time.Now().Format("-0102-150405.md")))
	path, err := typed.PathFrom(s.Workspace, path)
	if err != nil {
		return "", err
	}
	write := headless.ExportMarkdown
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		write = headless.ExportJSON
	case ".html":
		write = headless.ExportHTML
	case ".md":
	default:
		return "", locale.Errorf("name a file that ends in .md, .html or .json")
	}
	var text bytes.Buffer
	if err := write(&text, id, state, secrets); err != nil {
		return "", err
	}
	return path, writeNew(path, text.Bytes())
}

func writeNew(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return locale.Errorf("%s exists; name another file", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
