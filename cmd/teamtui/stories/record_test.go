package stories

import (
	"archive/tar"
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	osexec "os/exec"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"teamtui/internal/scripted"
)

var recordAs = flag.String("record", "", "store sessions of TEAMTUI_TEST_BINARY at every gate, as this release's archive")

// recordingFolder is in every stored session, so it says nothing about the machine.
const recordingFolder = "/tmp/teamtui-released"

// detours are replies that come before the faultless ones, so that a job meets every step and every kind of gate.
var detours = map[string]scripted.Script{
	"default": {"spec": says("Whom should it greet?"), "T1": {runs("echo looked"), {Text: badCode}}, "review": says(askingReview)},
	"company": {"T1": says(badCode), "review": says(askingReview)},
	"panel":   {"alpha": says(badCode), "beta": says(badCode), "gamma": says(badCode)},
	"solo":    {"code": {{Calls: []scripted.Call{toolUse("mcp__docs__find")}}, {Text: badCode + tests + command("sleep 0.5")}}},
	"chat":    {"talk": says("Write greet.sh."), "code": says(badCode + chatCheck)},
	"data":    {"review": says("## Answer\nIt is unchecked.\n## Verdict\nchanges")},
}

func TestRecordGates(t *testing.T) {
	if *recordAs == "" {
		t.Skip("only with -record; see " + gateArchives)
	}
	files := map[string][]byte{}
	for team, detour := range detours {
		t.Run(team, func(t *testing.T) {
			script := faultlessScript(team)
			for step, replies := range detour {
				script[step] = slices.Concat(replies, script[step])
			}
			w := gateWorld(t, team, script)
			w.dir = filepath.Join(recordingFolder, "project")
			t.Cleanup(func() { _ = os.RemoveAll(recordingFolder) })
			w.write("notes.txt", "Be kind.\n")
			w.recordGates(team, files)
		})
	}
	if t.Failed() {
		return
	}
	if err := writeArchive(filepath.Join(gateArchives, *recordAs+".tar.bz2"), files); err != nil {
		t.Fatal(err)
	}
}

// recordGates takes one decision in each run, and adds what the run before it left to files.
func (w *world) recordGates(team string, files map[string][]byte) {
	w.start("--gates", "every", "--team", team, "greet me").ends(3)
	isRejected, isInterrupted := false, false
	for n := 1; ; n++ {
		left := w.storedFiles()
		r := w.start("--resume", "last")
		gate := r.await("gate")
		for name, data := range left {
			files[fmt.Sprintf("%s/%02d-%s/%s", team, n, gateName(gate), name)] = data
		}
		switch {
		case gate.Step == "fix" && team != "solo" && !isRejected: // a correction, from which lessons are drawn
			isRejected = true
			r.decide(gate, "reject", "be kinder")
		case slices.Contains(gate.Commands, "sleep 0.5") && !isInterrupted:
			isInterrupted = true
			r.pass(gate)
			r.await("command")
			r.kill()
			r = w.start("--resume", "last")
		default:
			r.pass(gate)
		}
		r.exitStatus()
		isAccepted := r.events[len(r.events)-1].Type == "accepted"
		lessonsWait := gate.Kind == "acceptance" && slices.Contains(r.gateSteps(), "reflect")
		if isAccepted && !lessonsWait {
			return
		}
	}
}

// storedFiles are those of the workspace and of teamtui's data, without its caches.
func (w *world) storedFiles() map[string][]byte {
	files := map[string][]byte{}
	for name, folder := range map[string]string{"home/data": filepath.Join(w.home, "data"), "project": w.dir} {
		tree := os.DirFS(folder)
		err := fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[path.Join(name, file)], err = fs.ReadFile(tree, file)
			}
			return err
		})
		if err != nil {
			w.t.Fatal(err)
		}
	}
	return files
}

func writeArchive(path string, files map[string][]byte) error {
	var plain bytes.Buffer
	archive := tar.NewWriter(&plain)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name])), Mode: 0o644}) // Close repeats any error
		_, _ = archive.Write(files[name])
	}
	if err := archive.Close(); err != nil {
		return err
	}
	compress := osexec.Command("bzip2", "-9")
	compress.Stdin = &plain
	packed, err := compress.Output()
	if err != nil {
		return err
	}
	return os.WriteFile(path, packed, 0o644)
}
