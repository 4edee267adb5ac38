package diffview

import (
	"cmp"
	"fmt"
	"strings"

	"teamtui/exec/workspace"
)

// Patch returns the changes as `git apply` takes them. Those that are not Patchable it names in comments, which git skips.
func Patch(files ...File) string {
	var lacks, patch strings.Builder
	for _, f := range files {
		switch {
		case !Patchable(f):
			fmt.Fprintf(&lacks, "# Left out, as it is binary or large: %s\n", quoted(f.Path))
		case f.Created == f.Deleted && f.Old().IsLink() != f.New().IsLink(): // git has no change of type
			newFileDiff(nil, workspace.Between(f.Path, f.Old(), workspace.Version{})).writePatch(&patch)
			newFileDiff(nil, workspace.Between(f.Path, workspace.Version{}, f.New())).writePatch(&patch)
		case !hasSameContent(f) || f.From != "" || changesGitMode(f):
			newFileDiff(nil, f).writePatch(&patch)
		}
	}
	return lacks.String() + patch.String()
}

// Patchable reports whether a patch can say the change without content that is in a blob.
func Patchable(f File) bool { return f.BeforeBlob == f.AfterBlob }

func gitMode(v workspace.Version) string {
	switch {
	case v.IsLink():
		return "120000"
	case isExecutable(v.Mode):
		return "100755"
	}
	return "100644"
}

func changesGitMode(f File) bool { return f.AfterMode != 0 && gitMode(f.Old()) != gitMode(f.New()) }

func (d *fileDiff) writePatch(patch *strings.Builder) {
	from, to := quoted("a/"+cmp.Or(d.From, d.Path)), quoted("b/"+d.Path)
	fmt.Fprintf(patch, "diff --git %s %s\n", from, to)
	switch {
	case d.Created && d.AfterMode == 0 && workspace.IsScript(d.After):
		from = "/dev/null"
		patch.WriteString("new file mode 100755\n")
	case d.Created:
		from = "/dev/null"
		fmt.Fprintf(patch, "new file mode %s\n", gitMode(d.New()))
	case d.Deleted:
		to = "/dev/null"
		fmt.Fprintf(patch, "deleted file mode %s\n", gitMode(d.Old()))
	case changesGitMode(d.File):
		fmt.Fprintf(patch, "old mode %s\nnew mode %s\n", gitMode(d.Old()), gitMode(d.New()))
	}
	if d.From != "" && !d.Created {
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
