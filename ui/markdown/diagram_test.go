package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestAMermaidFenceIsDrawnOnceItIsClosed(t *testing.T) {
	const source = "```mermaid\ngraph LR\n%% why\n甲-->B\n"
	for text, want := range map[string]string{
		source:                              "╭ mermaid\n│ graph LR\n│ %% why\n│ 甲-->B",
		"a\n\n" + source + "```\nb":         "a\n\n┌────┐   ┌───┐\n│ 甲 ├──►│ B │\n└────┘   └───┘\nNot drawn: %% why\nb",
		source + "B->C\n```":                "╭ mermaid\n│ graph LR\n│ %% why\n│ 甲-->B\n│ B->C\nShown as source: its line 4 is not understood.",
		"- ```mermaid\n  graph\n  A\n  ```": "• ╭ mermaid\n  ┌───┐\n  │ A │\n  └───┘",
	} {
		if got := shown(text, 60); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestADiagramStreamsAndIsCopiedAsItsSource(t *testing.T) {
	code := "sequenceDiagram\n" + strings.Repeat("A->>B: 你好\n", 2*codeChunkLines)
	text := "Intro\n\n```mermaid\n" + code + "```\n\n```mermaid\npie\n```x\n```\nEnd"
	d := document("")
	for end := range len(text) + 1 {
		d.SetText(text[:end])
		if got, want := allLines(d, 40), allLines(document(text[:end]), 40); !slices.Equal(got, want) {
			t.Fatalf("after %q:\ngot  %q\nwant %q", text[:end], got, want)
		}
	}
	if got := Blocks(text)[0]; got != (Block{"mermaid", code}) {
		t.Errorf("got %q", got)
	}
}

func TestAHugeDiagramIsAllShownAsSource(t *testing.T) {
	got := shown("```mermaid\ngraph TD\n"+strings.Repeat("A-->B\n", 6000)+"```", 60)
	if strings.Count(got, "A-->B") != 6000 || !strings.HasSuffix(got, "Shown as source: it is over 16 KB.") {
		t.Errorf("it ends %q", got[len(got)-80:])
	}
}
