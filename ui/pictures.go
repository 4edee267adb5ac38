package ui

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/agents/staging"
	"teamtui/exec/picture"
	"teamtui/internal/locale"
	"teamtui/internal/typed"
	"teamtui/internal/visible"
	"teamtui/ui/browser"
	"teamtui/ui/mention"
)

// paintPictures draws ahead of View, since only drawing tells which pictures are in sight, and at what size.
func (m *model) paintPictures() {
	if m.size.X == 0 {
		return
	}
	m.gallery.Zoomed = m.zoomed
	offered := showsPicture(m)
	if m.redraw(); showsPicture(m) != offered {
		m.arrange() // for the hint of its key
	}
	if ask := m.gallery.Ask(); ask != nil {
		m.schedule(ask)
	}
	for _, job := range m.gallery.Jobs() {
		m.inBackground(func() followUp { return job() })
	}
}

// pastedInMessage is what a paste adds to a message. Of pictures outside the workspace it attaches only those that were dragged in.
func (m *model) pastedInMessage(before, paste string) string {
	text, names := staging.WithoutOutsidePictures(paste, m.Session.Settings().Workspace)
	if len(names) > 0 {
		m.warn(locale.F("Pasted text attaches no picture from outside the workspace. To attach %s, type @ before it.", names[0]))
	}
	return mention.Dropped(before, text)
}

// picturesInFocus lists those in sight in the pane that has the focus.
func (m *model) picturesInFocus() (pictures []picture.Picture) {
	for _, sighted := range m.body.pictures {
		isListed := slices.ContainsFunc(pictures, func(p picture.Picture) bool { return p.ID == sighted.ID })
		if m.focus != nil && m.layout.at(sighted.Area.Min) == m.focus && !isListed {
			pictures = append(pictures, sighted.Picture)
		}
	}
	return pictures
}

func showsPicture(m *model) bool { return len(m.picturesInFocus()) > 0 }

func (m *model) choosePicture() {
	var options []option
	for _, p := range m.picturesInFocus() {
		options = append(options, option{visible.Line(p.Name), visible.Line(p.Caption), func() { m.openPicture(p) }})
	}
	m.askIfSeveral("", locale.T("Open which picture?"), options)
}

func (m *model) openPicture(p picture.Picture) {
	stored, err := m.viewed.write(p)
	if err != nil {
		m.warn(locale.Explain(err))
		return
	}
	m.tell(locale.F("Opening %s", p.Name))
	dir := m.Session.Settings().Workspace
	m.inBackground(func() followUp {
		path := cmp.Or(originalOf(p, dir), stored)
		if browser.Open(path) {
			return func() {}
		}
		return func() { m.warn(locale.F("No viewer started; set $BROWSER, or open this yourself: %s", path)) }
	})
}

// originalOf is the file that a picture was read from, at its full size, or "" unless that still gives this very picture.
func originalOf(p picture.Picture, workspace string) string {
	path, err := typed.PathFrom(workspace, p.Name)
	if err != nil {
		return ""
	}
	if info, err := os.Stat(path); err != nil || !picture.IsFile(path) || !info.Mode().IsRegular() || info.Size() > picture.MaxFileSize {
		return ""
	}
	file, _ := os.ReadFile(path) // one that cannot be read gives no picture
	parts, _ := picture.Parts(p.Name, file)
	if !slices.ContainsFunc(parts, func(part picture.Picture) bool { return part.ID == p.ID }) {
		return ""
	}
	return path
}

// viewedFiles holds the pictures that the human has opened, as the session has them, until teamtui ends.
type viewedFiles struct{ dir string }

func (v *viewedFiles) write(p picture.Picture) (path string, err error) {
	if v.dir == "" {
		v.dir, err = os.MkdirTemp("", "teamtui-")
	}
	path = filepath.Join(v.dir, p.ID+"."+strings.TrimPrefix(picture.MediaType(p.Data), "image/"))
	if err == nil {
		err = os.WriteFile(path, p.Data, 0o600)
	}
	if err != nil {
		return "", locale.Errorf("cannot write the picture for its viewer: %w; set TMPDIR to a folder that you can write", err)
	}
	return path, nil
}

func (v *viewedFiles) remove() {
	if v.dir != "" {
		_ = os.RemoveAll(v.dir) // the system clears what is left
	}
}
