package ui

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/exec/picture"
	"teamtui/internal/scripted"
)

func TestADroppedPictureIsShownAndOpened(t *testing.T) {
	outside, file := t.TempDir(), scripted.PNG(64, 40)
	viewer, dropped := filepath.Join(outside, "viewer.sh"), filepath.Join(outside, "my mock.png")
	for path, content := range map[string][]byte{viewer: []byte(`cp "$1" "$` + workspaceVariable + `/opened"`), dropped: file} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	a := start(t, scripted.Script{"spec": never}, "BROWSER=sh "+viewer, "COLORTERM=truecolor", "NO_COLOR=", "TMUX=").press("like").shows("› like")
	a.Paste("'" + dropped + "' ")
	a.shows(`like @"/`).press("enter").shows("▀", "not known to take pictures").asked("spec", "my mock.png, 64x40]")
	a.press("tab").shows("o open the picture").press("o").wrote("opened", string(file))
}

func TestPastedTextAttachesNoPictureFromOutside(t *testing.T) {
	private := filepath.Join(t.TempDir(), "passport.png")
	if err := os.WriteFile(private, scripted.PNG(64, 40), 0o600); err != nil {
		t.Fatal(err)
	}
	a := start(t, scripted.Script{"spec": never}).press("fix").shows("› fix")
	a.Paste(" @" + private + " and @/assets/logo.png")
	a.shows("Pasted text attaches no picture").press("enter").asked("spec", "fix "+private+" and @/assets/logo.png")
}

// screenshot is a step's, as a check of the pages takes one.
type screenshot picture.Picture

func (s screenshot) Handle(st *engine.Stepper) error {
	st.RecordScreenshots(st.Team.Step("check"), picture.Picture(s))
	return nil
}

// painted gives a model a message, and the pictures that it then paints.
func painted(m *model, msg tea.Msg) tea.View {
	m.body.stale = true
	m.handle(msg)
	m.overlays.sync()
	m.arrange()
	m.redraw()
	for _, job := range m.gallery.Jobs() {
		job()()
	}
	m.body.stale = true
	return m.View()
}

// inGate lists the images of a view that lie in the gate's pane, and checks that none lies on text.
func inGate(t *testing.T, m *model, view tea.View) (images []tea.Image) {
	t.Helper()
	lines := strings.Split(view.Content, "\n")
	for _, shown := range view.Images {
		for y := shown.Clip.Min.Y; y < shown.Clip.Max.Y; y++ {
			if under := ansi.Strip(ansi.Cut(lines[y], shown.Clip.Min.X, shown.Clip.Max.X)); under != strings.Repeat(" ", shown.Width) {
				t.Fatalf("a picture lies on %q in:\n%s", under, ansi.Strip(view.Content))
			}
		}
		if shown.Clip.In(m.layout.inside(m.gates)) {
			images = append(images, shown)
		}
	}
	return images
}

func TestAcceptanceSetsThePictureBesideTheResult(t *testing.T) {
	m := newTestModel(t, nil)
	settle(t, m, engine.SetRules{Rules: engine.Rules{Mode: engine.NoGates, AllowExposed: true}})
	settle(t, m, orders.Say{Text: "greet me", Pictures: []picture.Picture{picture.Of("mock.png", scripted.PNG(320, 200))}})
	m.focusOn(m.gates)
	m.gates.Reset() // settle drops the commands that would paint its pictures
	if text := ansi.Strip(painted(m, tea.WindowSizeMsg{Width: 80, Height: 40}).Content); !strings.Contains(text, "No screenshot of the result") || !strings.Contains(text, "▀") {
		t.Errorf("with no screenshot:\n%s", text)
	}
	shot := picture.Of("/index.html", scripted.PNG(320, 201))
	shot.Kind, shot.Caption = picture.Screenshot, "Prices\x1b[2J"
	settle(t, m, screenshot(shot))
	m.gates.Reset()
	if guessed := painted(m, tea.ImageSupportMsg{Protocol: tea.ImageProtocolSixel, CellWidth: 8, CellHeight: 16}); len(guessed.Images) > 0 {
		t.Error("sixel is drawn although the size of a cell is only a guess")
	}
	view := painted(m, uv.CellSizeEvent{Width: 8, Height: 16})
	pair := inGate(t, m, view)
	if len(pair) != 2 || pair[0].Y != pair[1].Y || pair[0].Image.Bounds().Size() != image.Pt(8*pair[0].Width, 16*pair[0].Height) || !strings.Contains(view.Content, "/index.html · Prices␛[2J") {
		t.Fatalf("%d pictures in:\n%s", len(pair), ansi.Strip(view.Content))
	}
	if stacked := inGate(t, m, painted(m, tea.WindowSizeMsg{Width: 60, Height: 70})); len(stacked) != 2 || stacked[0].X != stacked[1].X {
		t.Errorf("in a narrow pane: %+v", stacked)
	}

	if len(inGate(t, m, painted(m, tea.WindowSizeMsg{Width: 80, Height: 24}))) == 0 {
		t.Error("on a small screen the pictures begin out of sight")
	}
	clipped := false
	for range 30 {
		for _, shown := range inGate(t, m, painted(m, keys("down")[0])) {
			clipped = clipped || shown.Y < shown.Clip.Min.Y
		}
	}
	if painted(m, keys("g")[0]); !clipped || len(painted(m, keys("?")[0]).Images) > 0 {
		t.Errorf("a picture that scrolls out is clipped: %v; and none may lie on the help", clipped)
	}
	painted(m, keys("esc")[0])

	painted(m, tea.ImageSupportMsg{Protocol: tea.ImageProtocolKitty, CellWidth: 8, CellHeight: 16})
	for name, draws := range map[string]bool{"kitty(0.26.5)": false, "kitty(0.28.0)": true, "ghostty 1.2.0": true} {
		if got := len(painted(m, tea.TerminalVersionMsg{Name: name}).Images) > 0; got != draws {
			t.Errorf("%s gets images: %v", name, got)
		}
	}
	checkSizes(t, "acceptance with pictures", m)
}
