package pages

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/record"
	"teamtui/exec/browser"
	"teamtui/exec/picture"
	"teamtui/exec/sandbox"
	"teamtui/exec/steps"
	"teamtui/exec/web"
	"teamtui/exec/workspace"
	"teamtui/internal/phrase"
)

// maxAnswer is what a role can page through.
const maxAnswer = 256 << 10

// useTool gives a failure as an outcome too, since the role can act on it.
func (r run) useTool() record.Outcome {
	outcome, err := r.carryOut(r.work.Run.Command.Script)
	if err != nil {
		outcome.ExitCode, outcome.Text = 1, phrase.Paragraphs(brief.CannotUse(err), outcome.Text)
		if r.work.Run.IsReplay() {
			outcome.Use = &record.Use{IsUnfit: true}
		}
	}
	outcome.Text = phrase.Truncate(r.Mask(outcome.Text), maxAnswer)
	return outcome
}

func (r run) carryOut(script string) (outcome record.Outcome, err error) {
	list, err := steps.Parse(script)
	if err != nil {
		return outcome, err
	}
	if list.UsesNetwork() {
		if !r.work.Run.Command.Network { // as after an edit at a gate that was not the network's
			return outcome, errors.New("that address is outside the sandbox, and has not passed the network's gate")
		}
		for i := range list {
			list[i].What = r.Mask(list[i].What)
		}
	}
	if list[0].Do == steps.Search {
		return r.search(list[0].What)
	}
	address, err := steps.Address(list[0].What)
	switch {
	case err != nil:
		return outcome, err
	case list[0].Do == steps.Fetch:
		text, err := web.Read(r.ctx, address)
		if err != nil {
			return outcome, err
		}
		return record.Outcome{Text: brief.Fetched(text)}, nil
	case steps.IsOutside(address):
		return r.browseOutside(address, list)
	}
	server := list.Server()
	isServed := address.Host != "" || strings.HasPrefix(address.Path, "/")
	if isServed && server == "" && (len(r.work.Layer) > 0 || r.work.Run.IsReplay()) {
		server = approvedServers(r.state) // the running one lacks the role's changes, and keeps what it was sent
	}
	return r.browse(address, list, r.inside(server))
}

func (r run) search(words string) (record.Outcome, error) {
	results, err := web.Searcher(r.Settings.Search).Search(r.ctx, words)
	if err != nil {
		return record.Outcome{}, err
	}
	var lines []string
	for _, result := range results {
		lines = append(lines, strings.TrimSpace(result.Title+"\n  "+result.Address+"\n  "+result.Excerpt))
	}
	return record.Outcome{Text: brief.Found(lines)}, nil
}

// inside is for the team's own pages, which reach other hosts only by a grant.
func (r run) inside(server string) browser.Options {
	options := browser.Options{Server: server}
	if r.spec.Network {
		options.Outside = web.Granted
	}
	return options
}

// browseOutside gives a stranger's scripts an empty folder in place of the copy, and no grant.
func (r run) browseOutside(address *url.URL, list steps.List) (record.Outcome, error) {
	empty, err := os.MkdirTemp("", "teamtui-browser-")
	if err != nil {
		return record.Outcome{}, err
	}
	defer sandbox.Remove(empty)
	r.spec = sandbox.Spec{Alone: true, Copy: sandbox.Copy{Places: map[string]string{workspace.RealPath(r.Dir): workspace.RealPath(empty)}}}
	return r.browse(address, list, browser.Options{Outside: web.Site(address), Away: true})
}

func (r run) browse(address *url.URL, list steps.List, options browser.Options) (outcome record.Outcome, err error) {
	err = r.withBrowser(options, func(b *browser.Browser) error {
		at, err := r.locate(b, address, options.Server != "")
		if err != nil {
			outcome.Text = brief.ServerPrinted(b.ServerOutput())
			return err
		}
		visit := browser.Visit{Address: at, Steps: list, WantsTree: true}
		if list.Reach() > 1 {
			visit.Lingers = list.Lingering(r.work.Run.IsReplay())
		}
		page, err := b.Visit(visit)
		if err != nil {
			return err
		}
		visited := brief.Visited{
			IsOutside: options.Away, Unfinished: page.Unfinished, Blocked: page.Blocked, Said: page.Said,
			NeedsServer: page.NeedsServer, Tree: page.Tree, ServerOutput: b.ServerOutput(),
		}
		for _, fault := range page.Faults {
			visited.Faults = append(visited.Faults, fault.String())
		}
		if outcome.Text = visited.Text(); len(page.Faults) > 0 || page.Unfinished != "" {
			outcome.ExitCode = 1
		}
		if options.Away {
			outcome.Pictures = r.screenshotOf(page, list[0].What, picture.Reference)
		} else {
			outcome.Pictures, outcome.Use = r.screenshotOf(page, nameOf(at), picture.Screenshot), r.useOf(list, page)
		}
		if use := outcome.Use; r.work.Run.IsReplay() && use != nil && !use.Crashed() && !use.IsUnfit {
			outcome.ExitCode = 0 // a refusal, say, may be the very fix
		} else if use != nil && use.IsUnfit {
			outcome.ExitCode = 1
		}
		return nil
	})
	return outcome, err
}

func (r run) useOf(list steps.List, page browser.Page) *record.Use {
	if page.IsIncomplete() {
		return &record.Use{IsUnfit: true}
	}
	crash, _ := page.Crash()
	return record.UseOf(list, page.Done, crash.Begun, r.Mask(crash.Text))
}

// locate takes a path for one on the role's own server or, if it starts with a slash, on the team's. Any other is a file.
func (r run) locate(b *browser.Browser, address *url.URL, hasServer bool) (*url.URL, error) {
	ports := teamsServers(r.state).ports
	if hasServer {
		var wanted []int
		if port, err := strconv.Atoi(address.Port()); err == nil {
			wanted = append(wanted, port)
		}
		forwards, err := b.Listening(wanted...)
		if err != nil {
			return nil, fmt.Errorf("the server did not start: %w", err)
		}
		ports = portsOf(forwards)
	}
	front := 0
	for i, port := range ports {
		// This also lets a new server compile.
		if (hasServer || len(ports) > 1) && ask(r.ctx, port, "/").isPage() {
			front = i
			break
		}
	}
	switch {
	case address.Host != "":
		return address, nil
	case !hasServer && (len(ports) == 0 || !strings.HasPrefix(address.Path, "/")):
		return browser.FileAddress(*address), nil
	}
	at := onServer(ports[front], "/"+strings.TrimPrefix(cmp.Or(address.Path, "/"), "/"))
	at.RawQuery, at.Fragment = address.RawQuery, address.Fragment
	return at, nil
}
