package stories

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"teamtui/internal/scripted"
)

// Two saves around one exchange of a file leave the earlier one beside it, under this name.
const rescuedSuffix = ".teamtui-kept"

// busyHuman edits, adds and renames files and switches branch, at random moments.
type busyHuman struct {
	*world
	random *rand.Rand
	lines  []string // all that they have written
	draft  string   // a file of theirs, under its latest name
}

func (h *busyHuman) work() (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stopping:
				return
			case <-time.After(time.Duration(h.random.IntN(20)) * time.Millisecond):
				h.act()
			}
		}
	}()
	return func() { close(stopping); <-stopped }
}

func (h *busyHuman) act() {
	switch fresh := fmt.Sprintf("lib/mine%d.txt", h.random.Int()); h.random.IntN(6) {
	case 0:
		h.add(fresh)
	case 1:
		h.add(h.draft)
	case 2:
		if os.Rename(filepath.Join(h.dir, h.draft), filepath.Join(h.dir, fresh)) == nil {
			h.draft = fresh
		}
	case 3:
		_ = osexec.Command("git", "-C", h.dir, "checkout", "-q", "-").Run() // which git may refuse
	default:
		h.add("shared.txt")
	}
}

func (h *busyHuman) add(path string) {
	line := fmt.Sprintf("MINE %d.\n", len(h.lines))
	file, err := os.OpenFile(filepath.Join(h.dir, path), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		h.t.Error(err)
		return
	}
	defer file.Close()
	if _, err := file.WriteString(line); err == nil {
		h.lines = append(h.lines, line)
	}
}

func (h *busyHuman) hasLostNothing(when string) {
	h.t.Helper()
	var all, rescued strings.Builder
	_ = filepath.WalkDir(h.dir, func(path string, entry fs.DirEntry, err error) error {
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		data, _ := os.ReadFile(path)
		if strings.HasSuffix(path, rescuedSuffix) {
			rescued.Write(data)
		} else {
			all.Write(data)
		}
		return err
	})
	for _, line := range h.lines {
		if n := strings.Count(all.String(), line); n > 1 || n == 0 && !strings.Contains(rescued.String(), line) {
			h.t.Errorf("%s, %q is there %d times", when, line, n)
		}
	}
}

// newBusyRepository has two branches, and a file that a tool's command, an edit, a set-up command and the human all change.
func newBusyRepository(t *testing.T, seed int) (*world, *busyHuman) {
	code := goodCode + "shared.txt\n```\n<<<<<<< SEARCH\nsecond\n=======\nEDITED\n>>>>>>> REPLACE\n```\n\n" + command("sed -i s/third/SETUP/ shared.txt")
	for i := range 30 {
		code += file(fmt.Sprintf("lib/part%d.txt", i), fmt.Sprintf("part %d\n", i))
	}
	w := newWorld(t, scripted.Script{"code": {runs("sed -i s/first/TOOL/ shared.txt"), {Text: code}}})
	w.write("shared.txt", "first\n-\nsecond\n--\nthird\n---\nend\n")
	w.write("lib/old.txt", "old\n")
	w.commitAll()
	w.git("checkout", "-qb", "other")
	w.write("other.txt", "only here\n")
	w.git("add", "other.txt")
	w.git("commit", "-qm", "other")
	return w, &busyHuman{world: w, random: rand.New(rand.NewPCG(uint64(seed), 1)), draft: "draft.txt"}
}

// TEAMTUI_TEST_KILLS sets the number of sessions.
func TestAKillAtAnyMomentLosesNothingAndPaysForNothingTwice(t *testing.T) {
	sessions, err := strconv.Atoi(os.Getenv("TEAMTUI_TEST_KILLS"))
	if err != nil {
		sessions = 12
	}
	for seed := range sessions {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			w, human := newBusyRepository(t, seed)
			stop, random := human.work(), rand.New(rand.NewPCG(uint64(seed), 0))
			r := w.start("--gates", "none", "greet me")
			for range 1 + random.IntN(22) {
				if e, _ := r.next(); e.Type == "gate" {
					break
				}
			}
			time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
			r.kill()

			resumed := w.start("--resume", "last", "--commit")
			time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
			stop()
			resumed.approveToTheEnd()
			for _, e := range r.events {
				if e.Type == "reply" && e.Step != "code" && e.Step != "review" { // the human's edits can ask for another review
					w.called(e.Step, 1)
				}
			}
			human.hasLostNothing("after the commit")
			lacks(t, w.git("log", "--all", "-p"), "MINE")
			contains(t, w.git("show", "HEAD"), "+EDITED", "+SETUP", "+echo hello", "+part 0", "+part 29")
			if status := w.git("status", "--porcelain", "-uall"); strings.Contains(status, "part") || strings.Contains(strings.ReplaceAll(status, rescuedSuffix, ""), "teamtui") {
				t.Errorf("the commit left:\n%s", status)
			}

			w.rewind("spec")
			human.hasLostNothing("after the rewind")
			contains(t, w.read("shared.txt"), "first\n-\nsecond\n--\nthird\n")
			w.holds("lib/part0.txt", absent)
		})
	}
}

// approveToTheEnd passes every gate, and fails at one whose approval would replace the human's work.
func (r *run) approveToTheEnd() {
	r.t.Helper()
	for e, more := r.next(); more; e, more = r.next() {
		if e.Type == "gate" {
			lacks(r.t.(*testing.T), e.Notice, "conflict")
			r.decide(e, "approve", "")
		}
	}
	r.ends(0)
}
