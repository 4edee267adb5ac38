package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
)

// The ways to reach an MCP server.
const (
	MCPStdio = "stdio"
	MCPHTTP  = "http"
	MCPSSE   = "sse"
)

// MCPDefinition is a server as it is written, with no variable filled in. Type is MCPStdio, MCPHTTP or MCPSSE.
type MCPDefinition struct {
	Type, Command, Cwd, URL string
	Args                    []scalar
	Env, Headers            map[string]scalar
	Roles                   []string
	Timeout                 scalar
	Disabled                bool
}

// scalar is text that people also write without quotes, such as a port.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if strings.ContainsRune(`"n[{`, rune(data[0])) {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func (d *MCPDefinition) decode(data []byte) error {
	if err := json.Unmarshal(data, d); err != nil {
		field := "the entry"
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			field = cmp.Or(strings.ToLower(mismatch.Field), field)
		}
		return locale.Errorf("%s has the wrong form; args and roles are lists, env and headers map names to text, "+
			"disabled is true or false, and the rest is text", field)
	}
	if (d.Command == "") == (d.URL == "") {
		return locale.Errorf("give it either a command or a url")
	}
	switch kind := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(d.Type)); {
	case d.Command != "" && (kind == "" || kind == MCPStdio):
		d.Type = MCPStdio
	case d.URL != "" && (kind == MCPSSE || kind == "" && strings.HasSuffix(d.URL, "/sse")):
		d.Type = MCPSSE
	case d.URL != "" && (kind == "" || kind == MCPHTTP || kind == "streamablehttp"):
		d.Type = MCPHTTP
	default:
		return locale.Errorf("its type is %q; write stdio with a command, or http or sse with a url", d.Type)
	}
	_, err := d.timeout()
	return err
}

func (d MCPDefinition) timeout() (time.Duration, error) {
	text := cmp.Or(string(d.Timeout), "60s")
	// Some clients count in seconds, up to an hour, and others in milliseconds.
	if number, err := strconv.Atoi(text); err == nil && number > 3600 {
		text += "ms"
	}
	return ParseTimeout("timeout", text)
}

// MCPLaunch is how to reach a server, with its variables filled in.
type MCPLaunch struct {
	// Command is the program and its arguments; Env holds NAME=VALUE entries to add.
	Command, Env []string
	Dir          string
	URL          *url.URL
	Headers      map[string]string
	Timeout      time.Duration
	// Mask puts ${NAME} back in place of a variable's value, which may be a key.
	Mask *strings.Replacer
}

// Launch fills in a server's variables from the environment. It refuses a server that is not approved or is disabled.
func (s Settings) Launch(server MCPServer) (MCPLaunch, error) {
	if !server.Approved || server.Disabled || server.Broken != nil {
		return MCPLaunch{}, locale.Errorf("it is disabled, broken or not approved; see `teamtui mcp`")
	}
	fill := filler{workspace: s.Workspace}
	launch := MCPLaunch{Command: []string{fill.in(server.Command)}, Dir: fill.in(server.Cwd), Headers: map[string]string{}}
	for _, arg := range server.Args {
		launch.Command = append(launch.Command, fill.in(string(arg)))
	}
	for _, name := range slices.Sorted(maps.Keys(server.Env)) {
		launch.Env = append(launch.Env, name+"="+fill.in(string(server.Env[name])))
	}
	for name, value := range server.Headers {
		launch.Headers[name] = fill.in(string(value))
	}
	address, err := url.Parse(fill.in(server.URL))
	if fill.missing != "" {
		return launch, locale.Errorf("it needs the variable %s; set it and start teamtui again", fill.missing)
	}
	if server.URL != "" && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https") {
		return launch, locale.Errorf("its url is no web address; write one that starts with https:// or http://")
	}
	launch.URL, launch.Mask = address, strings.NewReplacer(fill.masks...)
	if launch.Timeout, err = server.timeout(); err != nil {
		return launch, err
	}
	switch {
	case launch.Dir == "" && !server.FromWorkspace:
		// npx and `python -m` prefer code in their folder, and sandboxed commands can write to the workspace.
		launch.Dir = filepath.Join(s.Dirs.Data, "mcp")
		err = os.MkdirAll(launch.Dir, 0o700)
	case !filepath.IsAbs(launch.Dir):
		launch.Dir = filepath.Join(s.Workspace, launch.Dir)
	}
	return launch, err
}

// filler replaces ${NAME} and ${NAME:-default}, and notes what it found and missed.
type filler struct {
	workspace, missing string
	masks              []string
}

var reference = lazy.Regexp(`\$\{(?:env:)?(\w+)(:-[^}]*)?\}`)

func (f *filler) in(text string) string {
	return reference().ReplaceAllStringFunc(text, func(written string) string {
		parts := reference().FindStringSubmatch(written)
		name, fallback := parts[1], parts[2]
		value, set := os.LookupEnv(name)
		switch {
		case name == "workspaceFolder":
			return f.workspace
		case value == "" && fallback != "":
			return strings.TrimPrefix(fallback, ":-")
		case !set:
			f.missing = name
		case len(value) >= 8: // A shorter value is no key, and would match ordinary words.
			f.masks = append(f.masks, value, "${"+name+"}")
		}
		return value
	})
}
