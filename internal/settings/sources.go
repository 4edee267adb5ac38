package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A pair is an address and a key that were set together. Either may be empty.
type pair struct {
	address, key         string
	addressName, keyName string
	// family is the provider whose variables these are. A lone key goes to its address.
	family Provider
}

func (p pair) empty() bool { return p.address == "" && p.key == "" }

func (p pair) host() string { return hostOf(cmp.Or(p.address, p.family.BaseURL)) }

// A source is one place where settings are written.
type source struct {
	deepSeek, openAI pair
	model            string
	// broken is why the source cannot be relied on. It matters only if the source is needed.
	broken error
}

// variables reads the model variables. Messages put where after each name.
func variables(get func(name string) string, where string) source {
	read := func(prefix string, family Provider) pair {
		address, key := prefix+"_BASE_URL", prefix+"_API_KEY"
		return pair{strings.TrimSpace(get(address)), strings.TrimSpace(get(key)), address + where, key + where, family}
	}
	return source{
		deepSeek: read("DEEPSEEK", deepSeek),
		openAI:   read("OPENAI", openAI),
		model:    strings.TrimSpace(get("TEAMTUI_MODEL")),
	}
}

// pairs returns the pairs that are set, the one that suits the model first.
func (s source) pairs(model string) []pair {
	var deepSeekFirst bool
	switch {
	case isDeepSeek(model):
		deepSeekFirst = true
	case (s.deepSeek.address == "") != (s.openAI.address == ""):
		deepSeekFirst = s.deepSeek.address != ""
	default:
		deepSeekFirst = model == ""
	}
	pairs := []pair{s.openAI, s.deepSeek}
	if deepSeekFirst {
		slices.Reverse(pairs)
	}
	return slices.DeleteFunc(pairs, pair.empty)
}

// isDeepSeek leaves out names such as deepseek-r1:8b, which belong to other hosts.
func isDeepSeek(model string) bool {
	return strings.HasPrefix(strings.ToLower(model), "deepseek-") && !strings.ContainsAny(model, ":/")
}

// modelFor returns the source's model, unless the source names it for another server.
func (s source) modelFor(host string) string {
	if s.deepSeek.address+s.openAI.address == "" ||
		slices.ContainsFunc(s.pairs(""), func(p pair) bool { return p.host() == host }) {
		return s.model
	}
	return ""
}

type sources struct{ environment, config, workspace source }

func (s sources) secrets() []string {
	var keys []string
	for _, p := range slices.Concat(s.environment.pairs(""), s.config.pairs(""), s.workspace.pairs("")) {
		if p.key != "" && !slices.Contains(keys, p.key) {
			keys = append(keys, p.key)
		}
	}
	return keys
}

// endpoint picks the strongest pair. A key only ever moves to a stronger source's
// address, or between the user's own two sources, so .env never gets the user's.
func (s sources) endpoint(modelFlag string) (e Endpoint, fromWorkspace bool, err error) {
	s.environment.deepSeek.adoptAddress(s.config.deepSeek)
	s.environment.openAI.adoptAddress(s.config.openAI)
	hint := cmp.Or(modelFlag, s.environment.model, s.config.model, s.workspace.model)
	pairs := slices.Concat(s.environment.pairs(hint), s.config.pairs(hint))
	if len(pairs) > 1 && isDeepSeek(hint) && pairs[0].host() == hostOf(openAI.BaseURL) {
		pairs = pairs[1:] // OpenAI cannot serve the model, and its key is often set for other tools.
	}
	if fromWorkspace = len(pairs) == 0; fromWorkspace && s.workspace.broken != nil {
		return e, false, s.workspace.broken
	}
	if pairs = append(pairs, s.workspace.pairs(hint)...); len(pairs) == 0 {
		return Endpoint{Model: hint}, false, checkModel(hint)
	}
	chosen := pairs[0]
	for _, weaker := range pairs[1:] {
		chosen.adoptKey(weaker)
	}
	if e, err = chosen.endpoint(); err != nil {
		return e, false, err
	}
	provider, hosted := e.Provider()
	if !hosted && chosen.family == deepSeek {
		provider = deepSeek
	}
	workspaceModel := s.workspace.modelFor(e.Host())
	if !fromWorkspace && checkModel(workspaceModel) != nil {
		workspaceModel = ""
	}
	e.Model = cmp.Or(modelFlag, s.environment.model, s.config.modelFor(e.Host()), workspaceModel, provider.Model)
	return e, fromWorkspace, checkModel(e.Model)
}

// adoptAddress lets the user keep the address in the config file and its key in the environment.
func (p *pair) adoptAddress(configured pair) {
	if p.key != "" && p.address == "" && configured.key == "" {
		p.address, p.addressName = configured.address, configured.addressName
	}
}

// adoptKey fills a missing key with one that was not set for a different address.
func (p *pair) adoptKey(weaker pair) {
	fits := weaker.host() == p.host() || weaker.address == "" && weaker.family == p.family
	if fits && p.key == "" && weaker.key != "" && checkKey(weaker.key) == nil {
		p.key, p.keyName = weaker.key, weaker.keyName
	}
}

func (p pair) endpoint() (Endpoint, error) {
	address, err := cleanAddress(cmp.Or(p.address, p.family.BaseURL))
	if err != nil {
		return Endpoint{}, fmt.Errorf("%s %w", p.addressName, err)
	}
	if err := checkKey(p.key); err != nil {
		return Endpoint{}, fmt.Errorf("%s %w", p.keyName, err)
	}
	return Endpoint{BaseURL: address, Key: p.key, KeySource: p.keyName}, nil
}
