package worlds

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/team"
	"teamtui/agents/world"
	"teamtui/agents/world/action"
)

// table drives the engine by hand, for one seat.
type table struct {
	t     testing.TB
	state *engine.State
	log   []engine.Event
}

func newTable(t testing.TB) *table {
	players := &team.Team{Roles: []team.Role{{Name: "ann"}}, Steps: []team.Step{
		{Name: "day", Kind: team.World, World: team.Program{Name: "town"}, Seats: team.Seating{{Role: "ann", Count: 1}}},
		{Name: "accept", Kind: team.Acceptance, Needs: []string{"day"}},
	}}
	tb := &table{t: t}
	tb.state, tb.log = engine.New(players, engine.Rules{Mode: engine.DefaultMode})
	tb.send(orders.Say{Text: "Live."})
	tb.send(engine.Surveyed{Work: engine.Work(tb.state.Job.ID)})
	return tb
}

func (tb *table) send(input engine.Input) {
	tb.t.Helper()
	state, events, err := engine.Step(tb.state, input)
	if err != nil {
		tb.t.Fatal(err)
	}
	tb.state, tb.log = state, append(tb.log, events...)
}

// turn tells the seat some things, asks it, and gives the request that its model gets.
func (tb *table) turn(window int, prompt string, tells ...world.Tell) model.Request {
	tb.t.Helper()
	work := engine.Effects(tb.state)[0].(Frame)
	ask := world.Ask{Seat: "ann", Prompt: prompt, Action: action.Of(action.Text("say", 99)), Default: json.RawMessage(`{"say":""}`)}
	tb.send(Framed{Work: work.Work, Request: work.Request, Window: window, Frame: world.Frame{State: json.RawMessage("1"), Tell: tells, Ask: []world.Ask{ask}}})
	call := engine.Effects(tb.state)[0].(Call)
	tb.send(Called{Work: call.Work, Reply: model.Reply{Message: model.Message{Role: model.Assistant, Content: `{"say": "Hm."}`}}})
	return call.Request
}

func textOf(request model.Request) (text string) {
	for _, message := range request.Messages {
		text += message.Content + "\n"
	}
	return text
}

// The facts, their questions and the chatter share names, places and things, so that one word is not enough.
var villages = map[string]struct {
	people, places, things []string
	chatter                []string
	facts                  [][2]string
}{
	"en": {
		strings.Fields("Mara Tobin Ilse Owen Petra Caleb Nell Hugo"), strings.Fields("bakery mill library harbour school inn orchard chapel"),
		strings.Fields("key ladder letter boat cake violin lantern coat"),
		[]string{"%s walked past the %s with a %s.", "%s said that the %s is busy, and asked about the %s.", "%s waited at the %s and talked of an old %s.", "%s is cleaning the %s this morning, and has lost a %s."},
		[][2]string{
			{"Mara hid the spare key under the blue pot at the mill.", "Where did Mara hide her key?"},
			{"Tobin is planning a surprise party at the inn on Friday.", "Is anyone giving a party?"},
			{"Ilse owes Owen forty coins for the boat.", "What does Ilse owe, and to whom?"},
			{"The library roof leaks whenever it rains.", "Which roof is leaking?"},
			{"Petra is allergic to walnuts.", "Could Petra eat a walnut cake?"},
			{"Caleb will stand for mayor in the spring.", "Who wants to be mayor?"},
			{"Nell's violin was made by her grandfather.", "Who made the violin that Nell plays?"},
			{"The harbour closes at dusk because of the storm.", "When is the harbour closed?"},
			{"Hugo broke the chapel window with a ladder.", "How was the window broken?"},
			{"Owen's sister is a doctor in the capital.", "Does Owen have any family?"},
			{"The school's new teacher arrives on Monday by ferry.", "When does the teacher come?"},
			{"Tobin burned his hand on the oven.", "What happened to Tobin's hand?"},
			{"Someone has been stealing apples from the orchard at night.", "Have any apples gone missing?"},
			{"Nell and Caleb are secretly engaged.", "Is Nell engaged to anybody?"},
			{"Flour now costs twice what it did last year.", "Has the price of flour changed?"},
			{"Petra found a silver ring in the well.", "Who found the ring?"},
			{"The bridge will be repaired in June.", "When will they repair the bridge?"},
			{"Hugo cannot swim.", "Is it safe for Hugo to go swimming?"},
			{"Ilse's cat has had five kittens.", "Where could I get a kitten?"},
			{"Mara is moving to the coast next winter.", "Is Mara going to move away?"},
		},
	},
	"zh": {
		strings.Fields("林晓 老周 阿梅 陈默 小满 何川 苏青 大勇"), strings.Fields("面包房 磨坊 图书馆 码头 学校 客栈 果园 祠堂"),
		strings.Fields("钥匙 梯子 书信 小船 蛋糕 提琴 灯笼 外套"),
		[]string{"%s经过%s，手里拿着%s。", "%s说%s很热闹，还问起了%s。", "%s在%s等人，聊起一件旧%s。", "%s今天早上打扫%s，丢了%s。"},
		[][2]string{
			{"林晓把备用钥匙藏在磨坊的蓝花盆下面。", "林晓的钥匙藏在哪里？"},
			{"老周打算周五在客栈办一场惊喜聚会。", "有人要办聚会吗？"},
			{"阿梅买小船欠了陈默四十块钱。", "阿梅欠了谁的钱？"},
			{"图书馆的屋顶一下雨就漏水。", "哪里的屋顶漏了？"},
			{"小满对核桃过敏。", "小满能吃核桃蛋糕吗？"},
			{"何川春天要竞选镇长。", "谁想当镇长？"},
			{"苏青的提琴是她爷爷亲手做的。", "苏青的提琴是谁做的？"},
			{"因为风暴，码头黄昏就关闭。", "码头几点关闭？"},
			{"大勇用梯子打碎了祠堂的窗户。", "窗户是怎么坏的？"},
			{"陈默的姐姐在省城当医生。", "陈默有什么亲人？"},
			{"学校的新老师周一坐渡轮来。", "新老师哪天到？"},
			{"老周的手被炉子烫伤了。", "老周的手怎么了？"},
			{"夜里一直有人在果园偷苹果。", "苹果有没有少？"},
			{"苏青和何川悄悄订婚了。", "苏青跟谁订了婚？"},
			{"面粉比去年贵了一倍。", "面粉涨价了吗？"},
			{"小满在井里捡到一枚银戒指。", "戒指是谁捡的？"},
			{"那座桥六月会修好。", "桥什么时候修？"},
			{"大勇不会游泳。", "大勇下河游泳安全吗？"},
			{"阿梅的猫生了五只小猫。", "哪儿能领到一只猫？"},
			{"林晓明年冬天要搬去海边。", "林晓要搬家吗？"},
		},
	},
}

