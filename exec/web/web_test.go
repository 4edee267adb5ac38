package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func serve(t *testing.T, handler http.HandlerFunc) *url.URL {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL + "/")
	return address
}

// untouched is a server that nothing may reach.
func untouched(t *testing.T) *url.URL {
	return serve(t, func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s reached a server that was not approved", r.URL)
	})
}

func TestAPageIsReadAsMarkdown(t *testing.T) {
	other := untouched(t)
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/":
			http.Redirect(w, r, "/docs/start", http.StatusFound)
		case "/docs/start":
			fmt.Fprint(w, `<header>Banner</header><main><nav>Menu</nav><h1>开始</h1><script>x()</script><img src="data:image/png;base64,AAAA">`+
				`<a href="next">Next</a><pre><code class="language-go">a &lt; b</code></pre><table><tr><th>K<th colspan=999999999>V<tr><td>1<td>2</table></main>`)
		case "/gbk":
			fmt.Fprint(w, "<meta charset=gb2312><p>\xc4\xe3\xba\xc3")
		case "/plain":
			w.Header().Set("Content-Type", "text/markdown")
			fmt.Fprint(w, "\ufeff# As <b>it</b> is")
		case "/away":
			http.Redirect(w, r, other.String()+"x", http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/endless":
			for _, err := io.WriteString(w, "a"); err == nil; _, err = io.WriteString(w, strings.Repeat("a", 1<<16)) {
				continue
			}
		case "/deep":
			fmt.Fprint(w, strings.Repeat("<blockquote>", 5000))
		case "/pdf":
			fmt.Fprint(w, "%PDF-1.7")
		default:
			http.NotFound(w, r)
		}
	})
	for path, want := range map[string]string{
		"":        "# 开始\n\n[Next](" + site.String() + "docs/next)\n\n```go\na < b\n```\n\n| K | V |\n|---|---|\n| 1 | 2 |",
		"gbk":     "你好",
		"plain":   "# As <b>it</b> is",
		"away":    "it leads on to " + other.String() + "x, which needs an approval of its own",
		"loop":    "it redirects without end",
		"endless": "it is larger than 5 MB",
		"deep":    "its HTML cannot be read: html: open stack of elements exceeds 512 nodes",
		"pdf":     "it is no text, but application/pdf",
		"none":    "its server answers 404 Not Found",
	} {
		got, err := Read(t.Context(), site.JoinPath(path))
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("/%s gave\n%s\nwant\n%s", path, got, want)
		}
	}
}

func FuzzMarkdownStaysInProportion(f *testing.F) {
	f.Add(strings.Repeat("<blockquote><ul><li>", 100) + strings.Repeat("a<br>", 200))
	f.Add("<table><tr><td colspan=20 rowspan=20>a<td rowspan=99999>b")
	f.Fuzz(func(t *testing.T, page string) {
		if text, _ := markdownOf(t.Context(), page, &url.URL{}); len(text) > 100*len(page) {
			t.Errorf("%d bytes became %d", len(page), len(text))
		}
	})
}

func TestARedirectMayOnlyStepUpToHTTPS(t *testing.T) {
	for pair, want := range map[string]bool{
		"http://a.example/x https://A.example/y": true, "https://a.example http://a.example": false, "https://a.example https://www.a.example": false,
		"https://a.example https://a.example:8443": false, "http://a.example:81 https://a.example": false,
	} {
		from, to, _ := strings.Cut(pair, " ")
		approved, _ := url.Parse(from)
		if next, _ := url.Parse(to); staysWithin(approved, next) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

func TestAnApprovedSiteReachesNoOtherPrivateAddress(t *testing.T) {
	var hits atomic.Int32
	approved, other := serve(t, func(http.ResponseWriter, *http.Request) { hits.Add(1) }), untouched(t)
	ask := func(method, address string, isPage bool) error {
		request, _ := http.NewRequestWithContext(t.Context(), method, address, nil)
		response, err := Site(approved)(request, isPage)
		if err == nil {
			response.Body.Close()
		}
		return err
	}
	if err := ask(http.MethodPost, approved.String()+"form", true); err != nil || hits.Load() != 1 {
		t.Errorf("the approved server was not reached: %v", err)
	}
	for _, address := range []string{other.String(), "http://localhost:" + other.Port()} {
		if err := ask(http.MethodGet, address, false); !errors.Is(err, errPrivate) {
			t.Errorf("%s: got %v", address, err)
		}
	}
	for method, isPage := range map[string]bool{http.MethodGet: true, http.MethodPost: false} {
		if _, isMoved := errors.AsType[*MovedError](ask(method, other.String(), isPage)); !isMoved {
			t.Errorf("a %s to another server needs no approval", method)
		}
	}
}

func TestAnApprovedNameCannotTurnPrivate(t *testing.T) {
	allows := sameKind()
	if !allows(netip.MustParseAddr("203.0.113.1")) || allows(netip.MustParseAddr("::ffff:127.0.0.1")) || !allows(netip.MustParseAddr("203.0.113.2")) {
		t.Error("after a public address, only public ones are the approved site")
	}
}

func TestSearchSpeaksToSearXNGAndBrave(t *testing.T) {
	other := untouched(t)
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch query := r.URL.Query(); {
		case query.Get("q") != "图表 & more":
			w.WriteHeader(http.StatusBadRequest)
		case r.URL.Path == "/search" && query.Get("format") == "json":
			fmt.Fprint(w, `{"query":"x","results":[{"url":"https://a.example/","title":"A","content":"It's\n here","engines":["b"]},{"url":"magnet:x"}]}`)
		case r.URL.Path == "/res/v1/web/search" && r.Header.Get("X-Subscription-Token") == "key":
			fmt.Fprint(w, `{"type":"search","query":{},"web":{"results":[{"title":"A","url":"https://a.example/","description":"It&#x27;s here"}]}}`)
		case r.URL.Path == "/moved":
			http.Redirect(w, r, other.String(), http.StatusFound)
		case r.URL.Path == "/page":
			fmt.Fprint(w, "<html>")
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}).String()
	for _, s := range []Searcher{{Address: server + "search"}, {Address: server + "res/v1/web/search", IsBrave: true, Key: "key"}} {
		if got, err := s.Search(t.Context(), "图表 & more"); err != nil || !slices.Equal(got, []Result{{"A", "https://a.example/", "It's here"}}) {
			t.Errorf("%s gave %v, %v", s.Address, got, err)
		}
	}
	for s, want := range map[Searcher]string{
		{}: "set search_url", {Address: server + "closed"}: "search.formats", {Address: server + "page"}: "not that of SearXNG or Brave",
		{Address: server + "res/v1/web/search", IsBrave: true, Key: "wrong"}: "search_key", {Address: server + "moved", IsBrave: true, Key: "key"}: "leads on to",
	} {
		if _, err := s.Search(t.Context(), "图表 & more"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", s.Address, err, want)
		}
	}
}
