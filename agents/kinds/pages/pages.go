// Package pages gives the team a browser. It opens the pages that a job has changed at the end of each
// round of checks, with no model, and it carries out the tools by which roles use a page, or read the web.
package pages

import (
	"context"
	"errors"
	"slices"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/browser"
	"teamtui/exec/grant"
	"teamtui/exec/picture"
	"teamtui/exec/sandbox"
	"teamtui/exec/steps"
)

func init() {
	engine.Register(engine.Kind{
		State: state{}, Observe: observe,
		Steps:    []engine.Hooks{{Call: offerTools, Brief: askToTry}},
		Services: []engine.Service{engine.Shows(runsOf), engine.Shows(showPages)},
		Execute:  layOut,
	})
	agents.Extend(func(host agents.Host) agents.Extension {
		s := session{host}
		return agents.Extension{Survey: s.survey, Execute: s.execute, Ran: wantNetwork}
	})
}

// sight is the Detail of a run of this kind. Effects are listed at every input, and the state is needed once.
type sight struct{ *engine.State }

func layOut(s *engine.State, work *engine.Execute) {
	if command := work.Run.Command; command.Builtin && !steps.StartsProgram(command.Script) {
		work.Detail = sight{s}
	}
}

// servers are those of the team's that listen.
type servers struct {
	ports   []record.Port
	script  string        // starts them all again
	outlets []grant.Grant // that they were given beyond the workspace's
}

func teamsServers(s *engine.State) (all servers) {
	for _, run := range s.ActiveRuns() {
		if run.Kind != record.ServerRun || run.Retired || len(run.Ports) == 0 {
			continue
		}
		all.ports, all.script = append(all.ports, run.Ports...), all.script+inBackground(run.Command.Script)
		all.outlets = append(all.outlets, slices.DeleteFunc(slices.Clone(run.Grants), func(g grant.Grant) bool { return !g.IsOutlet() })...)
		if run.Command.Network {
			all.outlets = append(all.outlets, grant.Grant{Kind: grant.Network})
		}
	}
	if all.script != "" {
		all.script += "wait"
	}
	return all
}

func inBackground(script string) string { return "(" + script + "\n) &\n" }

// approvedServers starts them all, whether or not they run now.
func approvedServers(s *engine.State) (script string) {
	for _, server := range engine.View[record.Servers](s) {
		script += inBackground(server.Script)
	}
	if script == "" {
		return ""
	}
	return script + "wait"
}

// session does the work outside the engine. It keeps nothing between runs, so an idle session holds no browser.
type session struct{ agents.Host }

func (s session) survey(_ engine.Survey, overview *engine.Overview) {
	_, err := browser.Find(s.Sandbox(), s.Settings.Browser)
	overview.Browser, overview.Search = err == nil, s.Settings.Search.Address != ""
}

func (s session) execute(ctx context.Context, work engine.Execute, spec sandbox.Spec) (engine.Executed, bool, error) {
	seen, isOwn := work.Detail.(sight)
	if !isOwn {
		return engine.Executed{}, false, nil
	}
	return s.CarryOut(ctx, work, func(ctx context.Context, _ func(string)) record.Outcome {
		r := run{s, ctx, seen.State, work, spec}
		if work.Run.Kind == record.PageRun {
			return r.checkPages()
		}
		return r.useTool()
	}), true, nil
}

func wantNetwork(_ engine.Execute, o *record.Outcome) {
	if network := (grant.Grant{Kind: grant.Network}); o.Pages.Failing() > 0 && o.Pages.NeedsNetwork && !slices.Contains(o.Wants, network) {
		o.Wants = append(o.Wants, network)
	}
}

// run is one run's work.
type run struct {
	session
	ctx   context.Context
	state *engine.State
	work  engine.Execute
	spec  sandbox.Spec
}

// withBrowser has one on the run's copy for as long as use takes. Nothing that it or its server writes is kept.
func (r run) withBrowser(options browser.Options, use func(*browser.Browser) error) error {
	program, err := browser.Find(r.Sandbox(), r.Settings.Browser)
	if err != nil {
		return err
	}
	if err := r.CheckExposure(r.work, options.Confinement(r.spec)); err != nil {
		return err
	}
	if r.spec.Copy.Places == nil {
		visit, err := r.Enter(r.ctx, r.work, &r.spec)
		if err != nil {
			return err
		}
		defer visit.Close()
	}
	b, err := browser.Start(r.ctx, r.Sandbox(), program, r.spec, options)
	if err != nil {
		return err
	}
	defer b.Close()
	return use(b)
}

func (r run) Mask(text string) string { return r.MaskFor(r.spec, text) }

// lacksBrowser reports a failure that installing one would mend.
func lacksBrowser(err error) bool {
	return errors.Is(err, browser.ErrMissing) || errors.Is(err, browser.ErrSnap) || errors.Is(err, browser.ErrNotSet)
}

// screenshotOf gives none for a visit that took none.
func (r run) screenshotOf(page browser.Page, name string, kind picture.Kind) []picture.Picture {
	shot, err := picture.New(r.Mask(name), page.Screenshot)
	if err != nil {
		return nil
	}
	shot.Kind = kind
	return []picture.Picture{shot}
}
