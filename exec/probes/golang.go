package probes

import (
	"fmt"

	"teamtui/exec/source"
)

// golang keeps its helper in the file itself, which may have build tags or be run alone.
type golang struct{ target }

// The first function is small enough to be inlined. Tests may run under the race detector.
const goHelper = `
var %[1]sSeen [%[2]d]uint32

func %[1]s(n int) {
	if %[1]sAtomic.LoadUint32(&%[1]sSeen[n]) == 0 {
		%[1]sMark(n)
	}
}

func %[1]sMark(n int) {
	if err := %[1]sOS.WriteFile(%[3]q+%[1]sStrconv.Itoa(n), nil, 0666); err != nil {
		panic(err)
	}
	%[1]sAtomic.StoreUint32(&%[1]sSeen[n], 1)
}
`

func (g golang) support() []source.Edit {
	const packageName = 1
	return []source.Edit{
		g.After(packageName, fmt.Sprintf(`; import (%[1]sOS "os"; %[1]sStrconv "strconv"; %[1]sAtomic "sync/atomic")`, g.name())),
		g.atEnd(fmt.Sprintf(goHelper, g.name(), len(g.Statements), g.prefix)),
	}
}
