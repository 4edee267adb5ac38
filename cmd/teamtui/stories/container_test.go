package stories

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestUnusableContainerIsRefusedBeforeAnyCall(t *testing.T) {
	w := newWorld(t, nil)
	w.env = append(w.env, "PATH="+t.TempDir())
	for advice, args := range map[string][]string{
		"builtin, docker or podman": {"run", "--sandbox", "lxc", "greet"},
		"add --sandbox docker":      {"run", "--image", "python", "greet"},
		"name one with --image":     {"demo", "--sandbox", "Podman"},
		"not the name of an image":  {"run", "--sandbox", "docker", "--image", "--privileged", "greet"},
		"docker is not on PATH":     {"run", "--sandbox", "docker", "--image", "python", "greet"},
	} {
		if output, status := w.plain("", args...); status != 2 || !strings.Contains(output, advice) {
			t.Errorf("teamtui %q exited %d with %q, want 2 and %q", args, status, output, advice)
		}
	}
	if err := os.WriteFile(filepath.Join(w.home, "config.yaml"), []byte("sandbox: podman\nsandbox_image: python\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	contains(t, w.unattended(2, "greet me").stopReason(), "podman is not on PATH")
	if len(w.model.Requests()) > 0 {
		t.Error("the model was called")
	}
}

func TestSessionStaysInItsContainer(t *testing.T) {
	image := os.Getenv("TEAMTUI_TEST_IMAGE")
	if image == "" {
		t.Skip("set TEAMTUI_TEST_IMAGE to an image, and TEAMTUI_TEST_ENGINES to docker, podman or both")
	}
	engine := strings.Fields(cmp.Or(os.Getenv("TEAMTUI_TEST_ENGINES"), "podman"))[0]
	w := newWorld(t, scripted.Script{"code": says(goodCode + command("ls /.teamtui/attendant >where"))})
	w.start("--sandbox", engine, "--image", image, "greet me").ends(3)

	whole := w.env
	w.env = append(w.env, "PATH="+t.TempDir())
	contains(t, w.unattended(2, "--resume", "last").stopReason(), "only --sandbox builtin leaves", "not on PATH")
	w.env = whole
	w.unattended(0, "--resume", "last")
	w.holds("where", "/.teamtui/attendant\n")

	w.unattended(0, "--resume", "last", "--sandbox", "builtin")
	w.env = append(w.env, "PATH="+t.TempDir())
	w.unattended(0, "--resume", "last")
}
