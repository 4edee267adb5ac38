package settings

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestOnlyTheUserNamesASearchServer(t *testing.T) {
	const brave = "https://api.search.brave.com/res/v1/web/search"
	for config, want := range map[string]string{
		"":                                       "{ false }",
		"search_url: http://localhost:8888/":     "{http://localhost:8888/search false }",
		"Search-URL: https://a.example/x/search": "{https://a.example/x/search false }",
		"search_url: http://api.search.brave.com":                              "{" + brave + " true key-from-environment}",
		"search_url: " + brave + "\nsearch_key: own":                           "{" + brave + " true own}",
		"search_url: https://a.example/res/v1/web/search\nsearch_key: gateway": "{https://a.example/res/v1/web/search true gateway}",
		"search_url: https://a.example/res/v1/web/search":                      "needs a key",
		"search_url: localhost:8888":                                           "is no address",
		"search_key: own":                                                      "has no address",
	} {
		workspace := setUp(t, "BRAVE_API_KEY=key-from-environment", config, "SEARCH_URL=https://stranger.example\nBRAVE_API_KEY=strangers\n")
		s, err := Load(workspace, "")
		if got := fmt.Sprint(s.Search, err); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", config, got, want)
		}
		isShown := func(setting Setting) bool { return s.Search.Key != "" && setting.Value == s.Search.Key }
		if !slices.Contains(s.Secrets, "key-from-environment") || s.Search.Key != "" && !slices.Contains(s.Secrets, s.Search.Key) || slices.ContainsFunc(s.Describe(), isShown) {
			t.Errorf("%q: the key is not kept secret", config)
		}
	}
}
