// @ts-check
// Stands in for a user's game: our server on a port, which it prints. Its argument is the folder of the programs.
const net = require('node:net')
const path = require('node:path')

const { Game } = require(path.resolve(process.argv[2], 'server/game'))

require(path.resolve(process.argv[2], 'server/squid'))(new Game(3, null)).then((/** @type {(socket: net.Socket) => void} */ accept) => {
  const server = net.createServer(accept).listen(0, '127.0.0.1', () => {
    console.error(/** @type {net.AddressInfo} */ (server.address()).port)
  })
})
