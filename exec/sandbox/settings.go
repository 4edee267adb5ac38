package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

var (
	urlLogin = lazy.Regexp(`://[^/\s]*@`)

	credentialWords    = []string{"token", "password", "secret", "auth", "key", "credential", "username"}
	certificateOptions = []string{"cert", "cafile", "cainfo"}
	// placeOptions send a tool's output where a command cannot write.
	placeOptions = []string{"prefix", "cache", "cache-dir", "store-dir", "target-dir", "user", "gobin"}
)

func withoutLogin(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return urlLogin().ReplaceAllString(text, "://")
}

func namesCredential(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(credentialWords, func(word string) bool { return strings.Contains(name, word) })
}

// holdsSecret looks for a short secret only as the whole text: a local server's
// stand-in key, such as "x", is also part of PATH.
func holdsSecret(text string, secrets []string) bool {
	return slices.ContainsFunc(secrets, func(secret string) bool {
		return secret != "" && text == secret || len(secret) >= 8 && strings.Contains(text, secret)
	})
}

// copySettings gives the command the user's mirror and proxy settings, without
// their credentials. It returns the certificates that they name.
func copySettings(p plan, secrets []string) (certificates []string, err error) {
	home := homeFolder()
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	cargo := cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo"))
	const macConfig = "Library/Application Support"
	for _, file := range []struct{ from, folder, to string }{
		{filepath.Join(home, ".pip/pip.conf"), p.home(), ".pip/pip.conf"},
		{cmp.Or(os.Getenv("PIP_CONFIG_FILE"), filepath.Join(config, "pip/pip.conf")), p.home(), ".config/pip/pip.conf"},
		{filepath.Join(home, macConfig, "pip/pip.conf"), p.home(), macConfig + "/pip/pip.conf"},
		{cmp.Or(os.Getenv("UV_CONFIG_FILE"), filepath.Join(config, "uv/uv.toml")), p.home(), ".config/uv/uv.toml"},
		{cmp.Or(os.Getenv("NPM_CONFIG_USERCONFIG"), filepath.Join(home, ".npmrc")), p.home(), ".npmrc"},
		{cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go/env")), p.home(), ".config/go/env"},
		{filepath.Join(home, macConfig, "go/env"), p.home(), macConfig + "/go/env"},
		{filepath.Join(cargo, "config"), p.tools(), "cargo/config"},
		{filepath.Join(cargo, "config.toml"), p.tools(), "cargo/config.toml"},
	} {
		content, err := os.ReadFile(file.from)
		if err != nil {
			continue // most people have few of them
		}
		text, named := publicSettings(string(content), secrets)
		certificates = append(certificates, named...)
		if err := replaceFile(file.folder, file.to, text, filepath.Base(p.Temp)); err != nil {
			return nil, err
		}
	}
	return certificates, nil
}

// publicSettings filters a file of "name = value" lines.
func publicSettings(content string, secrets []string) (text string, certificates []string) {
	var kept strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		name, value, _ := strings.Cut(line, "=")
		name, value = strings.ToLower(strings.TrimSpace(name)), strings.Trim(value, " \t\r\n\"'")
		isComment := strings.HasPrefix(name, "#") || strings.HasPrefix(name, ";")
		isInlineLogin := strings.HasPrefix(value, "{") && namesCredential(value)
		if isComment || isInlineLogin || value != "" && namesCredential(name) || holdsSecret(line, secrets) || slices.Contains(placeOptions, name) {
			continue
		}
		if slices.Contains(certificateOptions, name) && filepath.IsAbs(value) {
			certificates = append(certificates, filepath.Clean(value))
		}
		kept.WriteString(withoutLogin(line))
	}
	return kept.String(), certificates
}

// replaceFile writes a file whole, and follows no link that a command left out of folder.
func replaceFile(folder, name, text, unique string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if err := root.WriteFile(name+unique, []byte(text), 0o600); err != nil {
		return err
	}
	return root.Rename(name+unique, name)
}
