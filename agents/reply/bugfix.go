package reply

import "teamtui/internal/lazy"

var (
	plainlyBug  = lazy.Regexp(`(?i)\b(?:fix(?:es|ing)?|bugfix|bugs?|crash\w*|regression)\b|修复|修正|缺陷|崩溃`)
	hintsAtBug  = lazy.Regexp(`(?i)\b(?:wrong\w*|incorrect\w*|broken|fail\w*|error|panic\w*|raises|throws|hangs?|should|instead of|does(?:n't| not))\b|错|不对|不正确|失败|异常|应该`)
	refactoring = lazy.Regexp(`(?i)\brefactor|重构`)
	tidying     = lazy.Regexp(`(?i)\b(?:renam|clean|tidy|simplif|extract|restructur|reorgani[sz]|optimi[sz]|speed|faster|migrat|port\b|(?:add|write)\w* (?:\w+ )?tests)|优化|清理|简化|重命名|改名|提取|迁移|(?:写|加|补).{0,6}测试`)
)

// IsBugFix reports whether a request says that it is one.
func IsBugFix(request string) bool {
	return plainlyBug().MatchString(request) && !refactoring().MatchString(request)
}

// MayBeBugFix also takes a request that only describes something wrong.
func MayBeBugFix(request string) bool {
	isDescribed := hintsAtBug().MatchString(request) && !tidying().MatchString(request) && !refactoring().MatchString(request)
	return isDescribed || IsBugFix(request)
}
