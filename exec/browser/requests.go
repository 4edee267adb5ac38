package browser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"teamtui/exec/steps"
)

const (
	maxBody     = 32 << 20
	maxAtOnce   = 16
	maxRefusals = 1000
)

var errBlocked = errors.New("blocked")

// intercept holds up the requests of the whole browser, and so those of frames and workers too.
func (b *Browser) intercept(ctx context.Context) error {
	turns := make(chan struct{}, maxAtOnce)
	err := chromedp.ListenBrowser(b.life, func(event any) {
		if paused, is := event.(*fetch.EventRequestPaused); is {
			go b.answer(paused, turns)
		}
	})
	if err == nil {
		_, err = chromedp.CallBrowser(ctx, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*"}}})
	}
	return err
}

// answer reports no failure to answer, which means that the page has gone.
func (b *Browser) answer(paused *fetch.EventRequestPaused, turns chan struct{}) {
	ctx, cancel := context.WithTimeout(b.life, b.options.Patience)
	defer cancel()
	request, err := requestOf(ctx, paused.Request)
	if err == nil && !b.options.Away && !steps.IsOutside(request.URL) {
		_, _ = chromedp.CallBrowser(b.life, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
		return
	}
	turns <- struct{}{}
	defer func() { <-turns }()
	var answer fetch.FulfillRequestParams
	if err == nil {
		answer, err = b.respond(request, paused.ResourceType == network.ResourceTypeDocument)
	}
	if answer.RequestID = paused.RequestID; err == nil {
		_, err = chromedp.CallBrowser(b.life, fetch.FulfillRequest, answer)
	}
	if err != nil {
		b.noteRefusal(paused.Request.URL, err)
		_, _ = chromedp.CallBrowser(b.life, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonFailed})
	}
}

func requestOf(ctx context.Context, sent *network.Request) (*http.Request, error) {
	var body []byte
	for _, part := range sent.PostDataEntries {
		body = append(body, part.Bytes...)
	}
	request, err := http.NewRequestWithContext(ctx, sent.Method, sent.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	for name, value := range sent.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	request.Header.Del("Accept-Encoding") // so that the body comes unpacked, as the browser must be given it
	return request, nil
}

func (b *Browser) respond(request *http.Request, isPage bool) (answer fetch.FulfillRequestParams, err error) {
	var response *http.Response
	switch {
	case request.URL.Host == filesHost:
		b.mu.Lock()
		folder := b.folder
		b.mu.Unlock()
		response = b.files.serve(request, folder)
	case b.options.Outside == nil:
		return answer, errBlocked
	default:
		if response, err = b.options.Outside(request, isPage); err != nil {
			return answer, err
		}
	}
	defer response.Body.Close()
	if answer.Body, err = io.ReadAll(io.LimitReader(response.Body, maxBody+1)); len(answer.Body) > maxBody {
		return answer, fmt.Errorf("it is larger than %d MB", maxBody>>20)
	}
	answer.ResponseCode, answer.ResponsePhrase = int64(response.StatusCode), "-" // without a phrase, an unusual code is refused
	for name, values := range response.Header {
		for _, value := range values {
			answer.ResponseHeaders = append(answer.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return answer, err
}

func (b *Browser) noteRefusal(address string, cause error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.refusals) < maxRefusals {
		b.refusals[address] = cause.Error()
	}
}

// whyFailed prefers what is known here to the browser's code.
func (b *Browser) whyFailed(address, code string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if cause, isKnown := b.refusals[address]; isKnown {
		return cause
	}
	return strings.TrimPrefix(code, "net::")
}
