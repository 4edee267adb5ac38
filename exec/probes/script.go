package probes

import (
	"encoding/json"
	"fmt"

	"teamtui/exec/source"
)

// script probes JavaScript and TypeScript.
type script struct{ target }

// A function is hoisted, so it can stand last. getBuiltinModule, of Node 20.16, works in both kinds of module and passes by
// a runner's mocks. It is one line, so that one comment hides it from the type checker.
const scriptHelper = `
// @ts-ignore
function %[1]s(n) { var seen = %[1]sSeen || (%[1]sSeen = new Uint8Array(%[2]d)); if (!seen[n]) { ` +
	`var fs = globalThis.process.getBuiltinModule("fs"); fs.closeSync(fs.openSync(%[3]s + n, "w")); seen[n] = 1; } } var %[1]sSeen;
`

func (s script) support() []source.Edit {
	prefix, _ := json.Marshal(s.prefix)
	return []source.Edit{s.atEnd(fmt.Sprintf(scriptHelper, s.name(), len(s.Statements), prefix))}
}
