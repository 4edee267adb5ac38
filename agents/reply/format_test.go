package reply

import (
	"flag"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"teamtui/agents/patchtext"
	"teamtui/exec/script"
)

func TestFormatWritesThePlainFormWhereItCan(t *testing.T) {
	got := Format("Done.", []File{{"a.py", "x\n"}}, []Command{{Script: "pytest", Check: true, Criteria: []string{"AC1"}}})
	if want := md("Done.\n\n´´´´python path=a.py\nx\n´´´´\n\n´´´sh check AC1\npytest\n´´´\n"); got != want {
		t.Errorf("got %q", got)
	}
}

func TestFormatReadsBack(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n", "\n", "\n", "\r\n", " ", "```", "````", "~~~", "```sh run\n", "```py path=a.py\n", "a.py", "README.md", "# ... rest unchanged\n", `"""`, "$ ", ":",
		"<<<<<<< SEARCH\n", "=======\n", ">>>>>>> REPLACE\n", " literal", " no-final-newline", "path/to/", "pip install x", "\ufeff", "\xff", "```markdown\n",
		"```files\ndelete a.py\n```\n", " -> ", "PATH",
		"<think>\n", "</think>\n", "*** Begin Patch\n*** Delete File: a.py\n", "*** End Patch\n", "--- a/a.py\n+++ b/a.py\n@@\n-x\n", "(a)/[b] $c",
	}))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 8), func(s []string) string { return strings.Join(s, "") })
	file := rapid.Custom(func(t *rapid.T) File { return File{text.Draw(t, "path"), text.Draw(t, "content")} })
	command := rapid.Custom(func(t *rapid.T) Command {
		c := Command{Script: text.Draw(t, "script"), Check: rapid.Bool().Draw(t, "check")}
		c.Network = rapid.Bool().Draw(t, "network") || script.UsesNetwork(c.Script)
		if c.Check {
			c.Criteria = rapid.SampledFrom([][]string{nil, {"AC2"}, {"AC10", "AC1.2"}}).Draw(t, "criteria")
		} else {
			c.Serve = rapid.Bool().Draw(t, "serve")
		}
		return c
	})
	move := rapid.Custom(func(t *rapid.T) Move { return Move{"a" + text.Draw(t, "from"), text.Draw(t, "to")} })
	rapid.Check(t, func(t *rapid.T) {
		files := rapid.SliceOfNDistinct(file, 0, 4, func(f File) string { return path.Clean(f.Path) }).Draw(t, "files")
		commands := rapid.SliceOfN(command, 0, 3).Draw(t, "commands")
		formatted := Format(text.Draw(t, "prose"), files, commands)
		moves := rapid.SliceOfN(move, 0, 2).Draw(t, "moves")
		formatted += "\n" + FormatMoves(moves)
		r := Read(formatted)
		same := func(a, b Command) bool { return reflect.DeepEqual(a, b) }
		if !slices.Equal(r.Files, files) || !slices.EqualFunc(r.Commands, commands, same) || !slices.Equal(r.Moves, moves) || r.Problems != nil || r.Edits != nil || r.Patches != nil {
			t.Fatalf("%q reads as %+v", formatted, r)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, text := range recorded(f) {
		f.Add(text)
	}
	f.Add(md(good + "## Goal\n- AC1: x\n´´´sh check AC1\n$ ls\n´´´"))
	f.Add("a\n<think></think>")
	for text := range patches {
		f.Add(md(text))
	}
	f.Add(md("File: app/(shop)/my $id.tsx\n´´´ts\nx\n´´´\n<thought>\n" + good + "</thought>\nLet me go on:"))
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, quote := range Quotes(text) {
			if quote.Start < end || quote.End < quote.Start || quote.End > len(text) {
				t.Errorf("the quote %+v follows byte %d", quote, end)
			}
			end = quote.End
		}
		if Announced(text+"\nShall I go on?") != NoIntent {
			t.Error("a question counts as an announcement")
		}
		for _, section := range Sections(text, headings) {
			Choice(section, verdicts)
		}
		for _, line := range strings.Split(strings.Join(append(contentsOf(text), Program(text)), "\n"), "\n") {
			if !strings.Contains(text, line) {
				t.Errorf("%q is not in the reply", line)
			}
		}
		Findings("- "+text, nil)
		for _, c := range Criteria(text) {
			if c.ID == "" || c.Text == "" {
				t.Errorf("criterion %+v", c)
			}
		}
	})
}

// contentsOf lists all that a reply delivers.
func contentsOf(text string) []string {
	r := Read(text)
	var contents []string
	for _, file := range r.Files {
		contents = append(contents, file.Content)
	}
	for _, e := range r.Edits {
		contents = append(contents, e.Old, e.New)
	}
	for _, p := range r.Patches {
		for _, file := range p.Files {
			contents = append(contents, file.Content)
			for _, hunk := range file.Hunks {
				contents = append(contents, hunk.Old(), hunk.New())
			}
			_, _ = patchtext.Apply(text, file.Hunks) // it may miss, but not panic
		}
	}
	contents = append(contents, r.Strays...)
	for _, c := range r.Commands {
		contents = append(contents, c.Script)
	}
	return contents
}
