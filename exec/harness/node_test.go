package harness

import (
	"strings"
	"testing"
)

const clockJS = "exports.hm = m => { while (m < 0); return m === 0 ? m.no.more : `${m}m` }\nexports.quit = () => process.exit(0)\n"

// suiteJS serves every runner, after a line that gives it describe, it, assert and clock.
const suiteJS = `
describe('clock', () => {
  it('hm', () => { assert.equal(clock.hm(1), '1m') })
  it('wrong', () => { assert.equal(clock.hm(1), '') })
  it('crash', () => { clock.hm(0) })
  it('missing', () => { clock.nothing() })
  it.skip('later', () => {})
})
`

func suiteResults() (results []string) {
	for _, result := range []string{"passed hm", "assertion wrong", "crash crash", "set-up missing", "skipped later"} {
		results = append(results, strings.Replace(result, " ", " a.test.js > clock > ", 1))
	}
	return results
}

const (
	requires     = "const assert = require('assert'), clock = require('./clock')\n"
	requiresNode = requires + "const {describe, it} = require('node:test')\n"
)

func TestNodeTest(t *testing.T) {
	p := newProject(t, files{
		"clock.js": clockJS, "a.test.js": requiresNode + suiteJS, "own.js": "console.log('own preload')\n", "empty/README": "",
		"package.json": `{"scripts": {"test": "NODE_OPTIONS='-r ./own.js' node --test --test-reporter=tap a.test.js"}}`,
		"b.test.js":    "require('./nothing')\n", "plain.test.js": requires + "assert.equal(clock.hm(1), '1m')\n",
		"quit.test.js": requiresNode + "clock.quit()\nit('never', () => {})\n", "late.test.js": requiresNode + "it('quits', () => { clock.quit() })\n",
		"hang.test.js": requiresNode + "it('hangs', () => { clock.hm(-1) })\n",
		"m.test.mjs":   "import test from 'node:test'\ntest('outer', async t => { await t.test('inner', () => { throw new Error('no') }) })\ntest.todo('soon')\n",
	}, "node", "npm")
	for _, script := range []string{"node --test a.test.js", "node a.test.js | cat", "npm test"} {
		p.has(p.expect(script, failed, suiteResults()...), "a.test.js > clock > wrong", "a.test.js", "1m")
	}
	p.shows("own preload", "not ok 2 - wrong")
	p.expect("node --test m.test.mjs", failed, "assertion m.test.mjs > outer", "assertion m.test.mjs > outer > inner", "skipped m.test.mjs > soon")
	v := p.expect("node --test b.test.js plain.test.js", failed, "set-up b.test.js", "passed plain.test.js")
	if !testOf(v, "plain.test.js").Script {
		t.Error("a file without a test is a named test")
	}
	p.expect("node --test quit.test.js", failed, "set-up quit.test.js")
	p.expect("node --test late.test.js", failed, "crash late.test.js > quits")
	p.expect("cd empty && node --test", noTests)
	p.hang("node --test hang.test.js", "hang.test.js > hangs")
	p.only("a.test.js > clock > hm")
	p.expect("node --test a.test.js b.test.js", failed, suiteResults()...)
}

func TestNodeScripts(t *testing.T) {
	p := newProject(t, files{"clock.js": clockJS}, "node")
	for source, want := range map[string]string{
		"process.exit(0)": "passed", "assert.equal(clock.hm(1), '')": "assertion", "process.exit(1)": "assertion", "clock.hm(0)": "crash",
		"clock.nothing()": "set-up", "clock.quit()": "set-up", "setTimeout(clock.quit)": "set-up", "(": "set-up",
	} {
		p.write("s.test.js", requires+source)
		status := failed
		if want == "passed" {
			status = passed
		}
		p.expect("node s.test.js", status, want+" s.test.js")
	}
	p.expect(`node -e "require('assert').ok(0)"`, failed, "assertion script")
}

func TestJest(t *testing.T) {
	p := newProject(t, files{
		"clock.js": clockJS, "a.test.js": requires + suiteJS, "b.test.js": "require('./nothing')\n", "c.test.js": "test('c', () => { expect(1).toBe(2) })\n",
		"own.js":       "module.exports = class { onRunComplete() { console.log('own reporter') } }\n",
		"package.json": `{"scripts": {"test": "NODE_OPTIONS=--no-warnings jest -w 2"}, "jest": {"reporters": ["default", "./own.js"]}}`,
	}, "npm").withRunners()
	p.expect("npm test", failed, append(suiteResults(), "set-up b.test.js", "assertion c.test.js > c")...)
	p.shows("own reporter", "Tests: ")
	p.expect("node_modules/.bin/jest nothing", noTests)
	p.write("hang.test.js", requires+"it('hangs', () => { clock.hm(-1) })\n")
	p.hang("node_modules/.bin/jest hang", "hang.test.js > hangs")
	p.only("a.test.js > clock > hm")
	if v := p.run("node_modules/.bin/jest a.test"); v.Status != passed || v.Passes != 1 {
		t.Errorf("got %+v", v)
	}
}

func TestVitest(t *testing.T) {
	p := newProject(t, files{
		"clock.js":  strings.NewReplacer("exports.", "export const ").Replace(clockJS),
		"a.test.js": "import {describe, it, assert} from 'vitest'\nimport * as clock from './clock.js'\n" + suiteJS, "b.test.js": "import './nothing.js'\n",
		"package.json": `{"type": "module", "scripts": {"test": "vitest run --no-cache --configLoader native"}}`,
	}, "npm").withRunners()
	p.expect("npm test", failed, append(suiteResults(), "set-up b.test.js")...)
	p.shows("Test Files")
	p.expect("npm test nothing", noTests)
	p.write("vitest.config.js", "export default {test: {reporters: ['junit', {onInit() { console.log('own reporter') }}], outputFile: 'own.xml'}}\n")
	p.only("a.test.js > clock > hm")
	if v := p.run("npm test a.test"); v.Status != passed || v.Passes != 1 {
		t.Errorf("got %+v\n%s", v, p.output)
	}
	p.shows("own reporter", "own.xml")
}

func TestMocha(t *testing.T) {
	p := newProject(t, files{"clock.js": clockJS, "a.test.js": requires + suiteJS, "b.test.js": "require('./nothing')\n"}, "node").withRunners()
	for _, options := range []string{"", "--parallel -j 2", "--no-warnings -R tap"} {
		p.expect("node_modules/.bin/mocha a.test.js "+options, failed, suiteResults()...)
	}
	p.shows("not ok 2 clock wrong")
	p.expect("node_modules/.bin/mocha b.test.js", failed, "set-up b.test.js")
	p.expect("node_modules/.bin/mocha nothing", noTests)
}
