package eval

import (
	"regexp"
	"slices"
	"strings"

	"teamtui/agents/reply"
)

// delivered reads a bare reply generously where one file is asked for, so that the baseline does not lose by its form.
func delivered(text string, task Task) []reply.File {
	files := reply.Read(text).Files
	if task.Solution == "" {
		return files
	}
	blocks := codeBlocks(text)
	named := slices.IndexFunc(files, func(file reply.File) bool { return file.Path == task.Solution })
	if named >= 0 {
		// Its block may open with the file's name, which the reader has taken off.
		content := files[named].Content
		if i := slices.IndexFunc(blocks, func(block string) bool { return strings.HasSuffix(block, content) }); i >= 0 {
			blocks[i] = content
		}
	}
	solution := reply.File{Path: task.Solution, Content: text}
	if mended := mendedProgram(blocks, task); mended != "" {
		solution.Content = mended
	} else if named >= 0 {
		return files
	} else if i := slices.IndexFunc(blocks, func(block string) bool { return strings.Contains(block, "def ") }); i >= 0 {
		solution.Content = blocks[i]
	}
	return append(files, solution)
}

// codeBlocks gives the fenced blocks, without the margin that one has inside a list.
func codeBlocks(text string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?ms)^( *)```+[^\n]*\n(.*?)(?:^ *```|\\z)").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, regexp.MustCompile("(?m)^"+match[1]).ReplaceAllString(match[2], ""))
	}
	return blocks
}

// mendedProgram picks the block that replaces the task's file, or "" if there is no such file or block.
// A reply to a bug report often shows the fault first, and a part of the fix or an example last.
func mendedProgram(blocks []string, task Task) (best string) {
	i := slices.IndexFunc(task.Files, func(file File) bool { return file.Path == task.Solution })
	if i < 0 {
		return ""
	}
	original, most := string(task.Files[i].Content), 1
	functions := regexp.MustCompile(`(?m)^def \w+\(`).FindAllString(original, -1)
	for _, block := range blocks {
		defined := 0
		for _, function := range functions {
			if strings.Contains("\n"+block, "\n"+function) {
				defined++
			}
		}
		if isQuote := strings.Contains(original, strings.TrimSpace(block)); !isQuote && defined >= most {
			best, most = block, defined
		}
	}
	return best
}
