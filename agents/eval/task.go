// Package eval measures teams on tasks with hidden tests.
//
// Each attempt gets a workspace and a home of its own, so it neither uses nor changes the
// user's sessions, lessons, toolbox, grants or MCP servers. A task's hidden files enter the
// workspace only after the team has stopped, and no command can read where the tasks are kept.
// An attempt that the model's server or the machine prevented has no result, rather than a failure.
package eval

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"teamtui/internal/locale"
	"teamtui/internal/typed"
)

// maxBytes bounds the tasks of one file or folder, which are held in memory.
const maxBytes = 256 << 20

// Task is a request, and the test that decides whether it was met.
type Task struct {
	ID      string
	Request string
	Files   []File // what the workspace starts with
	Hidden  []File // laid over the workspace for Test
	Test    string // a shell command
	Prints  string // what the output of Test must contain
	Timeout time.Duration
	// Solution names the one file that is asked for, if there is such a file. Files has it if it is to be mended.
	Solution string
	// Sources are where it is kept, which a link can put outside the folder of the tasks.
	Sources []string `json:"-"`
}

// File has a path within the workspace.
type File struct {
	Path    string
	Content []byte
	Mode    fs.FileMode
}

// Load reads HumanEval or MBPP from a file, QuixBugs from an archive or a folder, or the user's own tasks from a folder.
func Load(path string) ([]Task, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, locale.Errorf("cannot read the tasks: %w", err)
	}
	load := loadPublished
	switch {
	case info.IsDir() && isQuixFolder(path):
		load = loadQuixFolder
	case info.IsDir():
		load = loadFolder
	case isArchive(path):
		load = loadQuixArchive
	}
	tasks, err := load(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(tasks) == 0 {
		return nil, locale.Errorf("%s has no tasks; give HumanEval, MBPP, QuixBugs, or a folder of folders that each have a %s", path, taskFile)
	}
	return tasks, nil
}

var errTooLarge = locale.Errorf("the tasks are over %d MB; split them", maxBytes>>20)

func readText(source io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(source, maxBytes+1))
	if len(text) > maxBytes {
		return nil, errTooLarge
	}
	return []byte(typed.Text(text)), err
}
