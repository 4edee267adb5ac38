package pane

import (
	"teamtui/exec/patch"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
)

// NewDiff is a page that lists changed files and then shows their diff. leftOut are those that cannot be shown.
func NewDiff(look *paint.Look, title string, changes []patch.Change, leftOut []string) *Page {
	s := &sheet{look: look, files: changedFiles(look, changes, nil)}
	s.part(s.fileList()...)
	if len(leftOut) > 0 {
		s.aside(locale.F("Not shown, being secret, too large, filtered by git or in another repository: %s.", listSome(leftOut)))
	}
	s.diff()
	page := &Page{Look: look, Title: title}
	page.Add(s.sections...)
	return page
}
