package git

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"teamtui/exec/checkpoint"
	"teamtui/exec/patch"
	"teamtui/exec/workspace"
	"teamtui/internal/shelltest"
)

var stories = flag.Int("stories", 12, "how many random stories to play")

// story is a team and a human at work in one repository. Each line that either writes is unique.
type story struct {
	*testing.T
	*rand.Rand
	w       *workspace.Workspace
	store   *checkpoint.Store
	serial  int
	history [][]change
	spans   []patch.Span
	humans  int // actions
}

func (s *story) script(who string) string {
	s.serial++
	names := []string{"a", "a", "a", "b", "b", "d/c", "e"}
	path, other, at := names[s.IntN(len(names))], names[s.IntN(len(names))], 1+s.IntN(9)
	line := fmt.Sprint(who, s.serial, "x")
	scripts := []string{
		fmt.Sprintf("edit '%ds/.*/%s/' %s", at, line, path),
		fmt.Sprintf("edit '%d{p;s/.*/%s/;}' %s", at, line, path),
		fmt.Sprintf("edit %dd %s", at, path),
		"echo " + line + " >>" + path,
	}
	scripts = append(slices.Repeat(scripts, 2), "mv "+path+" "+other, "rm "+path, "chmod +x "+path)
	if who == "human" {
		scripts = append(scripts, "save", "git add -A", "git stash -q", "git stash pop -q || git reset -q --hard", "git checkout -q -")
	}
	script := scripts[s.IntN(len(scripts))]
	s.Log(who, script)
	return "mkdir -p d; (test -e " + path + " || echo " + line + "new >" + path + "; " + script + ") >/dev/null 2>&1 || :; rmdir d 2>/dev/null || :"
}

func (s *story) maybeHuman() {
	if s.IntN(3) == 0 {
		s.humans++
		shelltest.Run(s, s.w.Dir(), saving+editing+s.script("human"))
	}
}

func (s *story) write() {
	changes := drafted(s, s.w, s.script("team"))
	s.maybeHuman()
	before := s.lines("human", onDisk)
	err := s.w.Apply(changes)
	if outdated, ok := errors.AsType[*patch.OutdatedError](err); ok {
		s.has(before, "human", onDisk, "a refused write")
		if s.Log(outdated); len(outdated.Conflicts) > 0 {
			return
		}
		changes = outdated.Changes
		err = s.w.Apply(changes)
	}
	span, recording := s.store.Record(changes)
	must(s, err, recording)
	s.history, s.spans = append(s.history, changes), append(s.spans, span)
}

const (
	onDisk = "cat a b d/c e 2>/dev/null || :"
	inHead = "git grep -h '' HEAD || :"
	whole  = "git status --porcelain -uall --no-renames; git ls-files --stage; git diff; grep -s '' a b d/c e || :"
)

func (s *story) lines(who, where string) []string {
	return slices.Sorted(slices.Values(regexp.MustCompile(who+`\d+x\w*`).FindAllString(shelltest.Run(s, s.w.Dir(), where), -1)))
}

func (s *story) has(lines []string, who, where, after string) {
	s.Helper()
	now := s.lines(who, where)
	for _, line := range lines {
		if !slices.Contains(now, line) {
			s.Fatalf("after %s, %s is missing from `%s`", after, line, where)
		}
	}
}

func (s *story) play(spans []patch.Span) patch.Plan {
	plan, err := s.store.Plan(spans)
	must(s, err, s.store.Restore(plan.Span))
	return plan
}

func (s *story) rewindAndReturn() {
	end, humans := shelltest.Run(s, s.w.Dir(), whole), s.lines("human", onDisk)
	var back []patch.Span
	for _, span := range slices.Backward(s.spans) {
		back = append(back, patch.Span{From: span.To, To: span.From})
	}
	plan := s.play(back)
	s.has(humans, "human", onDisk, "a rewind")
	if status := shelltest.Run(s, s.w.Dir(), "git status --porcelain"); s.humans == 0 && status != "" {
		s.Fatalf("a rewind left %s", status)
	}
	must(s, s.store.Restore(patch.Span{From: plan.Span.To, To: plan.Span.From}))
	if now := shelltest.Run(s, s.w.Dir(), whole); now != end {
		s.Fatalf("undoing the rewind gave\n%s\nwant\n%s", now, end)
	}
}

func (s *story) commit() {
	end, humans := shelltest.Run(s, s.w.Dir(), whole), s.lines("human", inHead)
	_, err := Commit(s.Context(), s.w, "Subject", s.history, nil)
	if s.Log("commit:", err); err != nil {
		isExpected := errors.Is(err, ErrNothingToCommit) || s.humans > 0 && strings.Contains(err.Error(), "the team")
		if !isExpected || shelltest.Run(s, s.w.Dir(), whole) != end {
			s.Fatalf("the commit failed, or changed something")
		}
		return
	}
	for _, line := range s.lines("human", inHead) {
		if !slices.Contains(humans, line) {
			s.Fatalf("%s was committed", line)
		}
	}
	s.has(s.lines("team", onDisk), "team", inHead, "a commit")
	if status := shelltest.Run(s, s.w.Dir(), "git status --porcelain"); s.humans == 0 && status != "" {
		s.Fatalf("a commit left %s", status)
	}
	if _, err := Commit(s.Context(), s.w, "Again", s.history, nil); err == nil {
		s.Fatalf("a second commit has %s", shelltest.Run(s, s.w.Dir(), "git show"))
	}
}

func TestRandomStoriesLoseAndCommitNothingOfTheHumans(t *testing.T) {
	for seed := range *stories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			top := prepare(t, editing+"seq 9 >a; seq 11 19 >b; save; git checkout -qb other; edit s/5/55/ a; save; git checkout -q -", "", nil)
			s := &story{T: t, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), w: open(t, top)}
			s.store = checkpoint.New(t.TempDir(), s.w)
			for range 1 + s.IntN(5) {
				s.maybeHuman()
				s.write()
			}
			s.maybeHuman()
			s.rewindAndReturn()
			s.commit()
		})
	}
}
