// @ts-check
// What teamtui gives a program, and what it takes back.
const fs = require('node:fs')
const net = require('node:net')

let nextDescriptor = 3

module.exports = {
  /** The game's version on our own server. */
  version: '1.21.4',

  /** @returns {any} the JSON on standard input */
  order: () => JSON.parse(fs.readFileSync(0, 'utf8')),

  /** @returns {net.Socket} the next connection that teamtui has opened; the sandbox allows no other */
  connection: () => new net.Socket({ fd: nextDescriptor++, readable: true, writable: true }),

  /**
   * Prints a value as the last line, and exits.
   * @param {unknown} value
   */
  answer (value) {
    process.stdout.write(`\n${JSON.stringify(value)}\n`, () => {
      process.removeAllListeners('exit') // flying-squid would print its prompt
      process.exit(0)
    })
  }
}
