package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestBlocksKeepTheirCodeAsWritten(t *testing.T) {
	long, nested := strings.Repeat("\tx = 1  \r\n", 100), "# Title\n```sh\nls\n```\n"
	text := "Two:\n```py path=a.py\n" + long + "```\n```markdown\n" + nested + "```\n1. Run\n   ```\n   if a:\n     b\n   ```\n```c\nopen"
	want := []Block{{"py path=a.py", long}, {"markdown", nested}, {"", "if a:\n  b\n"}, {"c", "open"}}
	if got := Blocks(text); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
