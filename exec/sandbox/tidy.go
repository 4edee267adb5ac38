package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"teamtui/exec/grant"
)

const (
	asideName = "set-aside"
	// coarsestClock is the longest step of a file system's times.
	coarsestClock = 2 * time.Second
)

// guard surveys the command's folders while its confinement is built. found waits for the result.
func guard(p plan) (found func() findings, tidyUp func()) {
	var guarded findings
	var surveying sync.WaitGroup
	changeable, started := map[string]findings{}, time.Now()
	if p.Level != "" {
		surveying.Go(func() {
			for _, folder := range append([]string{p.files()}, p.Folders...) {
				before := p.surveyFromCache(folder)
				guarded.add(before, p.files(), p.Workspace)
				if folder == p.files() {
					dropStaleBytecode(folder, before)
				}
				if folder == p.files() || slices.Contains(p.Write, folder) {
					changeable[folder] = before
				}
			}
		})
	}
	found = func() findings {
		surveying.Wait()
		return guarded
	}
	return found, func() {
		surveying.Wait()
		for folder, before := range changeable {
			tidy(p, folder, before, started)
		}
	}
}

// tidy takes out of a writable folder what a command must not leave there. A new
// .git or .env would act later, outside the sandbox.
func tidy(p plan, top string, before findings, started time.Time) {
	after, known := surveyUnlocking(p, top, before), before.protected()
	for _, path := range after.protected() {
		if slices.Contains(known, path) || !isPlanted(top, path, known) || !changedSince(path, started) {
			continue
		}
		name := relative(p.files(), path)
		if moved, err := setAside(p, path); err != nil {
			notify("%q appeared while the command ran; check it before you use the workspace: %v", name, err)
		} else {
			notify("commands may not create %q, so it was moved to %q", name, moved)
		}
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return
	}
	defer root.Close()
	for _, folder := range after.bytecode {
		if !slices.Contains(before.bytecode, folder) && changedSince(folder, started) {
			_ = root.RemoveAll(relative(top, folder)) // litter at worst
		}
	}
}

// surveyUnlocking opens the folders that a command has locked the search out of.
func surveyUnlocking(p plan, top string, before findings) findings {
	if unix.Access(top, unix.R_OK|unix.X_OK) != nil {
		unlock(top)
	}
	for passed := slices.Clone(before.locked); ; {
		after := survey(top, p.unsurveyed(), before.listings)
		locked := slices.DeleteFunc(slices.Clone(after.locked), func(folder string) bool { return slices.Contains(passed, folder) })
		if len(locked) == 0 || len(passed) > maxFolders {
			return after
		}
		for _, folder := range locked {
			unlock(folder)
		}
		passed = append(passed, locked...)
	}
}

// isPlanted spares what a new link merely points to: an ordinary file must not
// be carried off because a command linked .env to it.
func isPlanted(workspace, path string, known []string) bool {
	if !within(path, workspace) || path == workspace || strings.Contains(filepath.Base(path), "."+asideName) {
		return false
	}
	name := filepath.Base(path)
	return grant.IsReadOnlyName(name) || grant.IsEnvName(name) || slices.ContainsFunc(known, func(link string) bool { return realPath(link) == path })
}

// changedSince tells new paths from old ones that a bounded survey missed before.
func changedSince(path string, moment time.Time) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) == nil && time.Unix(stat.Ctim.Unix()).After(moment.Add(-coarsestClock))
}

// setAside never deletes, because the human may have made the path meanwhile.
func setAside(p plan, path string) (moved string, err error) {
	stamp := fmt.Sprint(time.Now().UnixNano())
	if errors.Is(unix.Access(filepath.Dir(path), unix.W_OK), fs.ErrPermission) {
		unlock(filepath.Dir(path))
	}
	moved = filepath.Join(p.Cache, asideName, stamp+filepath.Base(path))
	if os.MkdirAll(filepath.Dir(moved), 0o700) == nil && os.Rename(path, moved) == nil {
		return moved, nil
	}
	moved = path + "." + asideName + "-" + stamp // the cache is on another disk
	return moved, os.Rename(path, moved)
}

func unlock(folder string) {
	if info, err := os.Stat(folder); err == nil {
		_ = os.Chmod(folder, info.Mode()|0o700) // the step that needed it reports a failure
	}
}

// dropStaleBytecode removes bytecode that is no newer than its source. Python
// compares only sizes and whole seconds, so it can miss a quick edit.
func dropStaleBytecode(workspace string, found findings) {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return
	}
	defer root.Close()
	for _, folder := range found.bytecode {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			module, _, _ := strings.Cut(entry.Name(), ".")
			source, sourceErr := os.Stat(filepath.Join(filepath.Dir(folder), module+".py"))
			compiled, err := entry.Info()
			if sourceErr == nil && err == nil && !compiled.ModTime().After(source.ModTime()) {
				_ = root.Remove(relative(workspace, filepath.Join(folder, entry.Name())))
			}
		}
	}
}

func relative(workspace, path string) string { return strings.TrimPrefix(path, workspace+"/") }
