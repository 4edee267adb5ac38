package doctor

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"teamtui/agents/model"
	"teamtui/agents/model/client"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/settings"
)

// callPatience lets a local server load its model.
const callPatience = time.Minute

func (x *examination) examineModel(ctx context.Context) {
	const name = "call"
	s := x.settings
	if x.broken != nil {
		x.add(finding{Name: name, Status: skipped, Detail: locale.T("no server is contacted while the settings are broken")})
		return
	}
	switch lack := s.Ready(); {
	case errors.Is(lack, settings.ErrNoKey):
		x.fail(name, lack, locale.T("Run `teamtui setup`."))
	case lack != nil:
		x.fail(name, lack, "")
	default:
		x.add(x.call(ctx, s.Endpoint))
		// Another provider's server is not contacted.
		for _, role := range slices.Sorted(maps.Keys(s.RoleModels)) {
			_, err := s.Resolve(s.RoleModels[role])
			x.fail("roles."+role, err, "")
		}
	}
}

func (x *examination) call(ctx context.Context, e settings.Endpoint) finding {
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	var reply model.Reply
	var err error
	started := time.Now()
	x.await(locale.F("Calling %s", e.Host()), func() { reply, err = client.TestCall(ctx, e) })
	f := finding{Name: "call", Status: problem}
	switch failed, is := errors.AsType[*client.CallError](err); {
	case err == nil:
		f.Status, f.Detail = good, locale.F("%s answered in %.1f s.", reply.Message.Model+" ("+e.Host()+")", time.Since(started).Seconds())
	case ctx.Err() != nil:
		f.Detail = locale.F("%s had not answered after %.0f s", e.BaseURL, time.Since(started).Seconds())
		f.Remedy = locale.T("Try again when the server has loaded its model, or look at its log or status page.")
	case is:
		f.Detail, f.Remedy = locale.Stored(failed.What), locale.Stored(failed.Advice)
		if failed.Cause == client.BadModel {
			f.Detail += offered(ctx, e)
		}
	default:
		f.Detail, f.Remedy = locale.Explain(err), locale.T("Run `teamtui setup`.")
	}
	return f
}

// offered names the models that a server does have, if it lists them.
func offered(ctx context.Context, e settings.Endpoint) string {
	names, err := client.List(ctx, e)
	if err != nil || len(names) == 0 {
		return ""
	}
	return "\n" + locale.F("It has %s", phrase.Clip(strings.Join(names, ", "), 300))
}
