package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A form is a word or a list of a profile.
type form struct {
	word  string
	items []form
}

var profileToken = regexp.MustCompile(`;.*|#?"[^"]*"|[()]|[^\s()]+`)

func parseProfile(t *testing.T, text string) []form {
	open := [][]form{nil}
	for _, token := range profileToken.FindAllString(text, -1) {
		switch last := len(open) - 1; token[0] {
		case ';':
		case '(':
			open = append(open, nil)
		case ')':
			open = append(open[:last-1], append(open[last-1], form{items: open[last]}))
		default:
			open[last] = append(open[last], form{word: strings.Trim(token, `#"`)})
		}
	}
	if len(open) != 1 {
		t.Fatalf("a list is not closed in:\n%s", text)
	}
	return open[0]
}

// profileModel decides as Seatbelt is reported to by those who tried it on a Mac: the rules that name
// an operation come first, then those with ever wider wildcards, and among equals the last that matches.
type profileModel struct {
	t          *testing.T
	rules      []form
	parameters map[string]string
	extension  string // that the file in question carries
}

func modelOf(t *testing.T, arguments []string) *profileModel {
	m := &profileModel{t: t, parameters: map[string]string{}}
	for option := range slices.Chunk(arguments, 2) {
		if option[0] == "-p" {
			m.rules = parseProfile(t, option[1])
		} else {
			name, value, _ := strings.Cut(option[1], "=")
			m.parameters[name] = value
		}
	}
	return m
}

func (m *profileModel) allows(operation, target string) bool {
	names := []string{operation}
	for name := operation; strings.Contains(name, "-"); {
		name = name[:strings.LastIndex(name, "-")]
		names = append(names, name+"*")
	}
	for _, name := range append(names, "default") {
		for _, rule := range slices.Backward(m.rules) {
			filters := slices.DeleteFunc(slices.Clone(rule.items), func(f form) bool { return f.items == nil })
			isNamed := slices.ContainsFunc(rule.items, func(f form) bool { return f.word == name })
			if isNamed && (len(filters) == 0 || slices.ContainsFunc(filters, func(f form) bool { return m.matches(f, target) })) {
				return rule.items[0].word == "allow"
			}
		}
	}
	m.t.Fatal("the profile has no default")
	return false
}

func (m *profileModel) matches(filter form, target string) bool {
	last := filter.items[len(filter.items)-1]
	value := last.word
	if len(last.items) == 2 && last.items[0].word == "param" {
		value = m.parameters[last.items[1].word]
	}
	switch kind := filter.items[0].word; kind {
	case "literal", "global-name", "sysctl-name":
		return target == value
	case "subpath":
		return target == value || strings.HasPrefix(target, value+"/")
	case "regex":
		return regexp.MustCompile(value).MatchString(target)
	case "extension":
		return m.extension == value
	case "local", "remote":
		isLoopback := target == "127.0.0.1" || target == "::1" // and not ::ffff:127.0.0.1
		return !filepath.IsAbs(target) && (value == "ip" || value == "localhost:*" && isLoopback)
	case "require-all":
		return !slices.ContainsFunc(filter.items[1:], func(f form) bool { return !m.matches(f, target) })
	default:
		m.t.Fatalf("the filter %q is unknown", kind)
		return false
	}
}

func (m *profileModel) want(allowed bool, operation string, targets ...string) {
	m.t.Helper()
	for _, target := range targets {
		if m.allows(operation, target) != allowed {
			m.t.Errorf("%s of %s: allowed is %v", operation, target, !allowed)
		}
	}
}

func TestModelOfSeatbeltPrefersANamedOperation(t *testing.T) {
	model := func(rules string) *profileModel { return modelOf(t, []string{"-p", "(deny default)" + rules}) }
	model(`(deny file-read-data (subpath "/a")) (allow file-read* (subpath "/a/b"))`).want(false, "file-read-data", "/a/b/c")
	model(`(allow file-read-data (subpath "/a")) (deny file-read* (subpath "/a/b"))`).want(true, "file-read-data", "/a/b/c")
	model(`(allow file-read-data (subpath "/a")) (deny file-read-data (subpath "/a/b"))`).want(false, "file-read-data", "/a/b/c")
}

func TestSeatbeltProfile(t *testing.T) {
	const userTemp = "/private/var/folders/ab/cdef/T"
	home := realPath(t.TempDir())
	original, cache, data := home+"/project", home+"/Library/Caches/teamtui/1", home+"/data"
	work := cache + "/copies/2"
	for path, content := range map[string]string{work + "/.env": "", work + "/api/.env": "A=1", data + "/.env": "", home + "/tools/go/bin": ""} {
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	link := filepath.Dir(home) + "/0" // which sorts before the home folder that it leads into
	if err := os.Symlink(home+"/tools/go", link); err != nil {
		t.Fatal(err)
	}
	p := plan{
		Workspace: work, Cache: cache, Temp: userTemp + "/teamtui-7",
		Read:   []string{"/usr", home + "/.pyenv", original + "/node_modules", link},
		Hidden: []string{home, cache, original}, Folders: []string{data}, Sockets: []string{home + "/db.sock"},
	}
	profile := func() *profileModel {
		return modelOf(t, seatbeltArguments(p, []string{work + "/tests/test_a.py"}, []string{work + "/.env", work + "/api/.env", data + "/.env"}))
	}
	m := profile()

	writable := []string{work + "/main.py", p.tools() + "/pip/a", p.home() + "/a", p.tmp() + "/a", p.Temp + "/xcrun_db"}
	lent := []string{"/usr/lib/a", home + "/.pyenv/a", original + "/node_modules/a", home + "/tools/go/bin", data + "/a.csv", work + "/tests/test_a.py", work + "/.env"}
	closed := []string{
		home + "/.ssh/id_rsa", original, original + "/main.py", cache + "/copies/3/main.py", work + "/api/.env", data + "/.env",
		userTemp + "/xcrun_db", userTemp + "/teamtui-78/a", "/dev/ttys004",
	}
	for _, operation := range []string{"file-read-data", "file-read-xattr"} {
		m.want(true, operation, slices.Concat(writable, lent)...)
		m.want(false, operation, closed...)
	}
	for _, operation := range []string{"file-write-data", "file-write-create", "file-write-unlink"} {
		m.want(true, operation, writable...)
		m.want(false, operation, slices.Concat(lent, closed)...)
	}
	m.want(false, "file-write-unlink", work+"/api", work+"/tests")
	m.want(true, "file-write-create", work+"/tests/test_b.py")
	m.want(true, "file-read-data", "/", filepath.Dir(home), home, filepath.Dir(work))
	m.want(true, "mach-lookup", "com.apple.bsd.dirhelper")
	m.want(true, "network-outbound", "127.0.0.1", "::1", home+"/db.sock", work+"/own.sock")
	m.want(false, "network-outbound", "192.0.2.1", home+"/.docker/run/docker.sock")

	m.extension = "com.apple.sandbox.pty"
	m.want(true, "file-read-data", "/dev/ptmx", "/dev/ttys004")
	m.want(true, "file-write-data", "/dev/ptmx", "/dev/ttys004")

	p.Network = true
	profile().want(true, "network-outbound", "192.0.2.1")
	profile().want(false, "network-outbound", home+"/.docker/run/docker.sock")
}
