package diffview

import (
	"cmp"
	"fmt"
	"strings"

	"teamtui/exec/workspace"
)

// Patch returns the changes as `git apply` takes them.
func Patch(files ...File) string {
	var patch strings.Builder
	for _, f := range files {
		if f.Before != f.After || f.Created || f.Deleted || f.From != "" {
			newFileDiff(nil, f).writePatch(&patch)
		}
	}
	return patch.String()
}

func (d *fileDiff) writePatch(patch *strings.Builder) {
	from, to := quoted("a/"+cmp.Or(d.From, d.Path)), quoted("b/"+d.Path)
	fmt.Fprintf(patch, "diff --git %s %s\n", from, to)
	switch {
	case d.Created && workspace.IsScript(d.After):
		from = "/dev/null"
		patch.WriteString("new file mode 100755\n")
	case d.Created:
		from = "/dev/null"
		patch.WriteString("new file mode 100644\n")
	case d.Deleted:
		to = "/dev/null"
		patch.WriteString("deleted file mode 100644\n")
	case d.From != "":
		fmt.Fprintf(patch, "rename from %s\nrename to %s\n", quoted(d.From), quoted(d.Path))
	}
	if len(d.changes) == 0 {
		return
	}
	fmt.Fprintf(patch, "--- %s\n+++ %s\n", from, to)
	for _, hunk := range d.hunks() {
		fmt.Fprintf(patch, "@@ -%s +%s @@\n", lineRange(hunk, hunk[0].before, '+'), lineRange(hunk, hunk[0].after, '-'))
		for _, r := range hunk {
			patch.WriteByte(r.mark)
			if patch.WriteString(d.source(r)); !strings.HasSuffix(d.source(r), "\n") {
				patch.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
}

// lineRange is the first line and the number of lines of one side, which lacks the rows with the other's mark.
func lineRange(hunk []row, first int, other byte) string {
	n := 0
	for _, r := range hunk {
		if r.mark != other {
			n++
		}
	}
	return fmt.Sprintf("%d,%d", first+min(n, 1), n)
}

// quoted writes a path as git reads it.
func quoted(path string) string {
	var escaped strings.Builder
	for _, c := range []byte(path) {
		if c < ' ' || c == '"' || c == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	if escaped.Len() == len(path) && !strings.Contains(path, " ") {
		return path
	}
	return `"` + escaped.String() + `"`
}
