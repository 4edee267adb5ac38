package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

var (
	errSilent   = errors.New("silence")
	errFiltered = errors.New("content filter")
)

// stream makes one try at a reply.
func (c *link) stream(ctx context.Context, r Request, d dialect, report *reporter) (Reply, error) {
	body, err := c.encode(r, d)
	if err != nil {
		return Reply{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	dog := c.watch(report, func() { cancel(errSilent) })
	defer dog.stop()

	reply := newDraft(report, c.limits.patience)
	header := http.Header{"X-Teamtui-Role": {url.PathEscape(r.Role)}, "X-Teamtui-Step": {url.PathEscape(r.Step)}}
	if r.Task != "" {
		header.Set("X-Teamtui-Task", url.PathEscape(r.Task))
	}
	stream, decode, err := open(ctx, c.api(header, body), d)
	if err == nil {
		defer stream.Close()
		err = read(stream, decode, reply, dog)
	}
	if err != nil {
		if errors.Is(context.Cause(ctx), errSilent) {
			return Reply{}, errSilent
		}
		return Reply{}, err
	}
	return reply.finish(c.origin, r.Model, c.listing(r.Model))
}

type (
	eventStream interface {
		io.Closer
		RecvRaw() ([]byte, error)
	}
	decoder func(event []byte) (chunk, error)
)

// open starts a stream. The library's requests are empty, since the exchange sends its own body.
func open(ctx context.Context, api *openai.Client, d dialect) (eventStream, decoder, error) {
	if d.responses {
		stream, err := api.CreateResponseStream(ctx, openai.CreateResponseRequest{})
		return stream, new(eventDecoder).decode, err
	}
	stream, err := api.CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{})
	return stream, new(chunkDecoder).decode, err
}

// read feeds chunks to the draft. It succeeds only if the reply came to an end.
func read(stream eventStream, decode decoder, reply *draft, dog *watchdog) error {
	for !reply.runaway {
		var next chunk
		raw, err := stream.RecvRaw()
		if err == nil {
			next, err = decode(raw)
		}
		_, refused := errors.AsType[*serverError](err)
		switch {
		case err == nil:
		case reply.finishReason != "" && !refused:
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("it ended without a finish reason")
		default:
			return err
		}
		size, finishReason := reply.size, reply.finishReason
		reply.add(next)
		if reply.size > size || reply.finishReason != finishReason {
			dog.feed(reply.finishReason != "")
		}
	}
	return nil
}

// A watchdog reports a silent server, and in the end gives up on it. Keep-alives do not feed it.
type watchdog struct {
	limits
	report      *reporter
	warn, abort *time.Timer

	mu      sync.Mutex
	stopped bool
}

func (c *link) watch(report *reporter, giveUp func()) *watchdog {
	w := &watchdog{limits: c.limits, report: report}
	w.abort = time.AfterFunc(w.silence, giveUp)
	w.warn = time.AfterFunc(w.notice, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if !w.stopped {
			report.send(Progress{Waiting: fmt.Sprintf("%s is quiet; waiting up to %s", c.endpoint.Host(), span(w.silence))})
		}
	})
	return w
}

func (w *watchdog) feed(finished bool) {
	w.warn.Reset(w.notice)
	if finished {
		w.abort.Reset(w.trailer)
	} else {
		w.abort.Reset(w.silence)
	}
	w.report.flowing()
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped = true
	w.warn.Stop()
	w.abort.Stop()
}
