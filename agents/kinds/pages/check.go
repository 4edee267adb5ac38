package pages

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/browser"
	"teamtui/exec/grant"
	"teamtui/exec/picture"
	"teamtui/exec/steps"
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
	before []browser.Fault
}

// check is one round's look at the pages.
type check struct {
	run
	server  string // what would start the pages' server again
	isOwn   bool   // the check starts it, since the team runs none
	ports   []record.Port
	files   []string // the changed pages that no server has been seen to serve
	waiting []*url.URL
	opened  []opened
	notes   []string
}

func (r run) checkPages() record.Outcome {
	work := engine.View[record.Work](r.state)
	c := &check{run: r, files: concerned(work.Changes, r.Files, r.Read)}
	c.findServer()
	if err := c.openAll(); lacksBrowser(err) {
		c.notes = []string{fmt.Sprintf("There is no browser: %v. `teamtui doctor` says what to install.", err)}
	} else if err != nil {
		c.notes = append(c.notes, fmt.Sprintf("The browser could not be used: %v", err))
	}
	if r.state.Job.Overview.Files > 0 {
		c.compare(work)
	}
	return c.outcome()
}

// findServer falls back on the command that starts the program. That has passed no gate, so it must reach nothing but its copy.
func (c *check) findServer() {
	var scripts []string
	if c.ports, scripts = teamsServers(c.state); len(scripts) > 0 {
		c.server = "(" + strings.Join(scripts, "\n) &\n(") + "\n) &\nwait"
		c.waiting, c.files = c.served(c.ports, c.files)
		return
	}
	isOutlet := func(g grant.Grant) bool { return g.IsOutlet() && g.Kind != grant.Network } // the browser's server never has the network
	if c.state.Program != "" && c.Seals() && !slices.ContainsFunc(c.spec.Grants, isOutlet) {
		c.server, c.isOwn = c.state.Program, true
	}
}

func (c *check) openAll() error {
	isAlone := func(file string) bool { return standsAlone(file, c.Read) }
	if !c.isOwn && len(c.waiting) == 0 && !slices.ContainsFunc(c.files, isAlone) {
		c.noteUnserved(nil)
		return nil
	}
	options := c.inside("")
	if c.isOwn {
		options.Server = c.server
	}
	return c.withBrowser(options, func(b *browser.Browser) error {
		var noServer error
		if c.isOwn {
			forwards, err := b.Listening()
			c.ports, noServer = portsOf(forwards), err
			c.waiting, c.files = c.served(c.ports, c.files)
		}
		hasServer := len(c.waiting) > 0
		for _, file := range c.files {
			if isAlone(file) {
				c.waiting = append(c.waiting, browser.FileAddress(url.URL{Path: file}))
			}
		}
		c.files = slices.DeleteFunc(c.files, isAlone)
		err := c.openWaiting(b)
		if !hasServer { // or else most of them are parts of the pages that it served
			c.noteUnserved(noServer)
		}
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
		c.opened = append(c.opened, opened{address: address, Page: page})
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

// visitOf opens a file as its user will, if the program's command names it, as in `xdg-open index.html`.
func (c *check) visitOf(address *url.URL) browser.Visit {
	isNamed := strings.Contains(c.state.Program, nameOf(address))
	return browser.Visit{Address: address, AsFile: address.Port() == "" && len(c.ports) == 0 && isNamed}
}

func (c *check) noteUnserved(cause error) {
	if len(c.files) == 0 {
		return
	}
	c.notes = append(c.notes, fmt.Sprintf("Not opened, for want of a server: %s", phrase.Listed(c.files)))
	if cause != nil {
		c.notes = append(c.notes, fmt.Sprintf("The program was tried as one, but %v", cause))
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
func (c *check) compare(work record.Work) {
	if !slices.ContainsFunc(c.opened, func(o opened) bool { return len(o.Faults) > 0 }) {
		return
	}
	old, options := c.run, c.inside("")
	old.work.Layer, old.work.Run.Copy = work.Undoing, c.work.Run.Copy+"-before"
	var wanted []int
	for _, port := range c.ports {
		if slices.ContainsFunc(c.opened, func(o opened) bool { return len(o.Faults) > 0 && o.address.Host == onServer(port, "").Host }) {
			options.Server, wanted = c.server, append(wanted, port.Inside)
		}
	}
	_ = old.withBrowser(options, func(b *browser.Browser) (err error) {
		if len(wanted) > 0 {
			_, err = b.Listening(wanted...)
		}
		for i, o := range c.opened {
			if len(o.Faults) > 0 && (err == nil || o.address.Port() == "") {
				page, failure := b.Visit(c.visitOf(o.address))
				c.opened[i].before, err = page.Faults, errors.Join(err, failure)
			}
		}
		return err
	})
}

func (c *check) outcome() (outcome record.Outcome) {
	if len(c.opened)+len(c.notes) == 0 {
		return record.Outcome{Text: "No page has changed."}
	}
	pages := &record.Pages{}
	for _, note := range c.notes {
		pages.Unopened = append(pages.Unopened, c.Mask(note))
	}
	for _, o := range c.opened {
		page := record.Page{Address: c.Mask(nameOf(o.address))}
		for _, fault := range o.Faults {
			if slices.ContainsFunc(o.before, fault.IsLike) {
				page.Remarks = append(page.Remarks, fmt.Sprintf("before the change too: %s", c.Mask(fault.String())))
			} else {
				page.Faults = append(page.Faults, c.Mask(fault.String()))
			}
			pages.NeedsNetwork = pages.NeedsNetwork || fault.IsBlocked
		}
		if len(o.Blocked) > 0 {
			page.Remarks = append(page.Remarks, fmt.Sprintf("shown without what the sandbox blocked: %s", c.Mask(phrase.Listed(o.Blocked))))
			pages.NeedsNetwork = pages.NeedsNetwork || len(page.Faults) > 0
		}
		pages.Opened = append(pages.Opened, page)
		outcome.Pictures = append(outcome.Pictures, c.screenshotOf(o.Page, page.Address, picture.Screenshot)...)
	}
	slices.Reverse(outcome.Pictures) // acceptance leads with the last, and the first page matters most
	outcome.Pages, outcome.Text, outcome.ExitCode = pages, strings.Join(pages.Lines(), "\n"), min(pages.Failing(), 1)
	return outcome
}

func addEvidence(s *engine.State, e *record.Evidence) {
	last := lastCheck(s)
	switch {
	case last == nil:
	case last.Outcome.Ending != "":
		e.Pages = &record.Pages{Unopened: []string{fmt.Sprintf("The browser could not be used: %v", last.Outcome.Ending)}}
	case last.Outcome.Pages != nil:
		pages := *last.Outcome.Pages
		pages.IsStale = last.Outcome.RanOn != s.Fingerprint
		e.Pages = &pages
	}
}
