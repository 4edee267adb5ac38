package eval

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed" // for the Python programs
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/typed"
)

// The folders of QuixBugs that tasks are made from. That of the mended programs is never read.
const (
	quixPrograms = "python_programs"
	quixTests    = "python_testcases"
	quixCases    = "json_testcases"
)

var quixFolders = []string{quixPrograms, quixTests, quixCases}

//go:embed python/quixbugs_test.py
var quixTest string

// quixFiles holds the text of each file of quixFolders, by "folder/name".
type quixFiles map[string][]byte

func isArchive(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".tgz")
}

func isQuixFolder(root string) bool {
	return entryNamed(root, quixPrograms) != "" && entryNamed(root, taskFile) == ""
}

func loadQuixFolder(root string) ([]Task, error) {
	all, room := quixFiles{}, int64(maxBytes)
	for _, folder := range quixFolders {
		files, err := readTree(entryNamed(root, folder), &room)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			all.add(path.Join(folder, file.Path), file.Content)
		}
	}
	return all.tasks()
}

func loadQuixArchive(name string) ([]Task, error) {
	all, err := readQuixArchive(name, quixFolders...)
	if err != nil {
		return nil, locale.Errorf("cannot unpack it (%w); fetch it again, or name the unpacked folder", err)
	}
	return all.tasks()
}

// readQuixArchive reads the files of some folders, at whatever depth the archive has them.
func readQuixArchive(name string, folders ...string) (quixFiles, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	all, room, archive := quixFiles{}, int64(maxBytes), tar.NewReader(unzipped)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		if room -= header.Size; room < 0 {
			return nil, errTooLarge
		}
		folder := strings.ToLower(path.Base(path.Dir(header.Name)))
		if header.Typeflag != tar.TypeReg || !slices.Contains(folders, folder) {
			continue
		}
		content, err := io.ReadAll(archive)
		if err != nil {
			return nil, err
		}
		all.add(path.Join(folder, path.Base(header.Name)), content)
	}
}

func (all quixFiles) add(name string, content []byte) {
	all[strings.ToLower(name)] = []byte(typed.Text(content))
}

// tasks gives one task for each test file, in the order of their names.
func (all quixFiles) tasks() (tasks []Task, err error) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		program, isTest := strings.CutPrefix(name, quixTests+"/test_")
		if !isTest || path.Ext(program) != ".py" {
			continue
		}
		task, err := all.task(strings.TrimSuffix(program, ".py"))
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	if len(tasks) == 0 {
		return nil, locale.Errorf("it has no test in %s; give a whole copy of QuixBugs, or a folder of your own tasks", quixTests)
	}
	return tasks, nil
}

func (all quixFiles) task(id string) (Task, error) {
	program, test := id+".py", quixTests+"/test_"+id+".py"
	given, hidden := []string{quixPrograms + "/" + program}, []string{test}
	if bytes.Contains(all[test], []byte("from node import")) {
		given, hidden = append(given, quixPrograms+"/node.py"), append(hidden, quixTests+"/node.py")
	}
	if bytes.Contains(all[test], []byte("from load_testdata import")) {
		hidden = append(hidden, quixTests+"/load_testdata.py", quixCases+"/"+id+".json")
	}
	for _, name := range slices.Concat(given, hidden) {
		if _, found := all[name]; !found {
			return Task{}, locale.Errorf("%s is missing; give a whole copy of QuixBugs", name)
		}
	}
	task := Task{
		ID: id, Request: fmt.Sprintf("`%s` has a bug. Fix it, so that it does what its docstring says.", program),
		Solution: program, Test: "python3 hidden_test.py", Timeout: functionTimeout,
		Hidden: []File{{"hidden_test.py", []byte(quixTest), 0o644}, {"hidden_test.txt", []byte(test), 0o644}},
	}
	for _, name := range given {
		task.Files = append(task.Files, File{path.Base(name), all[name], 0o644})
	}
	for _, name := range hidden {
		task.Hidden = append(task.Hidden, File{name, all[name], 0o644})
	}
	return task, nil
}
