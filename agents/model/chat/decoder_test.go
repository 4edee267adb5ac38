package chat

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestDecodingDoesNotDependOnEarlierChunks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var shared decoder
		for range 10 {
			text, _ := json.Marshal(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`"content":"`, `\`, "a"})).Draw(t, "text"))
			line := fmt.Appendf(nil, rapid.SampledFrom([]string{
				`{"choices":[{"delta":{"content":%s}}]}`,
				`{"choices":[{"delta":{"content": %s},"finish_reason":"stop"}]}`,
				`{"choices":[{"delta":{"content":%s,"reasoning":"r"}}]}`,
				`{"x":{"content":%s},"choices":[{"delta":{"content":"a"}}]}`,
			}).Draw(t, "form"), text)
			got, err := shared.decode(line)
			want, _ := new(decoder).decode(line)
			if diff := cmp.Diff(want, got, cmp.AllowUnexported(content{})); err != nil || diff != "" {
				t.Fatal(err, diff)
			}
		}
	})
}
