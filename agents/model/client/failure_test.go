package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"teamtui/agents/model"
	"teamtui/internal/scripted"
)

func TestPassingFaultsAreRetried(t *testing.T) {
	half, halfCall := says("hal"), calls(`{"id":"a","function":{"name":"f","arguments":"{"}}`)
	const oops = `{"error":{"message":"oops"}}`
	faults := map[string]scripted.Reply{
		"DONE without finish": raw(half + "data: [DONE]\n\n"),
		"closed in text":      {Text: "hal", Reasoning: "Hm", Drop: true},
		"closed in a line":    raw(half + `data: {"choi`),
		"closed in arguments": raw(halfCall),
		"torn in text":        followedBy(half, tear),
		"torn in arguments":   followedBy(halfCall, tear),
		"torn before headers": {Raw: tear},
		"empty":               raw(""),
		"only keep-alives":    raw(": keep-alive\n\n"),
		"no resources":        raw(half + finishing("insufficient_system_resource")),
		"aborted":             raw(half + finishing("aborted")),
		"error in the stream": raw(half + "data: " + oops + "\n\n"),
		"Qwen's quota":        status(429, `{"error":{"message":"Allocated quota exceeded","type":"insufficient_quota"}}`),
		"Gemini's quota":      status(429, `[{"error":{"message":"You exceeded your current quota","details":[{"retryDelay": "0.001s"}]}}]`),
		"Moonshot's overload": status(429, `{"error":{"type":"engine_overloaded_error"}}`),
		"402 with a pause":    status(402, oops, "Retry-After", "0"),
		"garbage pause":       status(429, oops, "Retry-After", "soon"),
		"pause in the past":   status(503, oops, "Retry-After", "Mon, 02 Jan 2006 15:04:05 GMT"),
	}
	for _, code := range []int{408, 429, 500, 502, 503, 529} {
		faults[fmt.Sprint(code)] = status(code, oops)
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, fault, okReply)
			if m := r.reply(t).Message; m.Content != "ok" || m.ToolCalls != nil || len(r.waits) != 1 || r.waiting {
				t.Errorf("got %+v after waits %q", m, r.waits)
			}
			r.wantRequests(t, 2)
		})
	}
}

