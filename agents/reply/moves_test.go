package reply

import (
	"slices"
	"testing"
)

func TestAFilesBlockDeletesAndRenames(t *testing.T) {
	r := Read(md("Tidied.\r\n´´´files\r\ndelete old notes.txt\r\n\r\nRename ´a-b.py´->lib/a.py\r\n´´´\r\n"))
	if want := []Move{{"old notes.txt", ""}, {"a-b.py", "lib/a.py"}}; !slices.Equal(r.Moves, want) || r.Prose != "Tidied." || r.Problems != nil {
		t.Errorf("%+v", r)
	}
	if got, want := FormatMoves(r.Moves), md("´´´files\ndelete \"old notes.txt\"\nrename a-b.py -> lib/a.py\n´´´\n"); got != want {
		t.Errorf("formatted as %q", got)
	}
}

func TestAFaultyFilesBlockMovesNothing(t *testing.T) {
	for _, rest := range []string{"b.py\n´´´", "rename b.py\n´´´", "rename b.py -> **\n´´´", "delete b.py -> c.py\n´´´", "delete PATH\n´´´", "delete b"} {
		if r := Read(md("´´´files\ndelete a.py\n" + rest)); r.Moves != nil || len(r.Problems) != 1 {
			t.Errorf("%q: %+v", rest, r)
		}
	}
}
