package client

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

func TestATestCallNamesTheCauseAtOnceInEitherLanguage(t *testing.T) {
	t.Cleanup(func() { _ = locale.Use("en") })
	if err := locale.Use("zh"); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		status  int
		message string
		want    Cause
	}{
		{401, "Authentication Fails", BadKey}, {400, "Please pass a valid API key", BadKey}, {403, "Forbidden", BadKey},
		{402, "Insufficient Balance", NoCredit}, {400, "Your credit balance is too low", NoCredit},
		{400, "Model Not Exist", BadModel}, {404, "The model `x` does not exist", BadModel}, {400, "x is not a valid model ID", BadModel},
		{404, "Not Found", BadAddress}, {302, "", BadAddress},
		{429, "Slow down", OtherCause}, {503, "Overloaded", OtherCause}, {503, "Loading model", OtherCause}, {400, "Bad field", OtherCause},
	} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.WriteHeader(test.status)
			_, _ = io.WriteString(w, `{"error":{"message":"`+test.message+`"}}`)
		}))
		_, err := TestCall(t.Context(), settings.Endpoint{BaseURL: server.URL, Key: testKey, KeySource: "KEY", Model: "x"})
		server.Close()
		failed, is := errors.AsType[*CallError](err)
		if !is || failed.Cause != test.want || requests.Load() != 1 {
			t.Fatalf("%+v gives %#v after %d requests", test, err, requests.Load())
		}
		what, _, _ := strings.Cut(failed.What, " (")
		if shown := locale.Explain(err); strings.Contains(shown, what) || strings.Contains(shown, failed.Advice) || !strings.Contains(shown, test.message) {
			t.Errorf("%v is shown as %s", err, shown)
		}
	}
}

func TestListFollowsThePresetsHabits(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `{"data":[{"id":"models/a"},{"id":"b`+r.Header.Get("X-Api-Key")+`"}]}`)
	}))
	defer server.Close()
	for _, p := range settings.Providers() {
		want := map[string][]string{"gemini": {"a", "b"}, "anthropic": {"models/a", "bk"}, "openai": {"models/a", "b"}}[p.ID]
		if got, err := List(t.Context(), settings.Endpoint{BaseURL: server.URL, Key: "k", Preset: p, Messages: p.Messages}); err != nil || want != nil && !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", p.Name, got, err)
		}
	}
}
