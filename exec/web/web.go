// Package web reads pages and searches for roles, from teamtui's own process. The caller has passed
// the address through a gate. Nothing here goes on to another host by itself, or sends a cookie.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	patience     = 20 * time.Second
	maxBody      = 5 << 20
	maxRedirects = 10
)

// MovedError is a redirect that leaves what was approved.
type MovedError struct{ To string }

func (e *MovedError) Error() string {
	return fmt.Sprintf("it leads on to %s, which needs an approval of its own", e.To)
}

// staysWithin allows another path of the approved server, and its step up to HTTPS.
func staysWithin(approved, next *url.URL) bool {
	isUpgrade := next.Scheme == "https" && next.Port() == "" && (approved.Port() == "" || approved.Port() == "80")
	isSame := next.Scheme == approved.Scheme && next.Port() == approved.Port()
	return strings.EqualFold(next.Hostname(), approved.Hostname()) && next.User == nil && (isSame || isUpgrade)
}

// answer is a whole response.
type answer struct {
	status  int
	kind    string // its Content-Type
	address *url.URL
	body    []byte
}

func get(ctx context.Context, address *url.URL, header http.Header) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	client := http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if to := *next.URL; !staysWithin(earlier[len(earlier)-1].URL, &to) {
			return &MovedError{To: to.Redacted()}
		} else if len(earlier) > maxRedirects {
			return errors.New("it redirects without end")
		}
		return nil
	}}
	header.Set("User-Agent", "Mozilla/5.0 (compatible; teamtui)")
	response, err := client.Do((&http.Request{Method: http.MethodGet, URL: address, Header: header}).WithContext(ctx))
	if err != nil {
		return answer{}, causeOf(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBody+1))
	if len(body) > maxBody {
		return answer{}, fmt.Errorf("it is larger than %d MB", maxBody>>20)
	}
	return answer{response.StatusCode, response.Header.Get("Content-Type"), response.Request.URL, body}, causeOf(err)
}

// causeOf leaves out the address, which the caller knows, and which may hold the user's login.
func causeOf(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("its server gave no answer within %s", patience)
	} else if wrapped, is := errors.AsType[*url.Error](err); is {
		return wrapped.Err
	}
	return err
}
