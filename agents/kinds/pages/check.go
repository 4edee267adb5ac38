package pages

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/browser"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/exec/picture"
	"teamtui/exec/steps"
	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

const (
	maxPages       = 8
	maxScreenshots = 3 // of one round
)

// opened is a page as it is now.
type opened struct {
	address *url.URL
	browser.Page
	serverError string
}

// check is one round's look at the pages.
type check struct {
	run
	work    record.Work
	servers servers  // the team's, or else the program
	isOwn   bool     // the check starts the program
	files   []string // the changed pages that have not been opened
	waiting []*url.URL
	opened  []opened
	before  []browser.Fault // of all pages, since a new one has the faults of the layout that it shares
	notes   []string
}

func (r run) checkPages() record.Outcome {
	c := &check{run: r, work: engine.View[record.Work](r.state), servers: teamsServers(r.state)}
	c.files = concerned(c.work.Changes, r.Files, r.Read)
	if c.isOwn = c.servers.script == "" && c.mayStartProgram(); c.isOwn {
		c.servers.script = r.state.Program
	} else {
		c.waiting, c.files = c.served(c.servers.ports, c.files, len(c.servers.outlets) > 0 || r.ReachesOutside())
	}
	if err := c.openAll(); lacksBrowser(err) {
		c.notes = []string{fmt.Sprintf("There is no browser: %v. `teamtui doctor` says what to install.", err)}
	} else if err != nil {
		c.notes = append(c.notes, fmt.Sprintf("The browser could not be used: %v", err))
	}
	if r.state.Job.Overview.Files > 0 {
		c.compare()
	}
	return c.outcome()
}

// opensFile is a command that hands a file to the user's browser.
var opensFile = lazy.Regexp(`^(?:(?:xdg-open|open|start|firefox|chromium|google-chrome|python3? -m webbrowser) +)?["']?(?:\./)?([^\s"']+\.html?)["']?(?:\s+#.*)?$`)

// mayStartProgram holds if that may be the pages' server. The command has passed no gate, so it must reach nothing but its copy.
func (c *check) mayStartProgram() bool {
	program := c.state.Program
	hasPages := len(c.files) > 0 || slices.ContainsFunc(c.work.Changes, func(change patch.Change) bool { return mayServePage(c.state, change) })
	if !hasPages || program == "" || opensFile().MatchString(program) {
		return false
	}
	isOutlet := func(g grant.Grant) bool { return g.IsOutlet() && g.Kind != grant.Network } // the browser's server never has the network
	return c.Seals() && !slices.ContainsFunc(c.spec.Grants, isOutlet) && c.CheckExposure(c.run.work, browser.Options{Server: program}.Confinement(c.spec)) == nil
}

func (c *check) openAll() error {
	isAlone := func(file string) bool { return standsAlone(file, c.Read) }
	if !c.isOwn && len(c.waiting) == 0 && !slices.ContainsFunc(c.files, isAlone) {
		c.noteUnserved(false, nil)
		return nil
	}
	options := c.inside("")
	if c.isOwn {
		options.Server = c.servers.script
	}
	return c.withBrowser(options, func(b *browser.Browser) error {
		var noServer error
		if c.isOwn {
			forwards, err := b.Listening()
			c.servers.ports, noServer = portsOf(forwards), err
			c.waiting, c.files = c.served(c.servers.ports, c.files, false)
		}
		hasServer := len(c.waiting) > 0
		for _, file := range c.files {
			if isAlone(file) {
				c.waiting = append(c.waiting, browser.FileAddress(url.URL{Path: file}))
			}
		}
		c.files = slices.DeleteFunc(c.files, isAlone)
		err := c.openWaiting(b)
		c.noteUnserved(hasServer, noServer)
		return err
	})
}

func (c *check) openWaiting(b *browser.Browser) error {
	for i, address := range c.waiting[:min(len(c.waiting), maxPages)] {
		visit := c.visitOf(address)
		if i < maxScreenshots {
			visit.Steps = steps.List{{Do: steps.Screenshot}}
		}
		page, err := b.Visit(visit)
		if err != nil {
			return err
		}
		if page.NeedsServer {
			page.Faults = slices.DeleteFunc(page.Faults, func(f browser.Fault) bool { return !f.IsBlocked })
			if c.files = append(c.files, nameOf(address)); len(page.Faults) == 0 {
				continue
			}
		}
		o := opened{address: address, Page: page}
		if slices.ContainsFunc(page.Faults, func(f browser.Fault) bool { return strings.Contains(f.Text, "(HTTP 5") }) {
			o.serverError = b.ServerError()
		}
		c.opened = append(c.opened, o)
	}
	if rest := c.waiting[min(len(c.waiting), maxPages):]; len(rest) > 0 {
		var names []string
		for _, address := range rest {
			names = append(names, nameOf(address))
		}
		c.notes = append(c.notes, fmt.Sprintf("Not opened, since a round opens %d pages: %s", maxPages, phrase.Listed(names)))
	}
	return nil
}

// visitOf opens a file as its user will, if the program's command says how.
func (c *check) visitOf(address *url.URL) browser.Visit {
	match := opensFile().FindStringSubmatch(c.state.Program)
	return browser.Visit{Address: address, AsFile: match != nil && match[1] == nameOf(address)}
}

