package client

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
)

var errSilent = errors.New("silence")

// stream makes one try at a reply.
func (c *link) stream(ctx context.Context, protocol wire.Protocol, r wire.Request, report *reporter) (model.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	dog := c.watch(report, func() { cancel(errSilent) })
	defer dog.stop()

	header := http.Header{"X-Teamtui-Role": {url.PathEscape(r.Role)}, "X-Teamtui-Step": {url.PathEscape(r.Step)}}
	if r.Task != "" {
		header.Set("X-Teamtui-Task", url.PathEscape(r.Task))
	}
	if r.Seat != "" {
		header.Set("X-Teamtui-Seat", url.PathEscape(r.Seat))
	}
	partial := newPartialReply(report, c.limits.patience)
	stream, err := protocol.Open(ctx, c.server(header), r)
	if err == nil {
		defer stream.Close()
		err = read(stream, partial, dog)
	}
	if err != nil {
		if errors.Is(context.Cause(ctx), errSilent) {
			return model.Reply{}, errSilent
		}
		return model.Reply{}, err
	}
	ending, err := stream.Finish()
	if err != nil {
		return model.Reply{}, err
	}
	reply := partial.finish(ending)
	reply.Message.Origin, reply.Message.Model = r.Origin, r.Model
	reply.Message.Withheld, reply.Message.Unsigned = r.Withheld, r.Unsigned
	reply.Usage = c.listing(r.Model).usage(ending.Usage, time.Now())
	return reply, nil
}

// read adds a stream's pieces to the reply. It succeeds only if the reply came to an end.
func read(stream wire.Stream, reply *partialReply, dog *watchdog) error {
	for !reply.runaway {
		piece, err := stream.Next()
		_, refused := errors.AsType[*wire.Refusal](err)
		switch {
		case err == nil:
		case reply.finished && !refused:
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("it ended without a finish reason")
		default:
			return err
		}
		size, finished := reply.size, reply.finished
		reply.add(piece)
		if reply.size > size || reply.finished != finished {
			dog.feed(reply.finished)
		}
	}
	return nil
}
