// Package grant names what the human can let a sandboxed command reach, and
// works out from a failed command's output which grant it lacked. It does no I/O
// beyond resolving a path.
package grant

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"teamtui/internal/locale"
	"teamtui/internal/typed"
)

// Kind is what a grant opens.
type Kind string

// The kinds of grant.
const (
	Network  Kind = "network"
	Port     Kind = "port"
	Socket   Kind = "socket"
	Folder   Kind = "folder"
	Variable Kind = "variable"
	// File lends commands a secret file, which copies otherwise hide.
	File Kind = "file"
)

func forms() error {
	return locale.Errorf(`write "network", "port 5432", "socket /run/x.sock", "folder ~/data", "folder ~/data write", "file .env" or "variable DATABASE_URL"`)
}

// Grant is one thing that a command may reach.
type Grant struct {
	Kind Kind `json:"kind"`
	// Value is a port's number, a variable's name, or a path: a file's is relative to the workspace, others are absolute.
	Value string `json:"value,omitempty"`
	// Write lets the command change a folder.
	Write bool `json:"write,omitempty"`
}

// Parse reads a grant as a human writes it. Equal grants come out equal.
func Parse(text string) (Grant, error) {
	kind, value, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(text, "\t", " ")), " ")
	g := Grant{Kind: Kind(strings.ToLower(kind)), Value: strings.TrimSpace(value)}
	if space := strings.LastIndex(g.Value, " "); g.Kind == Folder && strings.EqualFold(g.Value[max(space, 0):], " write") {
		g.Value, g.Write = strings.TrimSpace(g.Value[:space]), true
	}
	var err error
	switch {
	case g.Kind == Network && g.Value == "":
	case g.Kind == Port:
		g.Value, err = parsePort(g.Value)
	case g.Kind == Socket, g.Kind == Folder:
		g.Value, err = parsePath(g.Value)
	case g.Kind == File:
		g.Value, err = parseFile(g.Value)
	case g.Kind == Variable && isName(g.Value):
	default:
		return Grant{}, locale.Errorf("%q is not a grant; %w", text, forms())
	}
	if err != nil {
		return Grant{}, locale.Errorf("%q is not a grant, because %w; %w", text, err, forms())
	}
	return g, nil
}

// String returns what Parse takes.
func (g Grant) String() string {
	text := strings.TrimSpace(string(g.Kind) + " " + g.Value)
	switch {
	case g.Write:
		return text + " write"
	case g.Kind == Folder && strings.HasSuffix(strings.ToLower(g.Value), " write"):
		return text + "/" // the word is part of the folder's name
	}
	return text
}

func parsePort(text string) (string, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return "", locale.Errorf("a port is a number from 1 to 65535")
	}
	return strconv.FormatUint(port, 10), nil
}

func unquoted(path string) (string, error) {
	if strings.ContainsFunc(path, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return "", locale.Errorf("the path holds control characters")
	}
	return strings.Trim(path, `"'`), nil
}

func parseFile(path string) (string, error) {
	path, err := unquoted(path)
	if err != nil {
		return "", err
	}
	if path = filepath.Clean(path); path == "." || !filepath.IsLocal(path) || strings.HasPrefix(path, "~/") {
		return "", locale.Errorf("a file is named by its path inside the workspace")
	}
	for name := range strings.SplitSeq(path, "/") {
		if IsReadOnlyName(name) {
			return "", locale.Errorf("%s is protected from the team", name)
		}
	}
	return path, nil
}

func parsePath(path string) (string, error) {
	path, err := unquoted(path)
	if err != nil {
		return "", err
	}
	if path, err = typed.AtHome(path); err != nil {
		return "", err
	} else if !filepath.IsAbs(path) {
		return "", locale.Errorf("a path starts with / or ~/")
	}
	path = filepath.Clean(path)
	return path, CheckPath(path)
}

// CheckPath says why no grant may open a clean, absolute path. It follows no link.
func CheckPath(path string) error {
	if home, _ := os.UserHomeDir(); path == "/" || strings.HasPrefix(filepath.Clean(home)+"/", path+"/") {
		return locale.Errorf("%s would open your whole home folder", path)
	}
	parts := strings.Split(path, "/")
	if slices.Contains([]string{"proc", "sys", "dev"}, parts[1]) {
		return locale.Errorf("/%s belongs to the system", parts[1])
	}
	for _, name := range parts {
		if IsReadOnlyName(name) || IsEnvName(name) {
			return locale.Errorf("%s is protected from the team", name)
		}
	}
	return nil
}

// IsReadOnlyName reports a file or folder that the team never changes. It ignores
// case, as the file systems of macOS and WSL do.
func IsReadOnlyName(name string) bool {
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, ".teamtui")
}

// IsEnvName reports a .env file, which the team never reads, but for the
// templates that are meant to be published.
func IsEnvName(name string) bool {
	name = strings.ToLower(name)
	isTemplate := slices.Contains([]string{".example", ".sample", ".template", ".dist"}, filepath.Ext(name))
	return name == ".env" || strings.HasPrefix(name, ".env.") && !isTemplate
}

func isName(name string) bool {
	return name != "" && !unicode.IsDigit(rune(name[0])) && !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// IsOutlet reports whether a command with this grant can change more than its copy.
func (g Grant) IsOutlet() bool {
	return g.Kind == Network || g.Kind == Port || g.Kind == Socket || g.Write
}
