package minecraft

import (
	"strings"

	"teamtui/agents/world"
)

// words is a language. Items, blocks and functions keep their English names in both.
type words string

func (w words) say(p world.Phrase, args ...any) string { return p.In(string(w), args...) }

func (w words) list(items []string) string {
	if len(items) == 0 {
		return w.say(none)
	}
	return strings.Join(items, ", ")
}

// What the seats are told at the start.
var (
	teamRules = world.Phrase{
		"You are one of four who teach a Minecraft bot. In each round, curriculum names an item and how many to hold. coder writes the code, or skills reuses stored code. " +
			"The server's inventory judges. After a failure critic advises, for up to %d tries. Code that works is kept as a skill.",
		"你们四个一起教一个 Minecraft 机器人。每一轮由 curriculum 指定物品和要持有的数量；coder 写代码，或由 skills 复用已存的代码；以服务器上的背包为准判定成败。" +
			"失败后由 critic 提建议，最多尝试 %d 次。成功的代码会存为技能。",
	}
	ourLand = world.Phrase{
		"The land has oak trees, dirt, sand, stone, and ores of coal, copper, iron, gold, redstone and diamond. It has no water or creatures, and tools never wear out. A failed try is undone.",
		"这片大陆有橡树、泥土、沙子、石头，以及煤、铜、铁、金、红石和钻石矿；没有水和生物，工具不会磨损。失败的尝试会被撤销。",
	}
	usersLand = world.Phrase{
		"The bot is a guest in the human's own game, so spare what they have built. A failed try is not undone.",
		"机器人是人类玩家游戏中的客人，不要破坏对方的建筑。失败的尝试不会被撤销。",
	}
	curriculumRules = world.Phrase{
		"You have %d rounds, and code has %d seconds a try. Choose a small step that the inventory nearly allows, with a count that also covers later steps. " +
			"Use Minecraft's item ids. The usual order is oak_log, oak_planks, stick, crafting_table, wooden_pickaxe, cobblestone, stone_pickaxe, furnace, coal, raw_iron, iron_ingot, iron_pickaxe, diamond.",
		"你有 %d 轮，代码每次尝试限时 %d 秒。每次选一个凭现有背包就快能完成的小步骤，数量要兼顾后面的步骤。" +
			"物品用 Minecraft 的英文 id。通常的顺序是 oak_log、oak_planks、stick、crafting_table、wooden_pickaxe、cobblestone、stone_pickaxe、furnace、coal、raw_iron、iron_ingot、iron_pickaxe、diamond。",
	}
	primitives = world.Phrase{
		"Code is JavaScript, and has %d seconds. A count n of 0 or less does nothing, and a function that cannot do its job throws. These are global; await all but the first two.\n" +
			"- `has(item)`: how many the inventory holds.\n" +
			"- `find(block)`: the {x, y, z} of the nearest, even underground, or null.\n" +
			"- `mine(block, n)`: goes or digs to the n nearest, mines them with the best tool and collects the drops. It takes the block's name: stone drops cobblestone, and iron_ore raw_iron.\n" +
			"- `craft(item, n)`: makes at least n more items from ingredients in the inventory. A 3×3 recipe needs a crafting_table in the inventory, which it places and takes back.\n" +
			"- `smelt(input, n, fuel = 'coal')`: smelts n, with a furnace in the inventory likewise. One coal or charcoal smelts 8, and one plank or log 1.5.\n" +
			"- `place(item)`: puts a block beside the bot. `goTo(x, y, z)`: goes or digs to within 2 blocks.\n" +
			"- A skill `get_ITEM(n)` makes the inventory hold at least n of ITEM. Only stored skills exist.\n" +
			"`console.log`, `Vec3` and mineflayer's `bot` are there too, but seldom needed.",
		"代码用 JavaScript，限时 %d 秒。数量 n 小于等于 0 时什么也不做；函数办不到时会抛出异常。以下都是全局函数，除前两个外都要 await。\n" +
			"- `has(item)`：背包中该物品的数量。\n" +
			"- `find(block)`：最近一块的 {x, y, z}，地下的也算；没有则为 null。\n" +
			"- `mine(block, n)`：走到或挖到最近的 n 块，用最好的工具开采并收起掉落物。参数是方块名：stone 掉落 cobblestone，iron_ore 掉落 raw_iron。\n" +
			"- `craft(item, n)`：用背包里的材料再合成至少 n 个。3×3 配方要求背包里有 crafting_table，会自动放下再收回。\n" +
			"- `smelt(input, n, fuel = 'coal')`：烧炼 n 个，同样要求背包里有 furnace。一个 coal 或 charcoal 可烧 8 个，一块木板或原木可烧 1.5 个。\n" +
			"- `place(item)`：在机器人旁边放一个方块。`goTo(x, y, z)`：走到或挖到该处 2 格以内。\n" +
			"- 技能 `get_ITEM(n)` 使背包中至少有 n 个 ITEM。只有已存的技能才能调用。\n" +
			"另有 `console.log`、`Vec3` 和 mineflayer 的 `bot`，但很少用到。",
	}
	requestLine = world.Phrase{"The human asks: %s", "人类的需求：%s"}
	goalLine    = world.Phrase{"The goal: %s", "目标：%s"}
)