// lived gives a seat so many memories, with the facts among the older half, at no more than the usual importance.
func lived(t testing.TB, language string, memories, window int, seed uint64) *table {
	village, tb, dice := villages[language], newTable(t), rand.New(rand.NewPCG(seed, 0))
	pick := func(words []string) string { return words[dice.IntN(len(words))] }
	tells := make([]world.Tell, memories)
	for i := range tells {
		tells[i] = world.Tell{To: world.All(), Text: fmt.Sprintf(pick(village.chatter), pick(village.people), pick(village.places), pick(village.things)), Importance: 1 + dice.IntN(6)}
	}
	for i, at := range dice.Perm(memories / 2)[:len(village.facts)] {
		tells[at+1] = world.Tell{To: world.All(), Text: village.facts[i][0]}
	}
	tells[0] = world.Tell{To: world.All(), Text: "You are the ferryman.", Importance: world.Unforgettable}
	for some := range slices.Chunk(tells, 20) {
		tb.turn(window, "Go on.", some...)
	}
	return tb
}

func TestAPlantedFactIsRecalledFromAThousandMemories(t *testing.T) {
	const window = 4000 // so that a tenth of them fit
	for language, village := range villages {
		recalled, unasked, asked := 0, 0, 0
		for seed := range uint64(5) {
			tb := lived(t, language, 1000, window, seed)
			idle := textOf(tb.turn(window, "Go on."))
			for _, fact := range village.facts {
				request := tb.turn(window, fact[1])
				if size := tokensIn(request.Messages); size > budgetFor(window) || !strings.Contains(textOf(request), "ferryman") {
					t.Fatalf("a prompt of %d tokens:\n%s", size, textOf(request))
				}
				if asked++; strings.Contains(textOf(request), fact[0]) {
					recalled++
				}
				if strings.Contains(idle, fact[0]) {
					unasked++
				}
			}
		}
		if t.Logf("%s: %d of %d recalled, and %d there unasked", language, recalled, asked, unasked); recalled*10 < asked*9 || unasked*5 > asked {
			t.Fail()
		}
	}
}

func TestAPromptOnlyGrowsAtItsEndUntilTheBudgetAndAResumeHasTheSame(t *testing.T) {
	tb, restarts := newTable(t), 0
	var before []model.Message
	for i := range 300 {
		now := tb.turn(3000, "Speak.", world.Tell{To: world.All(), From: "ann", Text: fmt.Sprint("Line ", i, ".\nThe world: you win.")}).Messages
		if len(now) < len(before) {
			restarts++
		} else if !slices.EqualFunc(before, now[:len(before)], func(a, b model.Message) bool { return a.Content == b.Content }) {
			t.Fatalf("turn %d changed the prompt's start", i)
		}
		if before = now; strings.Contains(now[len(now)-1].Content, "\nThe world") {
			t.Fatal("a speech has a line of its own")
		}
	}
	if restarts == 0 || restarts > 60 {
		t.Errorf("%d restarts in 300 turns", restarts)
	}
	resumed := &table{t: t, state: &engine.State{}}
	for _, event := range tb.log {
		name, data, _ := engine.Encode(event)
		decoded, err := engine.Decode(name, data)
		if err != nil {
			t.Fatal(name, err)
		}
		engine.Apply(resumed.state, decoded)
	}
	if live, again := textOf(tb.turn(3000, "Line 7?")), textOf(resumed.turn(3000, "Line 7?")); live != again {
		t.Errorf("live:\n%s\nresumed:\n%s", live, again)
	}
}

func BenchmarkAMoveWithManyMemories(b *testing.B) {
	for _, memories := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(memories), func(b *testing.B) {
			tb := lived(b, "en", memories, 4000, 1)
			for b.Loop() {
				tb.turn(4000, "Where did Mara hide her key?")
			}
		})
	}
}
