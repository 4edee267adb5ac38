package stories

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestLeavingPrintsHowToStartWhatWasBuilt(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + "## Run\n`sh greet.sh`")})
	d := w.sitDown("-C", "my app", "--gates", "none", "greet me").shows("Accept the work?").types("\x03")
	d.pty.Wait()
	if screen := strings.ReplaceAll(d.screen(), "\n", ""); !strings.Contains(screen, "Start what was built with: cd '") || !strings.Contains(screen, "/my app' && sh greet.sh") {
		t.Errorf("it left:\n%s", d.screen())
	}
}
