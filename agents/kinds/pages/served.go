package pages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"teamtui/agents/record"
	"teamtui/exec/sandbox"
	"teamtui/internal/lazy"
)

// A server's pages are found with plain requests, so that one which has none costs no browser.
const (
	askPatience = 30 * time.Second // a development server compiles at the first request
	maxAsked    = 40               // on each port
	maxPageSize = 2 << 20
)

func portsOf(forwards []sandbox.Forward) (ports []record.Port) {
	for _, forward := range forwards {
		ports = append(ports, record.Port{Inside: forward.Port, Host: forward.HostPort})
	}
	return ports
}

// onServer is an address as the browser reaches it.
func onServer(port record.Port, path string) *url.URL {
	return &url.URL{Scheme: "http", Host: fmt.Sprint("localhost:", port.Inside), Path: path}
}

// answer is a server's. It has the status 0 if none came.
type answer struct {
	status  int
	isHTML  bool
	isStuck bool // it hung, or redirected without end
	body    string
}

func (a answer) isPage() bool { return a.status == http.StatusOK && a.isHTML }

// isWorthOpening is for an address that a person would come to, where a failure counts too.
func (a answer) isWorthOpening() bool {
	return a.isPage() || a.isStuck || a.status >= http.StatusInternalServerError
}

var errCircles = errors.New("too many redirects")

func ask(ctx context.Context, port record.Port, path string) (a answer) {
	ctx, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	address := &url.URL{Scheme: "http", Host: fmt.Sprint("127.0.0.1:", port.Host), Path: path}
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		// This request is made on the host, so a server must not lead it anywhere else.
		if next.URL.Scheme != address.Scheme || next.URL.Host != address.Host {
			return http.ErrUseLastResponse
		} else if len(earlier) > 20 {
			return errCircles
		}
		return nil
	}}
	response, err := client.Do((&http.Request{Method: http.MethodGet, URL: address, Header: http.Header{"Accept": {"text/html"}}}).WithContext(ctx))
	if err != nil {
		return answer{isStuck: errors.Is(err, errCircles) || errors.Is(err, context.DeadlineExceeded)}
	}
	defer response.Body.Close()
	if a.status, a.isHTML = response.StatusCode, strings.Contains(response.Header.Get("Content-Type"), "html"); a.isHTML {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxPageSize)) // the browser reports one that breaks off
		a.body = string(body)
	}
	return a
}

// survey finds the pages of one port.
type survey struct {
	ctx     context.Context
	port    record.Port
	answers map[string]answer // by path
	found   []*url.URL
	bodies  []string
	isOver  bool // nothing more is asked
}

// try keeps a page once, though many paths may lead to it. It leaves alone one that looks like an action.
func (s *survey) try(path string, counts func(answer) bool) bool {
	a, wasAsked := s.answers[path]
	if !wasAsked && len(s.answers) < maxAsked && !s.isOver && !actsAtOnce().MatchString(path) {
		a = ask(s.ctx, s.port, path)
		s.answers[path], s.isOver = a, a.isStuck // the next request would wait as long
		if counts(a) && (!a.isPage() || !slices.Contains(s.bodies, a.body)) {
			s.found, s.bodies = append(s.found, onServer(s.port, path)), append(s.bodies, a.body)
		}
	}
	return counts(a)
}

// served finds a server's first page, those that the changed files seem to make, and those that the first links to.
// It asks only for the first where a request could change a real database. It also returns the files for which it found no page.
func (r run) served(ports []record.Port, files []string, reachesOutside bool) (pages []*url.URL, rest []string) {
	rest = slices.Clone(files)
	for _, port := range ports {
		s := &survey{ctx: r.ctx, port: port, answers: map[string]answer{}}
		s.try("/", answer.isWorthOpening)
		s.isOver = s.isOver || reachesOutside
		first := s.answers["/"]
		// A server that has no such path may answer with its first page.
		isOwnPage := func(path string) bool {
			return s.try(path, answer.isPage) && (path == "/" || s.answers[path].body != first.body)
		}
		rest = slices.DeleteFunc(rest, func(file string) bool { return slices.ContainsFunc(pathsOf(file), isOwnPage) })
		for _, path := range linksIn(first.body) {
			s.try(path, answer.isWorthOpening)
		}
		rest = slices.DeleteFunc(rest, func(file string) bool {
			content, _ := r.Read(file)
			mark := longestLiteral(content)
			return mark != "" && slices.ContainsFunc(s.bodies, func(body string) bool { return strings.Contains(body, mark) })
		})
		pages = append(pages, s.found...)
	}
	return pages, rest
}

// longestLiteral is a line of a template by which the page that it makes can be known, or "".
func longestLiteral(template string) (longest string) {
	const shortest = 20
	for line := range strings.Lines(template) {
		if line = strings.TrimSpace(line); len(line) > max(len(longest), shortest) && !strings.ContainsAny(line, "{%") {
			longest = line
		}
	}
	return longest
}

// pathsOf guesses where a file is served, the longest path first.
func pathsOf(file string) (paths []string) {
	for rest, isLeft := file, true; isLeft; _, rest, isLeft = strings.Cut(rest, "/") {
		bare := "/" + strings.TrimSuffix(rest, path.Ext(rest))
		if folder, name := path.Split(bare); name == "index" || name == "page" || name == "+page" {
			paths = append(paths, folder)
		} else if strings.HasPrefix(path.Ext(rest), ".htm") {
			paths = append(paths, "/"+rest, bare)
		} else {
			paths = append(paths, bare)
		}
	}
	return paths
}

var actsAtOnce = lazy.Regexp(`(?i)(?:^|[^a-z])(?:delete|remove|destroy|reset|clear|toggle|cancel|send|log[-_]?out|sign[-_]?out|shutdown)(?:$|[^a-z])`)

// linksIn lists the paths on the same server that a page links to.
func linksIn(page string) (paths []string) {
	document, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return nil
	}
	for node := range document.Descendants() {
		i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "href" })
		if node.Data != "a" || i < 0 {
			continue
		}
		link, err := url.Parse(node.Attr[i].Val)
		if err == nil && link.Scheme == "" && link.Host == "" && link.RawQuery == "" && link.Path != "" {
			paths = append(paths, (&url.URL{Path: "/"}).ResolveReference(link).Path)
		}
	}
	return paths
}
