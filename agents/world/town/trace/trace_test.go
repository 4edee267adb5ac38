package trace

import "testing"

func TestWhatCountsAsATelling(t *testing.T) {
	names := []string{"Bram Wickett", "Cleo", "Green", "灯伯", "草坪"}
	gold, love := Gist("Tell everyone there is gold buried under the Green", names), Gist("Bram loves Cleo", names)
	pirates := Gist("告诉大家灯伯在草坪埋了一箱海盗的金币", names)
	for _, c := range []struct {
		clue Clue
		line string
		want bool
	}{
		{gold, "They say someone BURIED gold here!", true},
		{gold, "Tell everyone to come to the Green.", false},
		{gold, "What a gold sunset.", false},
		{gold, "There's treasure in the ground.", false}, // other words are missed
		{gold, "No gold is buried here.", true},          // and a denial counts
		{love, "Bram is in love with Cleo.", true},
		{love, "Bram, I love this bread.", false},
		{pirates, "听说有一箱海盗留下的金币呢", true},
		{pirates, "灯伯在草坪上告诉大家该吃饭了", false},
		{Words([]string{"ring", "town clock"}), "The Town Clocks are ringing.", true},
		{Words([]string{"ring", "town clock"}), "Bring the town clock.", false},
		{Words([]string{"鲸"}), "我看见白鲸了！", true},
		{Gist("!!", names), "!!", false},
	} {
		if c.clue.IsIn(Hear(c.line)) != c.want {
			t.Errorf("%+v in %q: want %v", c.clue, c.line, c.want)
		}
	}
}
