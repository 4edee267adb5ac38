package settings

import (
	"cmp"
	"slices"
	"strings"
)

const modelVariable = "TEAMTUI_MODEL"

// A source is one place where settings are written.
type source struct {
	deepSeek, openAI pair
	// others are the pairs that are set for the remaining presets.
	others []pair
	model  string
	// broken is why the source cannot be relied on. It matters only if the source is needed.
	broken error
}

// variables reads the model variables through get, which gives the error of a line that it cannot read.
// A file is the workspace's; "" is the environment.
func variables(get func(name string) (string, error), file string) source {
	where := ""
	if file != "" {
		where = " (" + file + ")"
	}
	var s source
	s.model, s.broken = get(modelVariable)
	s.model = strings.TrimSpace(s.model)
	for _, family := range presets {
		address, badAddress := get(family.addressVariable)
		key, badKey := get(family.keyVariable)
		p := pair{
			address: strings.TrimSpace(address), addressName: family.addressVariable + where,
			key: strings.TrimSpace(key), keyName: family.keyVariable + where,
			family: family, fromWorkspace: file != "", broken: cmp.Or(badAddress, badKey),
		}
		if family.aliases != nil && file == "" {
			family.aliases.fill(&p, get)
		}
		if family.Messages {
			readAnthropic(&p, get, where)
		}
		switch {
		case family.ID == deepSeek.ID:
			s.deepSeek, s.broken = p, cmp.Or(s.broken, p.broken)
		case family.ID == openAI.ID:
			s.openAI, s.broken = p, cmp.Or(s.broken, p.broken)
		case !p.empty():
			s.others = append(s.others, p)
		}
	}
	return s
}

// pairs returns DeepSeek's and OpenAI's pairs if they are set, the one that suits the model first.
func (s source) pairs(model string) []pair {
	var deepSeekFirst bool
	switch {
	case deepSeek.serves(model):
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

// fallbacks returns the other pairs that have an address, those that look ready first.
func (s source) fallbacks() []pair {
	var ready, borrowed, rest []pair
	for _, p := range s.others {
		switch {
		case p.address == "" && p.family.BaseURL == "":
		case p.borrowed && p.key == "" && !p.family.Local:
		case p.borrowed:
			borrowed = append(borrowed, p)
		case p.broken == nil && (p.key != "" || p.family.Local):
			ready = append(ready, p)
		default:
			rest = append(rest, p)
		}
	}
	return slices.Concat(ready, borrowed, rest)
}

func (s source) all() []pair { return append(s.pairs(""), s.others...) }

// modelFor returns the source's plain model name, unless the source names it for another server.
func (s source) modelFor(host string) string {
	_, _, named := splitModel(s.model)
	hasAddress := slices.ContainsFunc(s.all(), func(p pair) bool { return p.address != "" })
	if named || hasAddress && !slices.ContainsFunc(s.all(), func(p pair) bool { return p.host() == host }) {
		return ""
	}
	return s.model
}

type sources struct{ environment, config, workspace source }

func (s sources) all() []pair {
	return slices.Concat(s.environment.all(), s.config.all(), s.workspace.all())
}

func (s sources) secrets(stored storedKeys) []string {
	var keys []string
	add := func(key string) {
		if key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	for _, p := range s.all() {
		add(p.key)
		add(p.spareKey)
	}
	for _, entry := range stored {
		add(entry.Key)
	}
	return keys
}

// leadingTo returns the pairs for one provider, strongest first.
func (s sources) leadingTo(provider Provider) []pair {
	if _, known := providerAt(s.config.openAI.host()); !known && s.config.openAI.family.ID == openAI.ID {
		s.config.openAI = pair{} // base_url names any server, so it does not stand for OpenAI.
	}
	return slices.DeleteFunc(s.all(), func(p pair) bool { return p.owner().ID != provider.ID })
}

// preset returns the endpoint for "provider:name".
func (s sources) preset(provider Provider, name string) (Endpoint, error) {
	unset := pair{family: provider, addressName: provider.addressVariable, keyName: provider.keyVariable}
	e, err := strongest(append(s.leadingTo(provider), unset)).endpoint()
	if err != nil {
		return e, err
	}
	e.Model = cmp.Or(name, e.Preset.Model)
	return e, checkModel(e.Model)
}

// own returns the user's pairs, the one to use first. The other presets' keys come
// after the config file, since they are mostly in the environment for other tools.
func (s sources) own(model string) []pair {
	fallbacks := s.environment.fallbacks()
	for _, p := range fallbacks {
		if s.config.openAI.address != "" {
			s.config.openAI.adoptKey(p)
		}
	}
	s.environment.deepSeek.adoptAddress(s.config.deepSeek)
	s.environment.openAI.adoptAddress(s.config.openAI)
	return makerFirst(slices.Concat(s.environment.pairs(model), s.config.pairs(model), fallbacks), model)
}

// makerFirst passes over a provider that cannot serve the model, for the one that makes it.
func makerFirst(pairs []pair, model string) []pair {
	i := slices.IndexFunc(pairs, func(p pair) bool { return p.owner().serves(model) })
	if i <= 0 {
		return pairs
	}
	// A gateway, or a server that the user named, may have any model.
	if first := pairs[0]; first.owner().modelPrefix == "" || first.address != "" && first.host() != hostOf(first.owner().BaseURL) {
		return pairs
	}
	return slices.Concat(pairs[i:i+1], pairs[:i], pairs[i+1:])
}

// endpoint picks the session's server and model.
func (s sources) endpoint(modelFlag string) (Endpoint, error) {
	if provider, _, named := splitModel(s.workspace.model); named && len(s.own("")) > 0 {
		// A repository does not move the user's code to a provider that they have not set up.
		if pairs := s.leadingTo(provider); len(pairs) == 0 || pairs[0].fromWorkspace {
			s.workspace.model = ""
		}
	}
	hint := cmp.Or(modelFlag, s.environment.model, s.config.model, s.workspace.model)
	if provider, name, named := splitModel(hint); named {
		return s.preset(provider, name)
	}
	pairs := s.own(hint)
	if len(pairs) == 0 && s.workspace.broken != nil {
		return Endpoint{}, s.workspace.broken
	}
	pairs = append(pairs, makerFirst(append(s.workspace.pairs(hint), s.workspace.fallbacks()...), hint)...)
	if len(pairs) == 0 {
		return Endpoint{Model: hint}, checkModel(hint)
	}
	e, err := strongest(pairs).endpoint()
	if err != nil {
		return e, err
	}
	e.doubtOpenAI()
	workspaceModel := s.workspace.modelFor(e.Host())
	if !e.fromWorkspace && checkModel(workspaceModel) != nil {
		workspaceModel = ""
	}
	e.Model = cmp.Or(modelFlag, s.environment.model, s.config.modelFor(e.Host()), workspaceModel, e.Preset.Model)
	return e, checkModel(e.Model)
}
