package client

import (
	"errors"
	"net/http"
	"slices"

	"teamtui/agents/model"
	"teamtui/agents/model/chat"
	"teamtui/agents/model/responses"
	"teamtui/agents/model/wire"
	"teamtui/internal/settings"
)

// protocols lists the APIs. A model gets the first one that it wants, and every model wants the last.
var protocols = []func(q settings.Quirks, model string) wire.Protocol{
	responses.New,
	chat.New,
}

// A dialect is the form of request that a server takes for one model. Copies share nothing that changes.
type dialect struct {
	// protocols are those that the server may have, and inUse is an index into them.
	protocols []wire.Protocol
	inUse     int
	images    bool
}

func newDialect(q settings.Quirks, name string, images bool) dialect {
	if _, deepSeek := ourListings()["deepseek"].Models[name]; deepSeek {
		q.PadReasoning = true // Gateways pass DeepSeek's demand on.
	}
	d := dialect{images: images}
	for _, newProtocol := range protocols {
		d.protocols = append(d.protocols, newProtocol(q, name))
	}
	d.inUse = d.firstWanted("")
	return d
}

func (d *dialect) protocol() wire.Protocol { return d.protocols[d.inUse] }

func (d *dialect) firstWanted(refusal string) int {
	return slices.IndexFunc(d.protocols, func(p wire.Protocol) bool { return p.Wanted(refusal) })
}

const aboutImages = `image|\bvision|multi-?modal`

// adapt changes the dialect if err refuses a part of the request that can be
// changed, and reports whether it did. Each change happens at most once.
func (d *dialect) adapt(err error, r wire.Request) bool {
	refusal, ok := errors.AsType[*wire.Refusal](err)
	if !ok || !aboutRequest(refusal) {
		return false
	}
	sentImages := d.images && slices.ContainsFunc(r.Messages, func(m model.Message) bool { return m.Role == model.User && len(m.Images) > 0 })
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
	case lacksPath(refusal) && d.inUse < len(d.protocols)-1:
		d.protocols = slices.Delete(d.protocols, d.inUse, d.inUse+1)
		d.inUse = d.firstWanted("")
	case sentImages && refusal.Status < http.StatusInternalServerError:
		d.images = false // A server that takes only text may just say that the content has the wrong type.
	default:
		return false
	}
	return true
}
