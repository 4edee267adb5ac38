// @ts-check
// Stands in for a user's game: our server on a port, which it prints.
const net = require('node:net')
const { Game } = require('../js/server/game')

require('../js/server/squid')(new Game(3, null)).then(accept => {
  const server = net.createServer(accept).listen(0, '127.0.0.1', () => {
    console.error(/** @type {net.AddressInfo} */ (server.address()).port)
  })
})
