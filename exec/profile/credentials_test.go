package profile

import (
	"strings"
	"testing"
)

func TestNoCredentialIsShown(t *testing.T) {
	token := "ghp_" + strings.Repeat("CANARY9x7Qz1", 3)
	for _, c := range []struct{ name, content, shown string }{
		{"users.csv", "\ufeffname;PASSWORD;age\r\nann;CANARY_1;3\r\nTotal;CANARY_2;4\r\n", `Row 1: "ann", "(hidden)", 3`},
		{"pins.csv", "name,api key\nann,7654321\n", `"api key": named for a credential`},
		{"settings.csv", "name,value\nregion,north\napi_token,CANARY_1\n", `"region", "north"`},
		{"notes.csv", "id,note\n1,it is at https://ann:CANARY_1@example.com\n2,the one we use now is " + token + "\n", "the one we use now is (hidden)"},
		{"users.jsonl", `{"name":"ann","authToken":"CANARY_1"}` + "\n" + `{"name":"bob","db":{"pass":"CANARY_2"}}` + "\n" + `"secret": CANARY_3`, `"bob"`},
		{"one.json", `{"username":"ann","key":"CANARY_1"}`, "ann"},
		{"usage.csv", "prompt_tokens,pass_rate,keyword\n7,0.5,cats\n", `7, 0.5, "cats"`},
	} {
		got := describe(t, c.name, c.content)
		if wantParts(t, got, c.shown); strings.Contains(got, "CANARY") || strings.Contains(got, "7654321") {
			t.Errorf("%s shows a credential:\n%s", c.name, got)
		}
	}
}
