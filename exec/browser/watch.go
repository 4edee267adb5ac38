package browser

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"teamtui/exec/steps"
	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

const (
	maxListed = 20  // of each thing that a Page lists
	maxLine   = 300 // letters
)

var (
	builtFolder = lazy.Regexp(`/(?:dist|build|out)/`)
	// echo is the error of a request that was refused, as fetch and axios word it.
	echo = lazy.Regexp(`^script error: .*(?:Failed to fetch|Network Error|\b40[13]\b|Unauthorized)`)
)

// watcher turns a tab's events into a Page.
type watcher struct {
	browser  *Browser
	host     string // of the address that was opened
	frame    cdp.FrameID
	onDialog func()

	mu       sync.Mutex
	page     Page
	progress progress
	// wasRefused says that a script asked another host, or was asked to log in. The error that this raises is no fault.
	wasRefused bool
	begun      int  // steps
	wasMissing bool // the address that was opened is no file, or gave no answer
	pending    map[network.RequestID]request
}

// progress is how far the page has come.
type progress struct {
	isLoading, hasCrashed bool
	navigations           int
	loaded, active        time.Time // when it last stopped loading, and when a request last began or ended
}

type request struct {
	address, method string
	kind            network.ResourceType
}

func (w *watcher) hear(event any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch e := event.(type) {
	case *page.EventFrameStartedLoading:
		w.progress.isLoading = w.progress.isLoading || e.FrameID == w.frame
	case *page.EventFrameStoppedLoading:
		if e.FrameID == w.frame {
			w.progress.isLoading, w.progress.loaded = false, time.Now()
		}
	case *page.EventFrameNavigated:
		if e.Frame.ID == w.frame {
			w.progress.navigations++
		}
	case *inspector.EventTargetCrashed:
		w.progress.hasCrashed = true
	case *page.EventJavascriptDialogOpening:
		note(&w.page.Said, fmt.Sprintf("%s, accepted: %s", e.Type, e.Message))
		go w.onDialog()
	default:
		w.hearRequest(event)
		w.hearScript(event)
	}
}

func (w *watcher) hearRequest(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		w.pending[e.RequestID] = request{e.Request.URL, e.Request.Method, e.Type}
	case *network.EventResponseReceived:
		r, isPending := w.pending[e.RequestID]
		status := int(e.Response.Status)
		asksForLogin := status == http.StatusUnauthorized || status == http.StatusForbidden
		if isPending && status >= http.StatusBadRequest {
			delete(w.pending, e.RequestID) // the browser then drops it, which is no second failure
			if asksForLogin && r.isCall() {
				w.wasRefused = true
			} else {
				w.fail(r, fmt.Sprint("HTTP ", status))
			}
		}
	case *network.EventLoadingFinished:
		delete(w.pending, e.RequestID)
	case *network.EventLoadingFailed:
		r, isPending := w.pending[e.RequestID]
		if delete(w.pending, e.RequestID); !isPending || e.Canceled {
			break
		}
		code := e.ErrorText
		if e.CorsErrorStatus != nil {
			code = "CORS"
		} else if e.BlockedReason != "" {
			code = string(e.BlockedReason)
		}
		w.fail(r, w.browser.whyFailed(r.address, code))
	default:
		return
	}
	w.progress.active = time.Now()
}

func (r request) isCall() bool {
	return r.kind == network.ResourceTypeFetch || r.kind == network.ResourceTypeXHR || r.kind == network.ResourceTypeEventSource
}

func (w *watcher) fail(r request, cause string) {
	address, err := url.Parse(r.address)
	if err != nil {
		address = &url.URL{}
	}
	// The browser asks for an icon by itself, and such a request has no kind.
	isIcon := r.kind == network.ResourceTypeOther && slices.Contains([]string{".ico", ".png", ".svg", ".gif", ".jpg"}, path.Ext(address.Path))
	name := w.shorten(r.address)
	isRefusal := strings.HasPrefix(cause, "HTTP") && address.Host != filesHost
	w.wasMissing = w.wasMissing || r.kind == network.ResourceTypeDocument && w.progress.navigations == 0 && !isRefusal
	switch {
	case isIcon:
	case cause == errBlocked.Error() && r.kind == network.ResourceTypeScript:
		w.add(Fault{Text: fmt.Sprintf("the sandbox blocked a script from another host: %s", name), IsBlocked: true})
	case cause == errBlocked.Error():
		note(&w.page.Blocked, name)
		w.wasRefused = w.wasRefused || r.isCall()
	case cause == "CORS" && address.Scheme == "file":
		w.add(Fault{Text: fmt.Sprintf("a page that is opened as a file cannot load a module or data: %s", name)})
	case cause == "ERR_TOO_MANY_REDIRECTS":
		w.add(Fault{Text: fmt.Sprintf("it redirects without end: %s", name), IsCrash: true})
	default:
		// Any other status is a refusal, or comes of what the server cannot reach from the sandbox.
		hasBroken := slices.Contains([]string{"HTTP 500", "ERR_EMPTY_RESPONSE", "ERR_CONNECTION_RESET"}, cause)
		w.add(Fault{Text: fmt.Sprintf("request failed: %s (%s)", name, cause), IsCrash: hasBroken && !steps.IsOutside(address)})
		isNoFile := address.Host == filesHost && (path.Ext(address.Path) == "" || r.method != http.MethodGet)
		isUnbuilt := address.Host == filesHost && builtFolder().MatchString(address.Path)
		if w.host == filesHost && (isUnbuilt || r.isCall() && (isNoFile || !steps.IsOutside(address))) {
			w.page.NeedsServer = true
		}
	}
}

