package client

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"teamtui/agents/model"

	openai "github.com/sashabaranov/go-openai"
)

var (
	errSilent   = errors.New("silence")
	errFiltered = errors.New("content filter")
)

// stream makes one try at a reply.
func (c *link) stream(ctx context.Context, r model.Request, d dialect, report *reporter) (model.Reply, error) {
	body, err := c.encode(r, d)
	if err != nil {
		return model.Reply{}, err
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
			return model.Reply{}, errSilent
		}
		return model.Reply{}, err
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
