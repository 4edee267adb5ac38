// @ts-check
// Restores a game, serves one bot until it leaves, and reports. With no bot it only reports.
const { order, connection, answer } = require('../pipes')
const { Game } = require('./game')

/** @type {{seed: number, snapshot: import('./game').Snapshot | null, hasBot: boolean}} */
const { seed, snapshot, hasBot } = order()
const game = new Game(seed, snapshot)

async function serve () {
  const accept = await require('./squid')(game)
  const socket = connection()
  // A packet that the libraries cannot take ends the bot's try, and not the game.
  process.on('uncaughtException', error => {
    console.error(error)
    socket.destroy()
  })
  socket.on('end', () => socket.destroy())
  accept(socket)
  await new Promise(resolve => socket.on('close', resolve))
}

Promise.resolve(hasBot && serve()).then(() => answer(game.report()))
