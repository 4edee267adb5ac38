// @ts-check
const { setTimeout } = require('node:timers/promises')
const { createBot } = require('mineflayer')
const { connection, version } = require('../pipes')

/**
 * Logs in, with no account.
 * @param {string} [address] HOST:PORT of the user's own game, whose version is asked on a second connection
 * @returns {Promise<import('mineflayer').Bot>} once the land around has come
 */
module.exports = async function join (address) {
  const { hostname, port } = new URL(`tcp://${address ?? 'localhost:25565'}`)
  const bot = createBot({
    username: 'teamtui',
    auth: 'offline',
    host: hostname,
    port: Number(port),
    version: address ? undefined : version,
    hideErrors: true,
    connect (client) {
      client.setSocket(connection())
      process.nextTick(() => client.emit('connect'))
    }
  })
  /** @param {unknown} cause */
  const giveUp = cause => {
    console.error(cause instanceof Error ? cause.message : `the server closed the connection: ${JSON.stringify(cause)}`)
    process.exit(1)
  }
  bot.on('error', giveUp).on('kicked', giveUp).on('end', giveUp)
  await new Promise(resolve => bot.once('spawn', () => resolve(null)))
  // Our server has sent all the land by now, and another begins with the bot's own chunk.
  // mineflayer's waitForChunksToLoad rounds -0.5 up, and then waits for chunks that never come.
  while (!bot.blockAt(bot.entity.position)) await setTimeout(50)
  await setTimeout(address ? 1500 : 100)
  return bot
}
