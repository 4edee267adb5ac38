package memory_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"teamtui/agents/memory"
	"teamtui/internal/settings"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func filled(t testing.TB, lessons ...memory.Lesson) (store *memory.Store, path string) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data")
	store = memory.Open(settings.Dirs{Data: dir})
	must(t, store.Add(lessons))
	return store, filepath.Join(dir, "memory.db")
}

// recalled returns the ids of a role's lessons, in order.
func recalled(t *testing.T, store *memory.Store, project, request, role string) string {
	t.Helper()
	given, err := store.Recall(project, request, []string{role}, 400)
	must(t, err)
	var ids []string
	for _, l := range given[role] {
		ids = append(ids, fmt.Sprint(l.ID))
	}
	return strings.Join(ids, " ")
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestALessonReachesItsRoleInRelatedWorkOnly(t *testing.T) {
	store, _ := filled(t,
		memory.Lesson{Text: "Keep money in integer cents.", Role: "engineer", Project: "/shop", Topic: "write a python tool to add expenses"},
		memory.Lesson{Text: "Name tests after behaviour.", Role: "qa", Project: "/shop", Importance: 3},
		memory.Lesson{Text: "密码必须加盐。", Importance: 3, Topic: "写一个注册工具"},
		memory.Lesson{Text: "Call parseHTTPHeaders once.", Role: "pm"})
	for _, c := range [][4]string{
		{"/shop", "report on each expense", "engineer", "1"},
		{"/shop", "report on each expense", "pm", ""},
		{"/blog", "report on each expense", "engineer", ""},
		{"/shop", "write a python tool to add photos", "engineer", ""},
		{"/shop", "draw a maze", "qa", "2"},
		{"/blog", "draw a maze", "qa", ""},
		{"/blog", "重置密码", "qa", "3"},
		{"/blog", "写一个贪吃蛇工具", "qa", ""},
		{"", "fix ＨＴＴＰ", "pm", "4"},
		{"", "fix read_header", "pm", "4"},
	} {
		if got := recalled(t, store, c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: got lessons %q", c, got)
		}
	}
}

func TestRankingAndBudget(t *testing.T) {
	store, _ := filled(t,
		memory.Lesson{Text: "Round invoice tax.", Importance: 1},
		memory.Lesson{Text: "Sign invoice drafts.", Importance: 3},
		memory.Lesson{Text: "Date invoice copies."},
		memory.Lesson{Text: "Stamp invoice scans.", Updated: time.Now().AddDate(-1, 0, 0)})
	if got := recalled(t, store, "", "tax on invoices", "qa"); got != "1 2 3 4" {
		t.Errorf("ranked %q, want by relevance, importance, recency", got)
	}
	for budget, want := range map[int]int{0: 0, 15: 1, 400: 4} {
		given, err := store.Recall("", "invoices", []string{"qa", "pm"}, budget)
		if must(t, err); len(given["qa"]) != want || len(given["pm"]) != want {
			t.Errorf("%d tokens gave %v, want %d each", budget, given, want)
		}
	}
}

func TestARepeatRefreshesAndAnOppositeDoesNot(t *testing.T) {
	store, _ := filled(t, memory.Lesson{Text: "Use tabs, not spaces.", Importance: 3, Topic: "makefile"})
	for range 2 {
		must(t, store.Add([]memory.Lesson{
			{Text: "Use spaces, not tabs."}, {Text: "Use tabs, not spaces.", Role: "qa"}, {Text: "Use tabs, not spaces.", Project: "/shop"},
			{Text: "always use TABS not spaces", Topic: "linter"},
		}))
	}
	lessons, err := store.List()
	if must(t, err); len(lessons) != 4 || lessons[0].ID != 1 || lessons[0].Importance != 3 || lessons[0].Topic != "linter makefile" {
		t.Errorf("stored %+v", lessons)
	}
	fails(t, store.Update(memory.Lesson{ID: 2, Text: "Use tabs, not spaces"}), "lesson 1 says that already")
}

func TestEditingAndForgettingChangeWhatIsRecalled(t *testing.T) {
	store, path := filled(t, memory.Lesson{Text: "Sign invoices."})
	must(t, store.Update(memory.Lesson{ID: 1, Text: "Sign receipts."}))
	if old, now := recalled(t, store, "", "invoice", "qa"), recalled(t, store, "", "receipt", "qa"); old != "" || now != "1" {
		t.Errorf("the old word gives %q and the new %q", old, now)
	}
	must(t, store.Forget(1))
	must(t, store.Add([]memory.Lesson{{Text: "Sign receipts."}}))
	if got := recalled(t, store, "", "receipt", "qa"); got != "2" {
		t.Errorf("got %q, want a new id alone", got)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestNothingIsCreatedUntilALessonIsAdded(t *testing.T) {
	store, path := filled(t)
	recalled(t, store, "/shop", "invoice", "qa")
	fails(t, store.Forget(1), "no lesson 1")
	for want, l := range map[string]memory.Lesson{
		"empty": {Text: " "}, "301 characters": {Text: strings.Repeat("长", 301)}, "importance 4": {Text: "x", Importance: 4}, "whole path": {Text: "x", Project: "."},
	} {
		fails(t, store.Add([]memory.Lesson{{Text: "fine"}, l}), want)
	}
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		t.Error("the data folder exists")
	}
}

func TestWritersAndReadersShareTheFile(t *testing.T) {
	store, _ := filled(t)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			_, readErr := store.Recall("", "rule", []string{"qa"}, 400)
			if err := store.Add([]memory.Lesson{{Text: fmt.Sprint("rule ", i)}}); err != nil || readErr != nil {
				t.Error(err, readErr)
			}
		})
	}
	group.Wait()
	if lessons, err := store.List(); len(lessons) != 8 {
		t.Errorf("kept %d lessons: %v", len(lessons), err)
	}
}

func TestADamagedOrNewerFileIsNamed(t *testing.T) {
	store, path := filled(t, memory.Lesson{Text: "Sign invoices."})
	refused := func(want string) {
		t.Helper()
		_, err := store.Recall("", "invoice", []string{"qa"}, 400)
		fails(t, err, want)
		fails(t, store.Add([]memory.Lesson{{Text: "More."}}), want)
	}
	db, err := bbolt.Open(path, 0o600, nil)
	must(t, err)
	must(t, db.Update(func(tx *bbolt.Tx) error { return tx.Bucket([]byte("meta")).Put([]byte("version"), []byte("2")) }))
	must(t, db.Close())
	refused("upgrade teamtui")
	whole, err := os.ReadFile(path)
	must(t, err)
	head := 2 * os.Getpagesize()
	for _, content := range [][]byte{[]byte("text"), whole[:head], append(whole[:head:head], bytes.Repeat([]byte{0xAB}, len(whole)-head)...)} {
		must(t, os.WriteFile(path, content, 0o600))
		refused("restore the file from a backup")
	}
}