func TestFinalFaultsSayWhatToDo(t *testing.T) {
	for _, test := range []struct {
		fault scripted.Reply
		want  []string
	}{
		{status(401, `{"error":{"message":"Bad key `+testKey+`","code":"invalid_api_key"}}`), []string{"refused the key", "OPENAI_API_KEY", "Bad key [key]"}},
		{status(400, `{"error":{"message":"no\u001b]52;\nway","code":null}}`), []string{"HTTP 400: no ]52; way"}},
		{status(400, `[{"error":{"message":"in a list","code":400}}]`), []string{": in a list)"}},
		{status(400, `{"error":"as text"}`), []string{": as text)"}},
		{status(400, `{"object":"error","message":"flat"}`), []string{": flat)"}},
		{status(422, "missing field"), []string{"HTTP 422: missing field"}},
		{status(400, strings.Repeat("x", 1<<20)), []string{"x…)"}},
		{status(403, "<html>no</html>"), []string{"(HTTP 403)", "OPENAI_API_KEY"}},
		{status(404, ""), []string{"TEAMTUI_MODEL", "/v1"}},
		{status(402, `{"error":{"message":"Insufficient Balance"}}`), []string{"out of credit"}},
		{status(429, `{"error":{"type":"insufficient_quota"}}`), []string{"out of credit"}},
		{status(429, `{"error":{"code":"project_spend_limit_exceeded"}}`), []string{"out of credit"}},
		{status(429, `{"error":{"type":"exceeded_current_quota_error"}}`), []string{"out of credit"}},
		{status(429, `[{"error":{"details":[{"quotaId": "RequestsPerDay"}]}}]`), []string{"out of credit"}},
		{status(429, `{"error":{"code":"credit_balance_exhausted"}}`), []string{"out of credit"}},
		{status(429, `{"error":{"code":"organization_usage_limit_exceeded"}}`), []string{"out of credit"}},
		{status(429, `{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}`), []string{"out of credit"}},
		{status(400, `{"error":{"code":"Arrearage","message":"see help.aliyun.com"}}`), []string{"out of credit"}},
		{status(429, "", "Retry-After", "7200"), []string{"pause of 120 min"}},
		{status(429, "", "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)), []string{"pause of"}},
		{status(500, `{"error":{"message":"Conversation roles must alternate"}}`), []string{"refused the request"}},
		{raw("<html>\n<p>Sign in</p>"), []string{"web page", "base URL"}},
		{raw(`{"error":{"message":"under a 200","code":401}}`), []string{"refused the key"}},
		{raw(says("A") + finishing("content_filter")), []string{"content filter"}},
	} {
		t.Run(test.want[0], func(t *testing.T) {
			r := newRig(t, test.fault)
			_, err := r.ask(t.Context())
			wantError(t, err, append(test.want, r.server.URL())...)
			r.wantRequests(t, 1)
		})
	}
}

func TestErrorsInAStreamKeepTheirText(t *testing.T) {
	const event = `data: {"error":{"message":"oops"}}` + "\n\n"
	for _, ending := range []string{
		event, ": ping\n\n" + event, "event: error\n" + event, `data: {"error":"oops"}`, `error: {"message":"oops"}`,
		`data: {"choices":[{"finish_reason":"error"}],"error":{"code":502,"message":"oops"}}`,
	} {
		r := newRig(t, raw(says("A")+ending))
		_, err := r.ask(t.Context())
		wantError(t, err, "(oops)", "after 6 tries")
		r.wantRequests(t, maxTries)
	}
}

func TestPauseIsHonouredAndCanBeCancelled(t *testing.T) {
	for _, fault := range []scripted.Reply{
		status(429, "", "Retry-After", "90"),
		status(429, "", "Retry-After-Ms", "90000"),
		status(429, `[{"error":{"details":[{"retryDelay":"90s"}]}}]`),
	} {
		ctx, cancel := context.WithCancel(t.Context())
		r := newRig(t, fault)
		r.onProgress = func(model.Progress) { cancel() }
		if _, err := r.ask(ctx); !errors.Is(err, context.Canceled) || r.waits[0] != "rate limited; try 2 of 6 in 90 s" {
			t.Errorf("got %v after %q", err, r.waits)
		}
	}
}

func TestCancelWhileStreaming(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := newRig(t, scripted.Reply{Text: "A", Hold: make(chan struct{})})
	r.onProgress = func(model.Progress) { cancel() }
	if _, err := r.ask(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	r.wantRequests(t, 1)
}

func TestSilence(t *testing.T) {
	for name, fault := range map[string]scripted.Reply{
		"no headers":    {Raw: hang},
		"after headers": followedBy("", hang),
		"mid-stream":    followedBy(says("A"), hang),
		"keep-alives":   followedBy("", forever(": keep-alive\n\n")),
		"empty chunks":  followedBy("", forever(deltas("{}"))),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, fault)
			r.limits.silence = 30 * time.Millisecond
			_, err := r.ask(t.Context())
			wantError(t, err, "sent nothing", "after 2 tries")
		})
	}
	t.Run("is reported until data flows", func(t *testing.T) {
		noticed, release := context.WithCancel(t.Context())
		r := newRig(t, scripted.Reply{Hold: noticed.Done(), Calls: []scripted.Call{{Name: "f"}}})
		r.limits.notice = time.Millisecond
		cleared := false
		r.onProgress = func(p model.Progress) {
			cleared = cleared || p.Waiting == ""
			release()
		}
		if r.reply(t); !strings.Contains(r.waits[0], "quiet") || !cleared {
			t.Errorf("waits %q, cleared %v", r.waits, cleared)
		}
	})
	t.Run("after the finish reason is success", func(t *testing.T) {
		r := newRig(t, followedBy(says("A")+finishing("stop"), hang))
		r.limits.trailer = time.Millisecond
		if got := r.reply(t).Message.Content; got != "A" {
			t.Errorf("got %q", got)
		}
	})
}

func TestUnreachable(t *testing.T) {
	r := newRig(t)
	r.server.Close()
	_, err := r.ask(t.Context())
	wantError(t, err, "cannot reach "+r.server.URL(), "refused", "after 5 tries")

	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	_, err = linkTo(untrusted.URL, "m").complete(t.Context(), model.Request{Messages: opening}, nil)
	wantError(t, err, "SSL_CERT_FILE")
}

func TestRedirectIsNotFollowed(t *testing.T) {
	elsewhere := newRig(t, okReply)
	for _, code := range []int{301, 302, 307, 308} {
		_, err := newRig(t, status(code, "", "Location", elsewhere.server.URL()+"/chat/completions")).ask(t.Context())
		wantError(t, err, "redirects to "+elsewhere.server.URL())
	}
	elsewhere.wantRequests(t, 0)
}
