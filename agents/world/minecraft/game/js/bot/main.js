// @ts-check
// Runs a model's code. It can do all that this process can, so nothing printed after the first line is trusted.
const vm = require('node:vm')
const { Vec3 } = require('vec3')
const { order } = require('../pipes')
const join = require('./join')
const primitives = require('./primitives')

/** @type {{address?: string, sources: Record<string, string>, call: string}} */
const { address, sources, call } = order()

/** @param {unknown} error */
function fail (error) {
  // The frames in skills say where it was; a syntax error names its line first.
  const lines = String(error instanceof Error ? error.stack : error).split('\n')
  console.log(lines.filter(line => !/^\s+at /.test(line) || /\bskills\//.test(line)).join('\n'))
  process.exit(1)
}

join(address).then(async bot => {
  const { settle, offered } = primitives(bot)
  Object.assign(globalThis, offered, { bot, Vec3 })
  process.on('uncaughtException', fail)
  await new Promise(resolve => process.stdout.write('joined\n', resolve))
  for (const [name, source] of Object.entries(sources)) vm.runInThisContext(source, `skills/${name}.js`)
  await vm.runInThisContext(call)
  await settle()
  console.log('\nreturned')
  process.exit(0)
}).catch(fail)
