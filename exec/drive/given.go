package drive

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"teamtui/exec/steps"
)

// So much is read of the files that the steps name.
const maxGiven = 4 << 20

// givenBy is the text that steps hand a program, without its spaces: their own, and that of the files in folder that they name.
func givenBy(list steps.List, folder string) string {
	var given strings.Builder
	for _, step := range list {
		given.WriteString(step.What)
		for _, word := range strings.FieldsFunc(step.What, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"';&|<=", r) }) {
			given.WriteString(headOf(folder, word, maxGiven-given.Len()))
		}
	}
	return withoutSpaces(given.String())
}

// headOf gives "" for all but a file within folder.
func headOf(folder, name string, size int) string {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return ""
	}
	defer root.Close()
	file, err := root.OpenFile(filepath.Clean(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	head, _ := io.ReadAll(io.LimitReader(file, int64(size))) // a part is better than none
	return string(head)
}