func (w *watcher) hearScript(event any) {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		d := e.ExceptionDetails
		text := d.Text
		if d.Exception != nil {
			text = describe(d.Exception)
		}
		fault := w.scriptError(text, d.StackTrace)
		if fault.exception, fault.IsCrash = d.ExceptionID, true; d.URL != "" {
			fault.Place = fmt.Sprint(w.shorten(d.URL), ":", d.LineNumber+1)
		}
		w.add(fault)
	case *runtime.EventExceptionRevoked: // a promise that got its handler late
		w.page.Faults = slices.DeleteFunc(w.page.Faults, func(f Fault) bool { return f.exception == e.ExceptionID })
	case *runtime.EventConsoleAPICalled:
		var words []string
		for _, argument := range e.Args {
			words = append(words, describe(argument))
		}
		// Frameworks catch an error and log it. They also log mere warnings this way, but as text.
		holdsError := slices.ContainsFunc(e.Args, func(o *runtime.RemoteObject) bool { return o.Subtype == runtime.RemoteObjectSubtypeError })
		if text := strings.Join(words, " "); holdsError && e.Type == runtime.ConsoleAPICalledTypeError {
			w.add(w.scriptError(text, e.StackTrace))
		} else {
			note(&w.page.Said, fmt.Sprintf("console.%s: %s", e.Type, text))
		}
	case *log.EventEntryAdded: // such as a module of the wrong type, or a script that the page's own policy forbids
		if entry := e.Entry; entry.Level == log.EntryLevelError && (entry.Source == log.EntrySourceJavascript || entry.Source == log.EntrySourceSecurity) {
			w.add(w.scriptError(entry.Text, entry.StackTrace))
		}
	}
}

func (w *watcher) scriptError(text string, stack *runtime.StackTrace) Fault {
	fault := Fault{Text: fmt.Sprintf("script error: %s", text)}
	if stack != nil && len(stack.CallFrames) > 0 && stack.CallFrames[0].URL != "" {
		fault.Place = fmt.Sprint(w.shorten(stack.CallFrames[0].URL), ":", stack.CallFrames[0].LineNumber+1)
	}
	return fault
}

// describe leaves out an error's stack.
func describe(o *runtime.RemoteObject) string {
	if o.Description == "" {
		return textOf(o.Value)
	}
	text, _, _ := strings.Cut(o.Description, "\n    at ")
	return text
}

// shorten leaves out the page's own host, and a query, which may differ at each load.
func (w *watcher) shorten(written string) string {
	address, err := url.Parse(written)
	switch {
	case err == nil && address.Scheme == "file":
		return strings.TrimPrefix(address.Path, w.browser.files.top+"/")
	case err != nil || address.Host == "":
		return phrase.Title(written)
	case address.Host == filesHost:
		return strings.TrimPrefix(address.Path, "/")
	case address.Host == w.host && !steps.IsOutside(address):
		return address.Path
	}
	return address.Scheme + "://" + address.Host + address.Path
}

func (w *watcher) add(fault Fault) {
	fault.Text, fault.Begun = phrase.FirstLine(phrase.OneLine(fault.Text), maxLine), max(w.begun, 1)
	if i := slices.IndexFunc(w.page.Faults, fault.IsLike); i >= 0 {
		if fault.IsCrash && !w.page.Faults[i].IsCrash { // it was logged, and then thrown on
			w.page.Faults[i] = fault
		}
	} else if len(w.page.Faults) < maxListed {
		w.page.Faults = append(w.page.Faults, fault)
	}
}

func (w *watcher) begin(count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.begun = count
}

func (w *watcher) hasCrash() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, found := w.page.Crash()
	return found
}

func (w *watcher) isMissing() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.wasMissing
}

func note(list *[]string, line string) {
	if line = phrase.FirstLine(phrase.OneLine(line), maxLine); len(*list) < maxListed && !slices.Contains(*list, line) {
		*list = append(*list, line)
	}
}

// now also names a request that is still going on, if there is one.
func (w *watcher) now() (p progress, awaited string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if ids := slices.Collect(maps.Keys(w.pending)); len(ids) > 0 {
		awaited = w.shorten(w.pending[slices.Min(ids)].address)
	}
	return w.progress, awaited
}

// result adds the fault that ended a visit, if one did.
func (w *watcher) result(last stuck) Page {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.page.Faults = slices.DeleteFunc(w.page.Faults, func(f Fault) bool {
		isEcho := w.wasRefused && echo().MatchString(f.Text)
		if isEcho {
			note(&w.page.Said, f.Text)
		}
		return isEcho
	})
	if last != "" {
		w.page.Faults = w.page.Faults[:min(len(w.page.Faults), maxListed-1)]
		w.add(Fault{Text: string(last), IsCrash: last != errDownload})
	}
	result := w.page
	w.page = Page{} // a late event must not change it
	return result
}
