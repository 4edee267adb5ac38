package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/picture"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/browser"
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
	path, err := m.viewed.write(p)
	if err != nil {
		m.warn(locale.Explain(err))
		return
	}
	m.tell(locale.F("Opening %s", path))
	m.inBackground(func() followUp {
		if browser.Open(path) {
			return func() {}
		}
		return func() { m.warn(locale.F("No viewer started; set $BROWSER, or open this yourself: %s", path)) }
	})
}

// viewedFiles holds the pictures that the human has opened, as the session has them.
// A screenshot has no other file, and one in the workspace may have changed since.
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
