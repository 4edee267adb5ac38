package scripted

import "testing"

func TestAnyEarlierPromptCanBeTheCachedOne(t *testing.T) {
	all, uncached := Sent([]Request{{Prompt: "abcd"}, {Prompt: "xy"}, {Prompt: "abcdef"}, {Prompt: "abZ"}, {Prompt: "x"}})
	if all != 16 || uncached != 4+2+2+1 {
		t.Errorf("got %d bytes, %d uncached", all, uncached)
	}
}
