package eval

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"teamtui/agents/orders"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/typed"
	"teamtui/internal/yamlfile"
)

const (
	taskFile       = "task.yaml"
	defaultTimeout = 2 * time.Minute
)

// loadFolder reads one task's folder, or a folder of those.
func loadFolder(root string) ([]Task, error) {
	folders := []string{root}
	if entryNamed(root, taskFile) == "" {
		entries, err := os.ReadDir(root)
		if err != nil {
			return nil, err
		}
		folders = nil
		for _, entry := range entries {
			path := filepath.Join(root, entry.Name())
			if info, err := os.Stat(path); err == nil && info.IsDir() && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "__MACOSX" {
				folders = append(folders, path)
			}
		}
	}
	var tasks []Task
	room := int64(maxBytes)
	for _, folder := range folders {
		task, err := loadTask(folder, &room)
		if err != nil {
			return nil, locale.Errorf("the task %s: %w", task.ID, err)
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// entryNamed gives the path of a folder's entry whatever its letter case, or "".
func entryNamed(folder, name string) string {
	entries, _ := os.ReadDir(folder) // one that cannot be read has no such entry
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			return filepath.Join(folder, entry.Name())
		}
	}
	return ""
}

func loadTask(folder string, room *int64) (task Task, err error) {
	absolute, _ := filepath.Abs(folder)
	task = Task{ID: filepath.Base(absolute), Timeout: defaultTimeout}
	path := entryNamed(folder, taskFile)
	if path == "" {
		return task, locale.Errorf("it has no %s; write one with `request` and `test`, or move the folder away", taskFile)
	}
	if err := task.describe(path); err != nil {
		return task, err
	}
	if task.Files, err = readTree(entryNamed(folder, "files"), room); err != nil {
		return task, err
	}
	hidden := entryNamed(folder, "hidden")
	task.Sources = []string{folder, path, hidden}
	task.Hidden, err = readTree(hidden, room)
	return task, err
}

func (t *Task) describe(path string) error {
	text, err := typed.ReadFile(path, maxBytes)
	if err != nil {
		return err
	}
	advice := locale.Errorf("write `request: |` and `test: |`, each with its text indented below")
	file := yamlfile.File{Name: taskFile, Text: text, Advice: advice}
	root, err := file.Parse()
	if err != nil {
		return err
	} else if root.Shape == yamlfile.Scalar || root.Shape == yamlfile.List {
		return file.ErrorAt(root.Line, advice)
	}
	var timeout string
	targets := map[string]*string{"request": &t.Request, "test": &t.Test, "prints": &t.Prints, "timeout": &timeout}
	for _, field := range root.Items {
		target := targets[strings.ToLower(field.Key)]
		if target == nil {
			return file.ErrorAt(field.Line, locale.Errorf("%q is unknown; the keys are request, test, prints and timeout", field.Key))
		} else if field.Shape == yamlfile.List || field.Shape == yamlfile.Mapping {
			return file.ErrorAt(field.Line, locale.Errorf("this is not one text; write `%s: |`, with the text indented below", field.Key))
		}
		*target = strings.TrimSpace(field.Text)
	}
	if t.Timeout, err = settings.ParseTimeout(taskFile+": timeout", cmp.Or(timeout, t.Timeout.String())); err != nil {
		return err
	}
	switch {
	case t.Request == "" || t.Test == "":
		return locale.Errorf("in %s, give both `request`, for the team, and `test`, the command that decides", taskFile)
	case len(t.Request) > orders.MaxMessageSize:
		return locale.Errorf("the request is over %d MB; put the text under files/ and name it", orders.MaxMessageSize>>20)
	}
	return nil
}

// readTree reads the files under a folder, which may be "", and takes their size from room.
func readTree(folder string, room *int64) (files []File, err error) {
	if folder == "" {
		return nil, nil
	}
	tree := os.DirFS(folder)
	err = fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || workspace.IsDisposable(entry.Name())):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		case !entry.Type().IsRegular():
			return locale.Errorf("%s is not a plain file; put a copy in its place", path)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if *room -= info.Size(); *room < 0 {
			return errTooLarge
		}
		content, err := fs.ReadFile(tree, path)
		files = append(files, File{path, content, info.Mode().Perm() | 0o600})
		return err
	})
	if err != nil {
		return nil, locale.Errorf("in %s: %w", filepath.Base(folder), err)
	}
	return files, nil
}
