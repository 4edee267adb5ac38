package client

import (
	"math"
	"testing"
	"time"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
)

func TestUsage(t *testing.T) {
	const counts = `"prompt_tokens":10,"completion_tokens":5`
	after := func(rest string) string {
		return finishing("stop") + `data: {"choices":[],"usage":{` + counts + rest + "}\n\n"
	}
	plain, cached := model.Usage{Input: 10, Output: 5}, model.Usage{Input: 10, Cached: 4, Output: 5}
	for name, test := range map[string]struct {
		stream string
		want   model.Usage
	}{
		"absent":            {stopping, model.Usage{}},
		"on the finish":     {`data: {"choices":[{"finish_reason":"stop"}],"usage":{` + counts + "}}\n", plain},
		"inside the choice": {`data: {"choices":[{"finish_reason":"stop","usage":{` + counts + "}}]}\n", plain},
		"on every chunk":    {`data: {"choices":[],"usage":{"prompt_tokens":10,"completion_tokens":1}}` + "\n" + after("}"), plain},
		"null details":      {after(`,"prompt_tokens_details":null}`), plain},
		"OpenAI cache":      {after(`,"prompt_tokens_details":{"cached_tokens":4}}`), cached},
		"DeepSeek cache":    {after(`,"prompt_cache_hit_tokens":4}`), cached},
		"Moonshot cache":    {after(`,"cached_tokens":4}`), cached},
		"llama.cpp cache":   {after(`},"timings":{"cache_n":4}`), cached},
		"thinking in total": {after(`,"total_tokens":30}`), model.Usage{Input: 10, Output: 20}},
		"reported cost":     {after(`,"cost":0.5}`), model.Usage{Input: 10, Output: 5, Cost: 0.5, Priced: true}},
		"free":              {after(`,"cost":0}`), model.Usage{Input: 10, Output: 5, Priced: true}},
		"odd cost":          {after(`,"cost":{"total":1}}`), plain},
	} {
		t.Run(name, func(t *testing.T) {
			if got := newRig(t, raw("data: {\"choices\":[]}\n"+says("A")+test.stream)).reply(t).Usage; got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestDeepSeekPrices(t *testing.T) {
	usage := &wire.Usage{Input: 3e6, Cached: 2e6, Output: 1e6}
	for _, test := range []struct {
		model, at string
		want      float64
	}{
		{"deepseek-flash", "2027-01-04T01:00:00Z", 1.512},
		{"deepseek-flash", "2027-01-04T17:59:00+08:00", 1.512},
		{"deepseek-flash", "2027-01-04T04:00:00Z", 0.756},
		{"deepseek-flash", "2027-01-02T02:00:00Z", 0.756},
		{"deepseek-v4-pro", "2027-01-08T06:00:00Z", 5.368},
	} {
		at, _ := time.Parse(time.RFC3339, test.at)
		if got := published("deepseek", test.model).usage(usage, at); !got.Priced || math.Abs(got.Cost-test.want) > 1e-9 {
			t.Errorf("%s at %s: got %+v, want $%v", test.model, test.at, got, test.want)
		}
	}
}
