package reply

import "testing"

func TestARequestSaysThatItIsABugFix(t *testing.T) {
	for request, want := range map[string]bool{
		"Fix the parser": true, "it has a bug": true, "修复登录": true,
		"Add a fixed-width option": false, "add a fixture": false, "refactor the fix": false, "it should print JSON": false,
	} {
		if IsBugFix(request) != want {
			t.Errorf("%q: want %v", request, want)
		}
	}
}
