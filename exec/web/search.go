package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"teamtui/internal/phrase"
)

const maxResults = 10

// Searcher is the user's search server.
type Searcher struct {
	Address string // whole, up to the query
	IsBrave bool   // or else it is SearXNG
	Key     string // Brave's
}

// Result is one page that a search found.
type Result struct{ Title, Address, Excerpt string }

// Search gives the first few results.
func (s Searcher) Search(ctx context.Context, words string) ([]Result, error) {
	address, err := url.Parse(s.Address)
	if err != nil || address.Host == "" {
		return nil, errors.New("no search server is set; the developer can set search_url in config.yaml")
	}
	query, header := address.Query(), http.Header{"Accept": {"application/json"}}
	query.Set("q", words)
	if s.IsBrave {
		query.Set("count", strconv.Itoa(maxResults))
		query.Set("text_decorations", "false")
		header.Set("X-Subscription-Token", s.Key)
	} else {
		query.Set("format", "json")
	}
	address.RawQuery = query.Encode()
	a, err := get(ctx, address, header)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the search server %s: %w", address.Host, err)
	case a.status == http.StatusForbidden && !s.IsBrave:
		return nil, fmt.Errorf("the search server %s refuses JSON; the developer can add json to search.formats in its settings.yml", address.Host)
	case a.status == http.StatusTooManyRequests:
		return nil, fmt.Errorf("the search server %s has had too many requests; try again later", address.Host)
	case a.status != http.StatusOK:
		return nil, fmt.Errorf("the search server %s answers %d; the developer can check search_url and search_key in config.yaml", address.Host, a.status)
	}
	return resultsIn(a.body)
}

func resultsIn(body []byte) (results []Result, err error) {
	type found struct{ Title, URL, Content, Description string }
	var answer struct {
		Results []found                   // SearXNG's
		Web     struct{ Results []found } // Brave's
	}
	if json.Unmarshal(body, &answer) != nil {
		return nil, errors.New("the search server's answer is not that of SearXNG or Brave; the developer can check search_url in config.yaml")
	}
	plain := func(text string) string { return phrase.FirstLine(phrase.OneLine(html.UnescapeString(text)), 500) }
	for _, f := range append(answer.Results, answer.Web.Results...) {
		if len(results) < maxResults && strings.HasPrefix(f.URL, "http") {
			results = append(results, Result{plain(f.Title), phrase.OneLine(f.URL), plain(f.Content + f.Description)})
		}
	}
	return results, nil
}