func (c *check) noteUnserved(hasServer bool, cause error) {
	switch {
	case len(c.files) == 0:
		return
	case hasServer:
		c.notes = append(c.notes, fmt.Sprintf("Not known to be part of any page that was opened: %s", phrase.Listed(c.files)))
	default:
		c.notes = append(c.notes, fmt.Sprintf("Not opened, for want of a server or a build: %s", phrase.Listed(c.files)))
	}
	if cause != nil {
		c.notes = append(c.notes, fmt.Sprintf("The program was tried as a server, but %v", cause))
	}
}

// nameOf is a file's path, or an address without its scheme.
func nameOf(address *url.URL) string {
	if address.Host == browser.FileAddress(url.URL{}).Host {
		return strings.TrimPrefix(address.Path, "/")
	}
	return address.Host + address.Path
}

// compare opens the failing pages on the files as they were. Where that cannot be done, their faults count as the job's.
func (c *check) compare() {
	var addresses []*url.URL
	var ports []int
	for _, o := range c.opened {
		if len(o.Faults) == 0 {
			continue
		}
		addresses = append(addresses, o.address)
		if port, err := strconv.Atoi(o.address.Port()); err == nil {
			ports = append(ports, port)
		} else if patch.ByPath(c.work.Changes)[nameOf(o.address)].Created {
			addresses[len(addresses)-1] = o.address.ResolveReference(&url.URL{Path: "index.html"})
		}
	}
	if len(addresses) == 0 {
		return
	}
	old, options := c.run, c.inside("")
	old.work.Layer, old.work.Run.Copy = c.work.Undoing, old.work.Run.Copy+"-before"
	if len(ports) > 0 {
		options.Server, old.spec.Grants = c.servers.script, slices.Concat(old.spec.Grants, c.servers.outlets)
	}
	_ = old.withBrowser(options, func(b *browser.Browser) error {
		if len(ports) > 0 {
			forwards, err := b.Listening(ports...)
			for _, port := range portsOf(forwards) {
				ask(c.ctx, port, "/") // which lets it compile
			}
			addresses = slices.DeleteFunc(addresses, func(address *url.URL) bool { return err != nil && address.Port() != "" })
		}
		for _, address := range addresses {
			page, err := b.Visit(c.visitOf(address))
			if c.before = append(c.before, page.Faults...); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *check) outcome() (outcome record.Outcome) {
	if len(c.opened)+len(c.notes) == 0 {
		return record.Outcome{Text: "No page has changed."}
	}
	pages, wasBlocked := &record.Pages{}, false
	for _, o := range c.opened {
		page := record.Page{Address: c.Mask(nameOf(o.address))}
		for _, fault := range o.Faults {
			if slices.ContainsFunc(c.before, fault.IsLike) {
				page.WasFaulty, page.Remarks = true, append(page.Remarks, fmt.Sprintf("before the change too: %s", c.Mask(fault.String())))
				wasBlocked = wasBlocked || fault.IsBlocked
			} else {
				page.Faults, pages.NeedsNetwork = append(page.Faults, c.Mask(fault.String())), pages.NeedsNetwork || fault.IsBlocked
			}
		}
		if o.serverError != "" {
			page.Remarks = append(page.Remarks, fmt.Sprintf("its server printed: %s", c.Mask(o.serverError)))
		}
		if len(o.Blocked) > 0 {
			wasBlocked, page.Remarks = true, append(page.Remarks, fmt.Sprintf("shown without what the sandbox blocked: %s", c.Mask(phrase.Listed(o.Blocked))))
		}
		pages.Opened = append(pages.Opened, page)
		outcome.Pictures = append(outcome.Pictures, c.screenshotOf(o.Page, page.Address, picture.Screenshot)...)
	}
	if wasBlocked && !pages.NeedsNetwork { // as no want, which would cut the engineer's rounds short
		c.notes = append(c.notes, "To open the pages with what was blocked: `/grant network` for the workspace, then `/check`.")
	}
	for _, note := range c.notes {
		pages.Notes = append(pages.Notes, c.Mask(note))
	}
	slices.Reverse(outcome.Pictures) // acceptance leads with the last, and the first page matters most
	outcome.Pages, outcome.Text, outcome.ExitCode = pages, strings.Join(pages.Lines(), "\n"), min(pages.Failing(), 1)
	return outcome
}

// showPages takes the latest check of today's files, which after a return to an earlier attempt is not the last.
func showPages(s *engine.State) *record.Pages {
	var chosen *record.Outcome
	for _, run := range s.RunsSince(s.Job.ID) {
		if o := run.Outcome; run.Kind == record.PageRun && o != nil && (chosen == nil || chosen.RanOn != s.Fingerprint || o.RanOn == s.Fingerprint) {
			chosen = o
		}
	}
	switch {
	case chosen != nil && chosen.Ending != "":
		return &record.Pages{Notes: []string{fmt.Sprintf("The browser could not be used: %v", chosen.Ending)}}
	case chosen == nil || chosen.Pages == nil:
		return nil
	}
	pages := *chosen.Pages
	pages.IsStale = chosen.RanOn != s.Fingerprint
	return &pages
}
