package diffview

import (
	"fmt"
	"io/fs"

	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/themes"
	"teamtui/ui/markdown/styled"
)

// withLinesOnly leaves the texts that can be compared line by line. A link has none, and a file
// whose new content is in a blob must not look emptied.
func withLinesOnly(f File) File {
	if f.Old().IsLink() || f.AfterBlob != "" {
		f.Before = ""
	}
	if f.New().IsLink() {
		f.After = ""
	}
	return f
}

// Summary says in one coloured line what the change does: the lines that it adds and removes, and all that lines cannot show.
func Summary(theme *themes.Theme, f File) string {
	lines := withLinesOnly(f)
	changes := compare(splitLines(lines.Before), splitLines(lines.After))
	return styled.Render([]styled.Line{summary(styled.For(theme), f, changes)})[0]
}

func summary(p *styled.Palette, f File, changes []change) (line styled.Line) {
	add := func(gap string, style styled.Style, text string) {
		if len(line) > 0 {
			line = append(line, p.Muted.Text(gap)...)
		}
		line = append(line, style.Text(text)...)
	}
	added, removed := count(changes)
	isEdit := f.IsText() && !f.Created && !f.Deleted && added+removed > 0
	if added > 0 || isEdit || f.Created && f.IsText() {
		add(" ", p.Added, fmt.Sprintf("+%d", added))
	}
	if removed > 0 || isEdit {
		add(" ", p.Removed, fmt.Sprintf("−%d", removed))
	}
	for _, remark := range remarks(f) {
		add("  ", p.Warning, remark)
	}
	return line
}

// remarks says what a diff of lines cannot.
func remarks(f File) (said []string) {
	old, next := f.Old(), f.New()
	if next.IsLink() {
		said = append(said, locale.F("link to %s", visible.Line(next.Text)))
	}
	if old.IsLink() && (!next.IsLink() || old.Text != next.Text) {
		said = append(said, locale.F("was a link to %s", visible.Line(old.Text)))
	}
	switch {
	case f.Ignored && (next.Blob != "" || old.Blob != ""): // stored apart whatever its size
	case next.Blob != "" && next.Blob != old.Blob:
		said = append(said, locale.T("binary or large, not shown"))
	case next.Blob == "" && old.Blob != "":
		said = append(said, locale.T("was binary or large"))
	}
	if mode := describeMode(f); mode != "" {
		said = append(said, mode)
	}
	if f.Ignored {
		said = append(said, locale.T("ignored"))
	}
	return said
}

func describeMode(f File) string {
	switch before, after := f.BeforeMode.Perm(), f.AfterMode.Perm(); {
	case f.Deleted || f.New().IsLink() || f.AfterMode == 0:
	case f.Created || f.Old().IsLink() || f.BeforeMode == 0:
		if isExecutable(after) {
			return locale.T("executable")
		}
	case before != after:
		return locale.F("mode %o → %o", uint32(before), uint32(after))
	}
	return ""
}

func isExecutable(mode fs.FileMode) bool { return mode&0o100 != 0 }

func hasSameContent(f File) bool {
	return f.Before == f.After && f.BeforeBlob == f.AfterBlob && f.Created == f.Deleted
}
