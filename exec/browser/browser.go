// Package browser drives the user's Chromium, Chrome or Edge inside the sandbox, with a fresh profile.
//
// It speaks to the browser over two pipes, so no debugging port is open. The browser never has the network:
// it reaches its own loopback, and every other request is answered here, from the copy's files or by
// Options.Outside. The caller closes a Browser, which ends all its processes and removes its profile.
package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	osexec "os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
	"teamtui/exec/script"
)

const (
	startPatience   = 30 * time.Second
	defaultPatience = 10 * time.Second
	notFoundStatus  = 127
)

// Chromium's own sandbox cannot start within ours, nor as root. The rest keeps it from working in the background.
const flags = `--headless --remote-debugging-pipe --user-data-dir="$TMPDIR/profile" --no-sandbox --no-zygote --disable-dev-shm-usage ` +
	`--disable-gpu --enable-unsafe-swiftshader --no-startup-window --no-first-run --no-default-browser-check --mute-audio --hide-scrollbars ` +
	`--disable-background-networking --disable-component-update --disable-sync --disable-extensions --disable-default-apps ` +
	`--disable-component-extensions-with-background-pages --disable-breakpad --password-store=basic --use-mock-keychain ` +
	`--disable-features=Translate,MediaRouter,OptimizationHints,LocalNetworkAccessChecks,HttpsUpgrades --no-proxy-server ` +
	`--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1, EXCLUDE ::1'`

// Options says what a browser has beside its copy.
type Options struct {
	// Server is a script that runs beside it, on the same copy and loopback, and out of reach of other commands.
	Server string
	// Outside answers the requests to other hosts, without following a redirect. With nil they are blocked.
	Outside func(request *http.Request, isPage bool) (*http.Response, error)
	// Away gives Outside the requests to loopback too.
	Away bool
	// Patience is how long a page may take to load or to answer. The default is ten seconds.
	Patience time.Duration
}

// Browser is one running browser. It makes one visit at a time.
type Browser struct {
	Version string

	options Options
	life    context.Context
	end     func()
	cmd     *osexec.Cmd
	exited  chan struct{}
	log     tail
	files   *files
	server  server

	mu       sync.Mutex
	folder   string            // of the file that is being visited
	refusals map[string]string // why a request that was answered here failed, by its address
}

// Confinement is the spec under which Start runs a browser.
func (o Options) Confinement(spec sandbox.Spec) sandbox.Spec {
	spec.Network, spec.Expendable = false, true
	spec.Grants = slices.DeleteFunc(slices.Clone(spec.Grants), func(g grant.Grant) bool { return g.Kind == grant.Network })
	spec.Display = runtime.GOOS == "darwin" // where even a headless browser needs the window server
	if o.Server != "" {
		spec.Alone, spec.Serve = true, func([]sandbox.Forward) {}
	}
	return spec
}

// Start runs the program in the copy and with the grants of spec. It is closed when ctx ends.
func Start(ctx context.Context, box *sandbox.Sandbox, program Program, spec sandbox.Spec, options Options) (*Browser, error) {
	if options.Patience == 0 {
		options.Patience = defaultPatience
	}
	b := &Browser{options: options, exited: make(chan struct{}), refusals: map[string]string{}}
	spec = options.Confinement(spec)
	spec.Script, spec.Grants = browserScript(program, options.Server), append(spec.Grants, program.grants()...)
	if spec.Serve != nil {
		spec.Serve = b.server.listens
	}
	connection, err := b.launch(ctx, box, spec)
	if err != nil {
		return nil, err
	}
	if err := b.connect(connection); err != nil {
		b.Close()
		return nil, errors.Join(ctx.Err(), b.whyNotStarted(box, err))
	}
	return b, nil
}

