// @ts-check
// flying-squid, which logs a player in and sends the chunks. It listens on no port.
const { Client, Server } = require('minecraft-protocol')
// @ts-expect-error it comes with no types
const { createMCServer } = require('flying-squid')
const { version } = require('../pipes')
const survive = require('./plugin')

class Portless extends Server {
  listen () {
    Object.assign(this, { socketServer: { address: () => ({ port: 0 }), close () {} } })
    process.nextTick(() => this.emit('listening'))
  }
}

/**
 * @param {import('./game').Game} game
 * @returns {Promise<(socket: import('node:net').Socket) => void>} serves a connection
 */
module.exports = async function start (game) {
  /** @type {any} */
  const squid = createMCServer({
    Server: Portless,
    version,
    generation: { name: require.resolve('./generator'), options: { land: game.land } },
    gameMode: 0,
    difficulty: 0,
    plugins: {},
    logging: false,
    noConsoleOutput: true,
    hideErrors: true,
    kickTimeout: 3600000,
    'online-mode': false,
    'everybody-op': false,
    'view-distance': 3,
    'max-players': 2,
    'max-entities': 100,
    'player-list-text': { header: { text: '' }, footer: { text: '' } }
  })
  squid.debug = () => {} // with this, it leaves uncaught errors to us
  squid.getSpawnPoint = async () => game.position
  squid.on('newPlayer', (/** @type {unknown} */ player) => survive(player, game))
  await squid.waitForReady(60000)
  squid.stopTickInterval() // nothing here moves or grows by itself
  return socket => {
    const client = new Client(true, version)
    client.setSocket(socket)
    squid._server.emit('connection', client)
  }
}
