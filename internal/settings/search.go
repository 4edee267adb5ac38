package settings

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"teamtui/internal/locale"
)

const (
	braveHost        = "api.search.brave.com"
	bravePath        = "/res/v1/web/search"
	braveKeyVariable = "BRAVE_API_KEY"
)

// Search is the user's search server. Only config.yaml can name one, so a workspace cannot draw queries or the key to itself.
type Search struct {
	Address string // whole, up to the query; "" if none is set
	IsBrave bool   // or else it is SearXNG
	Key     string
}

func (c config) search(path string) (Search, error) {
	written, key := strings.TrimSpace(c.SearchURL), strings.TrimSpace(c.SearchKey)
	if written == "" && key != "" {
		return Search{}, locale.Errorf("search_key in %s has no address: add search_url: https://%s", path, braveHost)
	} else if written == "" {
		return Search{}, nil
	}
	address, err := url.Parse(written)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return Search{}, locale.Errorf("search_url in %s is no address: write that of your SearXNG, such as http://localhost:8888, or https://%s", path, braveHost)
	}
	address.Path = strings.TrimRight(address.Path, "/")
	if strings.EqualFold(address.Hostname(), braveHost) {
		address.Scheme, address.Path = "https", bravePath
		key = cmp.Or(key, strings.TrimSpace(os.Getenv(braveKeyVariable)))
	}
	switch isBrave := strings.HasSuffix(address.Path, bravePath); {
	case isBrave && key == "":
		return Search{}, locale.Errorf("Brave's search needs a key: add search_key to %s, or set %s", path, braveKeyVariable)
	case isBrave:
		return Search{Address: address.String(), IsBrave: true, Key: key}, nil
	}
	address.Path = strings.TrimSuffix(address.Path, "/search") + "/search"
	return Search{Address: address.String()}, nil
}

// searchSecrets lists the keys, in use or not, and the password in the address.
func (c config) searchSecrets() (secrets []string) {
	var password string
	if address, err := url.Parse(strings.TrimSpace(c.SearchURL)); err == nil {
		password, _ = address.User.Password()
	}
	for _, secret := range []string{c.SearchKey, os.Getenv(braveKeyVariable), password} {
		if secret = strings.TrimSpace(secret); secret != "" {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}
