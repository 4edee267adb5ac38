package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"teamtui/exec/steps"
)

const (
	width, height = 1280, 800

	pollPause = 20 * time.Millisecond
	// A page is at rest once no request has begun or ended for a while. One that polls is left after longestRest.
	restAfterLoad = 400 * time.Millisecond
	restAfterStep = 150 * time.Millisecond
	longestRest   = 2 * time.Second
	// maxNavigations in a row, with no step between them, are an endless redirect.
	maxNavigations = 10
)

// Visit is what to do in a tab of its own, which shares no cookie or storage with another.
type Visit struct {
	Address   *url.URL
	Steps     steps.List // any that is not done on a page is passed over
	WantsTree bool
	Lingers   time.Duration // after the last step, for a fault that comes late
	AsFile    bool          // opens a FileAddress under file://, as a double click does
}

// Page is what a visit found.
type Page struct {
	Faults  []Fault
	Blocked []string // what else the sandbox kept from it: styles, fonts, pictures and data from other hosts
	Said    []string // in dialogs and on the console
	// NeedsServer marks a file that called for a server, or for what a build makes, so that its faults say little.
	NeedsServer bool

	Done       int    // how many of the steps were; none if there is no such page
	Unfinished string // why a step could not be done. The steps after it were not
	Tree       string // as it was at the end
	Screenshot []byte // the last one, as PNG
}

// Crash is the first fault that is one. A page that lacks its server or a script has none, since any error may come of that.
func (p Page) Crash() (fault Fault, found bool) {
	i := slices.IndexFunc(p.Faults, func(f Fault) bool { return f.IsCrash })
	if i < 0 || p.IsIncomplete() {
		return Fault{}, false
	}
	return p.Faults[i], true
}

// IsIncomplete reports whether the page ran without its server, or without a script from another host.
func (p Page) IsIncomplete() bool {
	return p.NeedsServer || slices.ContainsFunc(p.Faults, func(f Fault) bool { return f.IsBlocked })
}

// Fault is a script error, a failed request, or a page that never came to rest.
type Fault struct {
	Text      string
	Place     string // the file and line, if they are known
	IsBlocked bool   // it is a script that the network would have brought
	IsCrash   bool   // an uncaught error, a page that is stuck, or a server that broke on a request
	Begun     int    // how many of the steps had when it first happened

	exception int64
}

// IsLike holds for the same fault in another version of the page.
func (f Fault) IsLike(other Fault) bool { return f.Text == other.Text }

func (f Fault) String() string {
	if f.Place == "" {
		return f.Text
	}
	return f.Text + " (" + f.Place + ")"
}

// stuck is a fault after which nothing more can be done with a page.
type stuck string

func (s stuck) Error() string { return string(s) }

const (
	errNotLoaded = stuck("") // the watcher has the fault already
	errDownload  = stuck("it is a download, and no page")
)

type tab struct {
	ctx      context.Context
	patience time.Duration
	watcher  *watcher

	done       int
	unfinished string
	screenshot []byte
}

// Visit fails only if the browser does.
func (b *Browser) Visit(visit Visit) (Page, error) {
	b.mu.Lock()
	b.folder = path.Dir(path.Clean("/" + visit.Address.Path + "x"))
	b.mu.Unlock()
	if visit.AsFile {
		visit.Address = &url.URL{Scheme: "file", Path: path.Join(b.files.top, visit.Address.Path)}
	}
	ctx, closeTab := chromedp.NewContext(b.life, chromedp.WithNewBrowserContext())
	defer closeTab()
	t := &tab{ctx: ctx, patience: b.options.Patience}
	t.watcher = &watcher{browser: b, host: visit.Address.Host, pending: map[network.RequestID]request{}, onDialog: t.acceptDialog}
	if err := t.open(); err != nil {
		return Page{}, fmt.Errorf("the browser opens no tab: %w", err)
	}
	tree, err := t.carryOut(visit)
	last, isStuck := errors.AsType[stuck](err)
	if err != nil && (!isStuck || b.life.Err() != nil) {
		return Page{}, fmt.Errorf("the browser failed: %w", err)
	}
	result := t.watcher.result(last)
	result.Tree, result.Unfinished, result.Screenshot = tree, t.unfinished, t.screenshot
	if !t.watcher.isMissing() {
		result.Done = t.done
	}
	return result, nil
}

