package client

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"teamtui/agents/model/chat"
	"teamtui/agents/model/messages"
	"teamtui/agents/model/responses"
	"teamtui/agents/model/wire"
	"teamtui/internal/settings"
)

// protocols lists the APIs. A model gets the first one that it wants, and every model wants the last.
var protocols = []func(e settings.Endpoint, model string) wire.Protocol{
	messages.New,
	responses.New,
	chat.New,
}

// A dialect is the form of request that a server takes for one model. Copies share nothing that changes.
type dialect struct {
	// protocols are those that the server may have, and inUse is an index into them.
	protocols     []wire.Protocol
	inUse         int
	tools, images bool
	mostImages    int // in one request, or 0 for any number
	limit         outputLimit
	// noEfforts are those that the model does not take.
	noEfforts []string
}

// deepSeekModel finds DeepSeek's thinking models under the names that gateways give them.
const deepSeekModel = `(^|[/.])deepseek-(flash|pro|v[4-9])`

func newDialect(e settings.Endpoint, name string, l listing) dialect {
	if e.Messages && e.Preset.OutputLimit == 0 {
		e.Preset.OutputLimit = cmp.Or(l.Limit, usualLimit) // That API demands one.
	}
	e.Preset.PadReasoning = e.Preset.PadReasoning || wire.Matches(deepSeekModel, name) // Gateways pass DeepSeek's demand on.
	d := dialect{tools: true, images: l.Images, limit: newOutputLimit(e.Preset.OutputLimit, l)}
	for _, newProtocol := range protocols {
		d.protocols = append(d.protocols, newProtocol(e, name))
	}
	d.inUse = d.firstWanted("")
	return d
}

func (d *dialect) protocol() wire.Protocol { return d.protocols[d.inUse] }

func (d *dialect) firstWanted(refusal string) int {
	return slices.IndexFunc(d.protocols, func(p wire.Protocol) bool { return p.Wanted(refusal) })
}

const (
	aboutImages = `image|\bvision|multi-?modal`
	aboutEffort = `effort|not support thinking`
	// lacksModel is how the Messages API says so, with the status of a missing path.
	lacksModel = `^model: `
	// lacksTools says that the model or server has no tools at all, and not that one call or tool is wrong.
	lacksTools = `(not|n't|no endpoints found that) supports? (the )?\W?` + toolUse +
		`|` + toolUse + `\W? (param(eter)? )?((is|are) )?(currently )?(not (yet )?(supported|enabled|allowed|available)|unsupported|requires --)` +
		`|(unsupported|unknown|unrecognized)[a-z ]*\W+tools([^.[]|\.?$)|"tools"\].*not permitted|不支持\s*(工具|函数|tool|function)`
	toolUse = `(tools|tool[ _-]?(use|choice|call(ing|s)?)|function[ _-]?call(ing|s)?)`
)

// adapt changes the dialect if err refuses a part of the request that can be
// changed, and reports whether it did. No change is undone, so they come to an end.
func (d *dialect) adapt(err error, r wire.Request) bool {
	refusal, ok := errors.AsType[*wire.Refusal](err)
	if !ok {
		return false
	} else if d.sendsFewerImages(refusal, r) {
		return true
	}
	lower, canLower := d.limit.lowered(refusal, r)
	if !canLower && !aboutRequest(refusal) {
		return false
	}
	sentImages := d.images && slices.ContainsFunc(r.Messages, hasImages)
	wanted := d.firstWanted(refusal.Message)
	adapted, canAdapt := d.protocol().Adapt(refusal.Message, r)
	d.protocols = slices.Clone(d.protocols)
	switch {
	case sentImages && wire.Matches(aboutImages, refusal.Message):
		d.images = false
	case wanted < d.inUse:
		d.inUse = wanted
	case canAdapt:
		d.protocols[d.inUse] = adapted
	case canLower:
		d.limit = lower
	case r.Effort != "" && wire.Matches(aboutEffort, refusal.Message):
		d.noEfforts = append(slices.Clip(d.noEfforts), r.Effort)
	case lacksPath(refusal) && d.inUse < len(d.protocols)-1 && !wire.Matches(lacksModel, refusal.Message):
		d.protocols = slices.Delete(d.protocols, d.inUse, d.inUse+1)
		d.inUse = d.firstWanted("")
	case len(r.Offered()) > 0 && wire.Matches(lacksTools, refusal.Message):
		d.tools = false
	case sentImages && refusal.Status < http.StatusInternalServerError:
		d.images = false // A server that takes only text may just say that the content has the wrong type.
	default:
		return false
	}
	return true
}