// What they are asked.
var (
	curriculumPrompt = world.Phrase{
		"Round %d of %d.\nDone so far: %s\n%s\nName the next `item`, and the `count` that the inventory should then hold, which must be more than now. Once the aim is met, name the item `done`.",
		"第 %d 轮，共 %d 轮。\n已完成：%s\n%s\n请给出下一个物品 `item`，以及届时背包中应有的数量 `count`（须多于现在）。目的达成后，物品填 `done`。",
	}
	skillsPrompt = world.Phrase{
		"This skill has got that item before:\n%s\nWill it work from this inventory? With `reuse` true it runs; with false, coder writes it anew.",
		"这个技能曾经拿到过该物品：\n%s\n以现在的背包，它能成功吗？`reuse` 为 true 则运行它，为 false 则由 coder 重写。",
	}
	coderPrompt = world.Phrase{
		"The stored skills nearest to this task: %s\nAs `code`, write only the body of `async function %s(count)`. It is called with count = %d, and must end with has('%s') >= count. " +
			"It will be reused with other counts and inventories, so have it first get whatever is missing.",
		"与此任务最相关的已存技能：%s\n请在 `code` 中只写 `async function %s(count)` 的函数体。调用时 count = %d，结束时必须满足 has('%s') >= count。" +
			"以后还会以别的数量和背包复用它，所以缺什么就先取得什么。",
	}
	criticPrompt = world.Phrase{
		"This code failed:\n%s\nWhen it ended, the bot held: %s\nAs `advice`, tell coder the cause and what to change, in a few sentences.",
		"这段代码失败了：\n%s\n结束时机器人持有：%s\n请在 `advice` 中用几句话告诉 coder 原因和改法。",
	}
	taskLine    = world.Phrase{"Task: %s", "任务：%s"}
	sightLines  = world.Phrase{"Inventory: %s\nPosition: %d, %d, %d\nNearest blocks, with distances: %s", "背包：%s\n位置：%d, %d, %d\n最近的方块及距离：%s"}
	mineWay     = world.Phrase{"How: mine %s", "方法：开采 %s"}
	mineWithWay = world.Phrase{"How: mine %s with a %s or better", "方法：开采 %s，需要 %s 或更好的工具"}
	smeltWay    = world.Phrase{"How: smelt %s", "方法：烧炼 %s"}
	craftWay    = world.Phrase{"How: craft; %s makes %d", "方法：合成；%s 可得 %d 个"}
	tableWay    = world.Phrase{"How: craft at a crafting_table; %s makes %d", "方法：在 crafting_table 合成；%s 可得 %d 个"}
	none        = world.Phrase{"none", "无"}
)

// What happens.
var (
	roundLine    = world.Phrase{"Round %d: get %s.", "第 %d 轮：取得 %s。"}
	noSuchItem   = world.Phrase{"This world has no way to get %q, and the round is lost. Items with like names: %s", "这个世界无法取得 %q，本轮作废。名字相近的物品：%s"}
	heldAlready  = world.Phrase{"The inventory holds %s already, and the round is lost.", "背包里已有 %s，本轮作废。"}
	taskDone     = world.Phrase{"Done: the server counts %s.", "完成：服务器确认持有 %s。"}
	skillKept    = world.Phrase{" %s is in the toolbox.", "%s 已存入工具箱。"}
	skillComment = world.Phrase{"Gets %s.", "取得 %s。"}
	skillFailed  = world.Phrase{"This stored skill was tried:\n%s", "已尝试过这个已存的技能：\n%s"}
	tryFailed    = world.Phrase{"Try %d of %d failed: %s.", "第 %d 次尝试（共 %d 次）失败：%s。"}
	tooFew       = world.Phrase{"the code returned, but the server counts %s", "代码已返回，但服务器上只有 %s"}
	threw        = world.Phrase{"the code threw or exited", "代码抛出异常或退出了"}
	timedOut     = world.Phrase{"the code was stopped after %d seconds", "代码运行 %d 秒后被终止"}
	givenUp      = world.Phrase{"%s is given up.", "放弃 %s。"}

	goalReached    = world.Phrase{"The bot holds the goal, `%s`.", "机器人已拿到目标 `%s`。"}
	roundsOver     = world.Phrase{"The rounds are used up.", "轮数已用完。"}
	curriculumEnds = world.Phrase{"The curriculum has no more tasks.", "curriculum 没有更多任务了。"}
	doneRound      = world.Phrase{"done at try %d", "第 %d 次尝试完成"}
	reusedRound    = world.Phrase{"done by a stored skill", "由已存的技能完成"}
	failedRound    = world.Phrase{"given up after %d tries", "尝试 %d 次后放弃"}
	refusedRound   = world.Phrase{"refused", "任务无效"}
	finalInventory = world.Phrase{"Inventory: %s", "背包：%s"}
)

// The view's.
var (
	roundHeading     = world.Phrase{"Round %d/%d", "第 %d/%d 轮"}
	tryHeading       = world.Phrase{"try %d/%d", "尝试 %d/%d"}
	aboveHeading     = world.Phrase{"From above", "俯视"}
	sideHeading      = world.Phrase{"From the side", "剖面"}
	inventoryHeading = world.Phrase{"Inventory", "背包"}
	skillsHeading    = world.Phrase{"Skills", "技能"}
	moreRows         = world.Phrase{"… %d more", "… 还有 %d 项"}
	legend           = world.Phrase{
		"@ bot  T log  * leaves  . stone  c coal  u copper  i iron  g gold  r redstone  D diamond",
		"@ 机器人  T 原木  * 树叶  . 石头  c 煤  u 铜  i 铁  g 金  r 红石  D 钻石",
	}
)
