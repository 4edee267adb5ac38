package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"teamtui/internal/scripted"
)

// tool is one of the programs that are compared.
type tool struct {
	name string
	// driver is the Python script that runs a peer.
	driver string
	// model makes the scripted model's side of one run.
	model func(program) answerer
}

type answerer = func(scripted.Request) (string, error)

var (
	teamtui = tool{"teamtui", "", teamtuiModel}
	metagpt = tool{"MetaGPT", "drivers/run_metagpt.py", metagptModel}
	ag2     = tool{"AG2", "drivers/run_ag2.py", ag2Model}
)

func teamtuiModel(p program) answerer {
	return func(r scripted.Request) (string, error) {
		if strings.Contains(r.Last(), "The tests miss") {
			return p.text("gaps") // the tests stay those that the peers deliver
		}
		task := r.Header.Get("X-Teamtui-Task")
		return p.only(func(m module) bool { return task == "" || task == fmt.Sprint("T", m.Number) }).text(r.Step)
	}
}

// metagptModel tells MetaGPT's actions apart by words of their prompts. A group catches the file that one is about.
func metagptModel(p program) answerer {
	actions := []struct {
		text   string
		prompt *regexp.Regexp
	}{
		{"result", regexp.MustCompile(`## Running Output`)},
		{"test", regexp.MustCompile(`## test_(\w+\.py): Write test code`)},
		{"review", regexp.MustCompile(`## Code to be Reviewed: (\w+\.py)`)},
		{"code", regexp.MustCompile(`## Code: (\w+\.py)\. Write code`)},
		{"tasks", regexp.MustCompile(`- Task list:`)},
		{"design", regexp.MustCompile(`- File list:`)},
		{"prd", regexp.MustCompile(`- Product Goals:`)},
	}
	return func(r scripted.Request) (string, error) {
		for _, action := range actions {
			if found := action.prompt.FindStringSubmatch(r.Last()); found != nil {
				return p.only(func(m module) bool { return len(found) == 1 || found[1] == m.File() }).text("metagpt " + action.text)
			}
		}
		return "", errors.New("the prompt is of no known action")
	}
}

// ag2Model picks the shortest order of speakers that delivers the program. The executor takes only the last message's files.
func ag2Model(p program) answerer {
	speakers := []string{"pm", "engineer", "executor", "qa", "executor", "reviewer"}
	if p.IsLarge() {
		speakers = slices.Insert(speakers, 1, "architect")
	}
	turn := -1
	return func(r scripted.Request) (string, error) {
		if !strings.Contains(r.Last(), "select the next role") {
			return p.text("ag2 " + speakers[turn])
		}
		if turn+1 == len(speakers) {
			return "", errors.New("the chat goes on after its last speaker")
		}
		turn++
		return speakers[turn], nil
	}
}
