package pages

import (
	"path"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

// checkScript stays the same from round to round, so that a grant for it holds.
const checkScript = "browse the changed pages"

// The search for the pages that load a file reads so many, and follows so many imports.
const (
	maxSearched = 3000
	maxImports  = 5
)

// runsOf errs towards a run, which then looks more closely. A notebook's HTML is a report, and no page.
func runsOf(s *engine.State) record.PageRuns {
	changes, hasServers := engine.View[record.Work](s).Changes, len(engine.View[record.Servers](s)) > 0
	mayChangePage := func(change patch.Change) bool {
		return project.IsPage(change.Path) || s.Job.Overview.Pages && (project.IsAsset(change.Path) || hasServers && isCode(change.Path)) ||
			(hasServers || s.Program != "") && mayServePage(s, change)
	}
	if s.Team.HasKernel() || !slices.ContainsFunc(changes, mayChangePage) && s.LatestRun(record.PageRun, checkScript, s.Job.ID) == nil {
		return nil
	}
	return record.PageRuns{{Kind: record.PageRun, Command: reply.Command{Script: checkScript, Builtin: true}}}
}

func isCode(file string) bool { return project.IsSource(file) && !script.IsTest(file) }

var webServers = lazy.Regexp(`\b(?:flask|django|fastapi|aiohttp|tornado|bottle|http\.server|express|fastify|koa|hono|createServer|net/http|sinatra|axum|actix_web)\b`)

// mayServePage reports code that holds a page, or that is part of a web server in a workspace with pages.
func mayServePage(s *engine.State, change patch.Change) bool {
	if !isCode(change.Path) {
		return false
	}
	source := strings.ToLower(change.After)
	return strings.Contains(source, "<html") || strings.Contains(source, "<!doctype html") || s.Job.Overview.Pages && webServers().MatchString(change.After)
}

type reader func(path string) (text string, exists bool)

// concerned lists the changed pages, and then those that name a changed file, or a script or style that does.
func concerned(changes []patch.Change, listFiles func() []string, read reader) (pages []string) {
	var names []string
	for _, change := range changes {
		if project.IsPage(change.Path) && !change.Deleted {
			pages = append(pages, change.Path)
		} else if project.IsAsset(change.Path) {
			names = append(names, path.Base(change.Path))
		}
	}
	if len(names) == 0 {
		return pages
	}
	files := listFiles()
	unseen := slices.Concat(
		slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			return !project.IsHTML(file) || !project.IsPage(file) || slices.Contains(pages, file)
		}),
		slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !project.IsScriptOrStyle(file) || !project.IsAsset(file) }))
	unseen = unseen[:min(len(unseen), maxSearched)]
	for range maxImports {
		var next []string
		unseen = slices.DeleteFunc(unseen, func(file string) bool {
			text, _ := read(file)
			loadsOne := slices.ContainsFunc(names, func(name string) bool { return mentions(text, name) })
			if loadsOne && project.IsHTML(file) {
				pages = append(pages, file)
			} else if loadsOne {
				next = append(next, path.Base(file))
			}
			return loadsOne
		})
		if names = next; len(names) == 0 {
			break
		}
	}
	return pages
}

// mentions looks for a file's name at the start or after a slash of an address.
func mentions(text, name string) bool {
	for {
		at := strings.Index(text, name)
		if at < 0 {
			return false
		} else if at > 0 && strings.ContainsRune(`/"'(=`+"`", rune(text[at-1])) {
			return true
		}
		text = text[at+len(name):]
	}
}

var (
	templateFolder = lazy.Regexp(`(?i)(?:^|/)_?(?:templates|views|layouts|includes|partials)/`)
	// Double braces alone prove nothing, since Vue reads them in the browser.
	unbuilt  = lazy.Regexp(`\A---\r?\n|\{%[-\s]|<%[=\s-]|<\?php|%PUBLIC_URL%|(?:src|href)=["']?\{\{|=\s*\{\{|\{\{-?\s*(?:\.|range |define |template |[^}]*\|\s*(?:tojson|safe))|<script[^>]*\ssrc=["'][^"']*\.(?:tsx?|jsx|vue)["']`)
	bundlers = lazy.Regexp(`"(?:vite|webpack|parcel|react-scripts|next|nuxt|astro|@angular/core|@sveltejs/kit|@vue/cli-service|electron)"\s*:`)
)

// standsAlone reports whether a page is meant to be opened as the file that it is.
func standsAlone(file string, read reader) bool {
	text, _ := read(file) // one that is not UTF-8 is for the browser to judge
	if !project.IsHTML(file) || templateFolder().MatchString(file) || unbuilt().MatchString(text) {
		return false
	}
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		if manifest, exists := read(path.Join(folder, "package.json")); exists || folder == "." {
			return !bundlers().MatchString(manifest)
		}
	}
}