// browserScript gives the descriptors 3 and 4 to the browser, 5 and 6 to the reader of files, and 7 to the server.
func browserScript(program Program, server string) string {
	const apart = " 3>&- 4>&- 5>&- 6>&- 7>&- &\n"
	var lookUps []string
	for _, name := range program.names {
		lookUps = append(lookUps, "command -v "+script.Literal(name))
	}
	text := fmt.Sprintf("set +e\nbrowser=$(%s) || exit %d\n", strings.Join(lookUps, " || "), notFoundStatus)
	text += "{ " + fileReader() + "; } <&5 >&6" + apart
	if server != "" {
		text += "{ " + serverScript(server) + "; } </dev/null >&7 2>&7" + apart
	}
	return text + `exec "$browser" ` + flags + " 5>&- 6>&- 7>&-"
}

func (b *Browser) launch(ctx context.Context, box *sandbox.Sandbox, spec sandbox.Spec) (_ *chromedp.PipeConn, err error) {
	var ours []*os.File
	spec.Files = nil
	defer func() {
		closeAll(spec.Files)
		if err != nil {
			closeAll(ours)
		}
	}()
	for _, itReads := range []bool{true, false, true, false, false} {
		own, theirs, err := os.Pipe()
		if err != nil {
			return nil, err
		} else if itReads {
			own, theirs = theirs, own
		}
		ours, spec.Files = append(ours, own), append(spec.Files, theirs)
	}
	cmd, cleanup, err := box.Command(spec)
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &b.log, &b.log, time.Second
	cmd.SysProcAttr.Setsid = true // away from the human's terminal
	if err := cmd.Start(); err != nil {
		cleanup()
		return nil, err
	}
	b.cmd, b.files = cmd, newFiles(ours[2], ours[3])
	b.life, b.end = context.WithCancel(ctx)
	context.AfterFunc(b.life, func() {
		closeAll(ours)
		_ = cmd.Process.Signal(syscall.SIGTERM) // it may have ended already
	})
	go b.server.follow(ours[4])
	go func() {
		defer close(b.exited)
		_ = cmd.Wait() // ProcessState tells how it ended
		cleanup()
	}()
	return chromedp.NewPipeConn(ours[1], ours[0]), nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// piped hands chromedp a browser that runs already.
type piped struct {
	life       context.Context
	connection *chromedp.PipeConn
}

func (p piped) Allocate(_ context.Context, options ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	quiet := chromedp.WithBrowserLogf(func(string, ...any) {}) // or it writes over the screen
	return chromedp.NewBrowserTransport(p.life, p.connection, append(options, quiet)...)
}

func (piped) Wait()          {}
func (piped) Attaches() bool { return true }

func (b *Browser) connect(connection *chromedp.PipeConn) error {
	allocator, _ := chromedp.NewAllocatorContext(b.life, piped{b.life, connection}) // both end with b.life
	b.life, _ = chromedp.NewContext(allocator)
	ctx, cancel := context.WithTimeout(b.life, startPatience)
	defer cancel()
	version, err := chromedp.CallBrowser(ctx, cdpbrowser.GetVersion, cdp.Empty{})
	if err != nil {
		return err
	}
	if err := b.files.greet(); err != nil {
		return err
	}
	b.Version = version.Product
	return b.intercept(ctx)
}

// whyNotStarted is for a browser that has been closed.
func (b *Browser) whyNotStarted(box *sandbox.Sandbox, err error) error {
	switch said := b.log.lastWords(); {
	case b.cmd.ProcessState.ExitCode() == notFoundStatus && said == "":
		return ErrMissing
	case box.Level() == "landlock" && strings.Contains(b.log.String(), "socket"):
		return errors.New("at the sandbox's landlock level only a headless shell can start, since a full browser needs a Unix socket")
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the browser did not start: %w", errors.New("it gave no answer"))
	case said != "":
		return fmt.Errorf("the browser did not start: %s", said)
	}
	return fmt.Errorf("the browser did not start: %w", err)
}

// Close returns once the browser and its server have ended.
func (b *Browser) Close() {
	b.end()
	<-b.exited
}
