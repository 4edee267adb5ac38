package retrieval

import (
	"strings"
	"sync"
)

// padding changes nothing in what a text says.
var padding = stems("a an the please always ` 的 了 请")

// filler is never a sign of relevance: function words, and the words in which any request is put.
var filler = stems(`
	about above across after again all also always am an and any are around as at be because been before being
	below between both but by can cannot could did do does doing don done down during each either else etc even every few for
	from had has have her here him his how if in instead into is isn it its just least less like ll many may me more most much must my
	never no nor not now of off on once one only or other otherwise our out over own per please rather re same shall she
	should since so some such than that the their them then there these they this those three through to too two under
	until up us ve very via was we were what when where whether which while who why will with within without would yes you your
	add adding allow app application avoid basic build built change cli code command create develop ensure existing feature fix generate get give
	good got help implement improve include keep let line little made make need new prefer program project provide put python py
	run script show simple small support sure take thing tool try use used using utility want way work write written wrote`)

// common words turn up in software of every kind, so it takes several to make a text relevant.
var common = stems(`
	argument bug call case check class client content convert count current data default delete directory display edit empty error
	exit fail field file find first folder format function game go handle id input item java javascript key last list load
	long main manage manager message method missing mode module name next node number old open option output page path print read
	remove request result return rust save search server service set start store string system table test text time total type
	typescript update user value version web
	文件 数据 用户 错误 输入 输出 保存 读取 显示 删除 列表 查询 接口 服务 管理 测试 函数 返回 结果 计算 统计 时间 内容 信息
	提示 处理 检查 设置 游戏 页面 请求 运行 打开 失败 自动 数量 格式 转换 记录 参数 名称 更新`)

// chineseFiller cuts filler out before characters are paired. Longer words come first, to match first.
var chineseFiller = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for w := range strings.FieldsSeq(`
		命令行 写一个 做一个 一个 一下 一些 一律 这个 那个 这些 这段 每个 每次 多个 两个 所有 帮我 我们 可以 能够 需要 应该 必须 不要 不能
		如果 否则 然后 并且 或者 以及 但是 因为 所以 之前 之后 之间 时候 什么 怎么 直接 使用 进行 通过 实现 编写 开发 创建 生成 制作 添加 增加
		加上 新增 修改 修复 改成 支持 提供 确保 避免 功能 工具 程序 脚本 代码 项目 系统 应用 简单 写个 做个
		的 了 吗 呢 吧 和 与 或 把 被 给 让 到 是 在 我 你 它 这 那 都 也 就 再 要 写 做`) {
		pairs = append(pairs, w, " ")
	}
	return strings.NewReplacer(pairs...)
})

func stems(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for w := range strings.FieldsSeq(words) {
			set[stem(w)] = true
		}
		return set
	})
}
