package settings

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"teamtui/internal/atomicfile"
	"teamtui/internal/locale"
	"teamtui/internal/typed"
)

const maxFileSize = 1 << 20

// Dirs are teamtui's own folders. They may not exist yet.
type Dirs struct{ Config, Data, Cache string }

// Locate returns the folders under TEAMTUI_HOME, or else the XDG ones. It creates nothing.
func Locate() (Dirs, error) {
	if home := os.Getenv("TEAMTUI_HOME"); home != "" {
		home, err := filepath.Abs(home)
		if err != nil {
			return Dirs{}, locale.Errorf("find TEAMTUI_HOME: %w", err)
		}
		return dirsUnder(home), nil
	}
	var missing error
	xdg := func(variable, underHome string) string {
		// The XDG specification says to ignore a relative path.
		if dir := os.Getenv(variable); filepath.IsAbs(dir) {
			return filepath.Join(dir, "teamtui")
		}
		home, err := os.UserHomeDir()
		if err != nil {
			missing = locale.Errorf("%w: set HOME, or set TEAMTUI_HOME to a folder for settings and sessions", err)
		}
		return filepath.Join(home, underHome, "teamtui")
	}
	dirs := Dirs{
		Config: xdg("XDG_CONFIG_HOME", ".config"),
		Data:   xdg("XDG_DATA_HOME", ".local/share"),
		Cache:  xdg("XDG_CACHE_HOME", ".cache"),
	}
	return dirs, missing
}

func dirsUnder(home string) Dirs {
	return Dirs{Config: home, Data: filepath.Join(home, "data"), Cache: filepath.Join(home, "cache")}
}

// ConfigFile is the path of config.yaml.
func (d Dirs) ConfigFile() string { return filepath.Join(d.Config, "config.yaml") }

// setting names a setting of config.yaml in a message.
func (d Dirs) setting(name string) string { return name + " (" + d.ConfigFile() + ")" }

// readText returns a file's text with LF line ends. What is not a regular file reads
// as empty: .env is also a common name for a virtual environment, and a pipe would block.
func readText(path string) (string, error) {
	text, err := typed.ReadFile(path, maxFileSize)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, typed.ErrNotAFile):
		return "", nil
	case strings.Contains(text, "\x00"):
		return "", locale.Errorf("%s is not UTF-8 text: save it as UTF-8", path)
	}
	return text, err
}

// readOwn reads a JSON file that teamtui has written. One that is absent leaves value as it is.
func readOwn(path string, value any) error {
	text, err := readText(path)
	if err != nil || text == "" {
		return err
	}
	if err := json.Unmarshal([]byte(text), value); err != nil {
		return locale.Errorf("%s is damaged (%w): delete it, and teamtui asks again", path, err)
	}
	return nil
}

func writeOwn(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writePrivate(path, append(data, '\n'))
}

// writePrivate replaces a file in one step with one that only its owner can read.
func writePrivate(path string, data []byte) error {
	// A dotfile manager's link stays a link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return atomicfile.Write(path, data, atomicfile.Options{Sync: true})
}
