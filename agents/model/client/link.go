package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
	"teamtui/internal/settings"
)

// A link talks to one endpoint, and remembers what it learns of the models there.
type link struct {
	endpoint  settings.Endpoint
	overrides map[string]settings.ModelFacts
	// origin leaves out the port, which a local server may change between runs.
	origin string
	http   *http.Client
	limits limits
	shrunk sync.Map // large images as they are sent, by their IDs

	mu           sync.Mutex
	defaultModel string
	dialects     map[string]dialect    // by model
	windows      map[string]seenWindow // by model
}

// limits bounds how long a request can take.
type limits struct {
	// tries is the most that any failure gets.
	tries int
	// backoff is the first pause between tries; it doubles.
	backoff time.Duration
	// Silence is reported after notice, and ends the try after silence.
	notice, silence time.Duration
	// trailer is how long usage may take to follow the finish reason.
	trailer time.Duration
	// patience is how long a reply streams before it is examined for a loop.
	patience time.Duration
}

const (
	maxTries      = 6
	maxRetryAfter = 2 * time.Minute
	// busyBackoff stretches the pauses over the minute that rate limits are counted in.
	busyBackoff = 5
)

func newLink(e settings.Endpoint, overrides map[string]settings.ModelFacts, client *http.Client) *link {
	c := &link{
		endpoint: e, overrides: overrides, http: client,
		origin:   e.Hostname(),
		dialects: map[string]dialect{}, windows: map[string]seenWindow{},
		limits: limits{
			tries: maxTries, backoff: 400 * time.Millisecond, trailer: 2 * time.Second, patience: 30 * time.Second,
			// A local server on a CPU keeps a request queued, in silence, behind whole replies.
			notice: 20 * time.Second, silence: 30 * time.Minute,
		},
	}
	if _, hosted := e.Provider(); hosted {
		c.limits.silence = 11 * time.Minute // DeepSeek queues a request for up to ten.
	} else if e.Preset.ID != "" {
		c.origin = e.Preset.ID + "@" + c.origin // One host may stand for several providers.
	}
	return c
}

func (c *link) complete(ctx context.Context, r model.Request, progress func(model.Progress)) (model.Reply, error) {
	report := &reporter{progress: progress}
	var err error
	if r.Model == "" {
		if r.Model, err = c.findModel(ctx, report); err != nil {
			return model.Reply{}, err
		}
	}
	r.Effort = cmp.Or(r.Effort, c.endpoint.ReasoningEffort)
	known := c.dialectOf(r.Model)
	d, adapted := known, false
	request := wire.Request{Request: r, Origin: c.origin}
	if c.endpoint.MaxTokens > 0 {
		d.limit = outputLimit{} // The user's limit is sent as it is.
	}
	if !d.images && hasNewImages(r) {
		report.send(model.Progress{Unseeing: r.Model})
	}
	var reply model.Reply
	err = c.retry(ctx, report, func() error {
		for {
			request.NoTools, request.NoImages = c.endpoint.NoTools || !d.tools, !d.images
			request.Messages = c.withImagesFor(d, r.Messages)
			request.Limit = cmp.Or(c.endpoint.MaxTokens, d.limit.of(r))
			if slices.Contains(d.noEfforts, r.Effort) {
				request.Effort = ""
			}
			reply, err = c.stream(ctx, d.protocol(), request, report)
			switch {
			case withhold(err, &request) || unsign(err, &request):
			case d.adapt(err, request):
				adapted = true
			default:
				return err
			}
		}
	})
	if err == nil {
		err = c.checkWhole(ctx, r, reply, report)
	}
	if overflow, ok := errors.AsType[*OverflowError](err); ok {
		c.noteWindow(r.Model, overflow.Window)
		report.restart(model.Progress{})
	}
	if err != nil {
		return model.Reply{}, err
	}
	c.warnOfLosses(known, d, request, report)
	if reply.Cut {
		d.limit = d.limit.raised(reply.Usage.Output)
	}
	// Only a dialect that worked is kept, so one odd refusal cannot switch tools off for good.
	if adapted || reply.Cut {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.dialects[r.Model] = d
	}
	return reply, nil
}

// warnOfLosses tells the human what the model must do without, for a request to have passed.
func (c *link) warnOfLosses(before, after dialect, r wire.Request, report *reporter) {
	host := c.endpoint.Host()
	if before.images && !after.images {
		report.send(model.Progress{Warning: host + " refused the images, so " + r.Model + " gets only text until teamtui exits"})
	}
	if after.images && before.mostImages != after.mostImages {
		report.send(model.Progress{Warning: fmt.Sprintf("%s refused so many images, so %s gets at most %d until teamtui exits", host, r.Model, after.mostImages)})
	}
	if before.tools && !after.tools {
		report.send(model.Progress{Warning: host + " takes no tools for " + r.Model + ", so it works without them until teamtui exits"})
	}
	for _, effort := range after.noEfforts[len(before.noEfforts):] {
		report.send(model.Progress{Warning: host + " refused the effort " + effort + " for " + r.Model + ", which thinks as it does by default"})
	}
	if len(r.Withheld) > 0 {
		report.send(model.Progress{Warning: fmt.Sprintf("%s refused the conversation with its content filter, so the newest tool results are left out of it: %d", host, len(r.Withheld))})
	}
}

func (c *link) dialectOf(model string) dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	if d, known := c.dialects[model]; known {
		return d
	}
	return newDialect(c.endpoint, model, c.listing(model))
}

// retry runs try until it succeeds, fails for good, or has used up its tries.
func (c *link) retry(ctx context.Context, report *reporter, try func() error) error {
	for n := 1; ; n++ {
		err := try()
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		f := c.classify(err)
		if n >= min(f.tries, c.limits.tries) {
			return f.after(n)
		}
		if f.retryAfter > maxRetryAfter {
			f.advice = "it asks for a pause of " + span(f.retryAfter) + ", so try again then"
			return f.after(n)
		}
		pause := c.limits.backoff << (n - 1)
		if f.busy {
			pause *= busyBackoff
		}
		pause = cmp.Or(f.retryAfter, pause-rand.N(pause/4+1))
		report.restart(model.Progress{Waiting: fmt.Sprintf("%s; try %d of %d in %s", f.brief, n+1, f.tries, span(pause)), PushedBack: f.busy})
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *link) models(ctx context.Context, report *reporter) (names []string, err error) {
	err = c.retry(ctx, report, func() (err error) {
		names, err = c.listModels(ctx)
		return err
	})
	return names, err
}

// findModel returns the only model that the server has.
func (c *link) findModel(ctx context.Context, report *reporter) (string, error) {
	c.mu.Lock()
	model := c.defaultModel
	c.mu.Unlock()
	if model != "" {
		return model, nil
	}
	names, err := c.models(ctx, report)
	const choose = "set TEAMTUI_MODEL or pass --model"
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", fmt.Errorf("%w (no model is chosen, so teamtui asked for the list; to skip that, %s)", err, choose)
	case len(names) == 0:
		return "", errors.New(c.endpoint.BaseURL + " lists no model: load one there, or " + choose)
	case len(names) > 1:
		return "", fmt.Errorf("%s has %d models: %s, with one of %s", c.endpoint.BaseURL, len(names), choose, c.quote(strings.Join(names, ", ")))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.defaultModel = names[0]
	return names[0], nil
}

// span writes a duration for a human, rounded up.
func span(d time.Duration) string {
	if d > maxRetryAfter {
		return fmt.Sprintf("%d min", (d+time.Minute-1)/time.Minute)
	}
	return fmt.Sprintf("%d s", (d+time.Second-1)/time.Second)
}
