package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/internal/atomicfile"
	"teamtui/internal/lazy"
	"teamtui/internal/typed"
)

const maxSettings = 1 << 20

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

// readSettings returns "" for a missing file, since most people have few of them.
func readSettings(path string) string {
	text, _ := typed.ReadFile(path, maxSettings)
	return text
}

// copy gives the command the user's mirror and proxy settings, without
// their credentials. It returns the certificates that they name.
func (s setting) copy(p plan, secrets []string) (certificates []string, err error) {
	content := readSettings(s.from)
	if s.keep != nil {
		content = s.keep(content)
	}
	text, certificates := publicSettings(content, secrets)
	if text != "" && s.own != "" {
		text += "\n"
	}
	if text += s.own; text == "" || text == readSettings(s.to) {
		return certificates, nil
	}
	folder, name := p.placeOf(s.to)
	return certificates, replaceFile(folder, name, text)
}

// lendIfPublic lends the files that hold no credential.
func lendIfPublic(secrets []string, files ...string) []string {
	return slices.DeleteFunc(files, func(file string) bool {
		content := readSettings(file)
		return content == "" || namesCredential(content) || withoutLogin(content) != content || holdsSecret(content, secrets)
	})
}

// keepLines is for files with one option on each line.
func keepLines(public lazy.Pattern) func(string) string {
	return func(content string) string {
		lines := slices.Collect(strings.Lines(content))
		return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return !public().MatchString(line) }), "")
	}
}

func splitOption(line string) (name, value string) {
	name, value, _ = strings.Cut(line, "=")
	return strings.ToLower(strings.TrimSpace(name)), strings.Trim(value, " \t\r\n\"'")
}

// option returns the first value of that name in a file of "name = value" lines.
func option(content, wanted string) string {
	for line := range strings.Lines(content) {
		if name, value := splitOption(line); name == wanted {
			return value
		}
	}
	return ""
}

// publicSettings filters a file of "name = value" lines.
func publicSettings(content string, secrets []string) (text string, certificates []string) {
	var kept strings.Builder
	for line := range strings.Lines(content) {
		name, value := splitOption(line)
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
func replaceFile(folder, name, text string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return atomicfile.WriteIn(root, name, []byte(text), atomicfile.Options{})
}
