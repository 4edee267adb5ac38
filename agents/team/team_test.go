package team

import "testing"

func TestOnlyARealDisputeIsOne(t *testing.T) {
	team, err := Load(Default, Folders{})
	if err != nil {
		t.Fatal(err)
	}
	fix := team.Step("fix")
	for text, want := range map[string]bool{
		"## Dispute\nThe test expects 3.": true, "### 异议\n测试与规格不符": true, "## Dispute\nNone of the criteria asks for that.": true,
		"## Dispute\nNone.": false, "## Dispute\n无": false, "## Dispute\n": false, "I do not dispute it.": false,
	} {
		if got := team.Holds(*fix.Routes[0].When, fix, text); got != want {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func BenchmarkLoadDefault(b *testing.B) {
	folders := FoldersOf(b.TempDir(), b.TempDir())
	for b.Loop() {
		if _, err := Load(Default, folders); err != nil {
			b.Fatal(err)
		}
	}
}