func (t *tab) open() error {
	// A tab lives as long as the context of its first action, which therefore cannot have the deadline.
	life, end := context.WithCancel(t.ctx)
	context.AfterFunc(t.ctx, end)
	defer time.AfterFunc(startPatience, end).Stop()
	if err := chromedp.Do(life, chromedp.EmulateViewport(width, height)); err != nil {
		return err
	}
	t.watcher.frame = cdp.FrameID(chromedp.FromContext(t.ctx).Target.TargetID)
	return chromedp.Listen(t.ctx, t.watcher.hear)
}

func (t *tab) carryOut(visit Visit) (tree string, err error) {
	if err := t.load(visit.Address); err != nil {
		return "", err
	}
	for i, step := range visit.Steps {
		if t.unfinished == "" {
			t.watcher.begin(i + 1)
		} else if step.Do != steps.Screenshot {
			continue
		}
		if err := t.do(step); errors.Is(err, errCannot) {
			t.unfinished = fmt.Sprintf("%s: %v", step, err)
		} else if err != nil {
			return "", err
		} else if t.unfinished == "" {
			t.done = i + 1
		}
	}
	if visit.Lingers > 0 && !t.watcher.hasCrash() {
		if err := t.rest(visit.Lingers); err != nil {
			return "", err
		}
	}
	if !visit.WantsTree {
		return "", nil
	}
	elements, err := t.elements()
	return render(elements), err
}

func (t *tab) load(address *url.URL) error {
	result, err := call(t, page.Navigate, page.NavigateParams{URL: address.String()})
	switch {
	case errors.Is(err, t.hangs()):
		return stuck(fmt.Sprintf("its server gave no answer within %s", t.patience))
	case err != nil:
		return err
	case result.IsDownload:
		return errDownload
	}
	if err := t.rest(restAfterLoad); err != nil || result.ErrorText == "" {
		return err
	}
	return errNotLoaded
}

// rest waits until the page has loaded, made no request for a while, and answers.
func (t *tab) rest(quiet time.Duration) error {
	started := time.Now()
	first, _ := t.watcher.now()
	for ; t.ctx.Err() == nil; time.Sleep(pollPause) {
		p, awaited := t.watcher.now()
		isQuiet := awaited == "" && min(time.Since(started), time.Since(p.active), time.Since(p.loaded)) > quiet
		isLate := time.Since(started) > t.patience
		switch {
		case p.hasCrashed:
			return errCrashed
		case p.navigations-first.navigations >= maxNavigations || isLate && p.navigations-first.navigations > 2:
			return stuck("it loads itself or other pages without end")
		case !p.isLoading && (isQuiet || isLate || min(time.Since(started), time.Since(p.loaded)) > longestRest):
			return t.evaluate("0", t.patience)
		case isLate && awaited != "" && t.evaluate("0", time.Second) == nil:
			return stuck(fmt.Sprintf("it was still waiting for %s after %s", awaited, t.patience))
		case isLate:
			return t.hangs()
		}
	}
	return t.ctx.Err()
}

const errCrashed = stuck("it crashed its tab, perhaps for lack of memory")

func (t *tab) hangs() error { return stuck(fmt.Sprintf("it hangs: no answer within %s", t.patience)) }

// evaluate takes any answer, also the error of a page that has just been left.
func (t *tab) evaluate(script string, patience time.Duration) error {
	err := t.within(patience, func(ctx context.Context) error { return chromedp.Do(ctx, chromedp.Evaluate[chromedp.Void](script)) })
	if _, isStuck := errors.AsType[stuck](err); isStuck {
		return err
	}
	return t.ctx.Err()
}

func (t *tab) within(patience time.Duration, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	err := work(ctx)
	if p, _ := t.watcher.now(); err != nil && p.hasCrashed {
		return errCrashed
	} else if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return t.hangs()
	}
	return err
}

func (t *tab) run(action chromedp.Action[chromedp.Void]) error {
	return t.within(t.patience, func(ctx context.Context) error { return chromedp.Do(ctx, action) })
}

func call[P, R any](t *tab, command cdp.Command[P, R], parameters P) (result R, err error) {
	err = t.within(t.patience, func(ctx context.Context) (err error) {
		result, err = chromedp.Call(ctx, command, parameters)
		return err
	})
	return result, err
}

func (t *tab) acceptDialog() {
	_, _ = call(t, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}) // or the page is seen to hang
}
