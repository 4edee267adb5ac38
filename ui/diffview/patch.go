package diffview

import (
	"cmp"
	"fmt"
	"strings"

	"teamtui/exec/patch"
)

// Patch returns the changes as `git apply` takes them. Those that are not Patchable it names in comments, which git skips.
func Patch(files ...File) string {
	var lacks, out strings.Builder
	for _, f := range files {
		switch {
		case !Patchable(f):
			fmt.Fprintf(&lacks, "# Left out, as it is binary or large: %s\n", quoted(f.Path))
		case f.Created == f.Deleted && f.Old().IsLink() != f.New().IsLink(): // git has no change of type
			newFileDiff(nil, patch.Between(f.Path, f.Old(), patch.Version{})).writePatch(&out)
			newFileDiff(nil, patch.Between(f.Path, patch.Version{}, f.New())).writePatch(&out)
		case !hasSameContent(f) || f.From != "" || changesGitMode(f):
			newFileDiff(nil, f).writePatch(&out)
		}
	}
	return lacks.String() + out.String()
}

// Patchable reports whether a patch can say the change without content that is in a blob.
func Patchable(f File) bool { return f.BeforeBlob == f.AfterBlob }

func gitMode(v patch.Version) string {
	switch {
	case v.IsLink():
		return "120000"
	case isExecutable(v.Mode):
		return "100755"
	}
	return "100644"
}

func changesGitMode(f File) bool { return f.AfterMode != 0 && gitMode(f.Old()) != gitMode(f.New()) }

func (d *fileDiff) writePatch(out *strings.Builder) {
	from, to := quoted("a/"+cmp.Or(d.From, d.Path)), quoted("b/"+d.Path)
	fmt.Fprintf(out, "diff --git %s %s\n", from, to)
	switch {
	case d.Created && d.AfterMode == 0 && patch.IsScript(d.After):
		from = "/dev/null"
		out.WriteString("new file mode 100755\n")
	case d.Created:
		from = "/dev/null"
		fmt.Fprintf(out, "new file mode %s\n", gitMode(d.New()))
	case d.Deleted:
		to = "/dev/null"
		fmt.Fprintf(out, "deleted file mode %s\n", gitMode(d.Old()))
	case changesGitMode(d.File):
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", gitMode(d.Old()), gitMode(d.New()))
	}
	if d.From != "" && !d.Created {
		fmt.Fprintf(out, "rename from %s\nrename to %s\n", quoted(d.From), quoted(d.Path))
	}
	if len(d.changes) == 0 {
		return
	}
	fmt.Fprintf(out, "--- %s\n+++ %s\n", from, to)
	for _, hunk := range d.hunks() {
		fmt.Fprintf(out, "@@ -%s +%s @@\n", lineRange(hunk, hunk[0].before, '+'), lineRange(hunk, hunk[0].after, '-'))
		for _, r := range hunk {
			out.WriteByte(r.mark)
			if out.WriteString(d.source(r)); !strings.HasSuffix(d.source(r), "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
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
