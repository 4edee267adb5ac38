// @ts-check
// Gives flying-squid the land as chunks.
const { registry } = require('./recipes')
const Chunk = /** @type {any} its types lack the loader */ (require('prismarine-chunk'))(registry)

/**
 * @param {{land: import('./land').Land}} options
 * @returns {(chunkX: number, chunkZ: number) => object}
 */
module.exports = ({ land }) => (chunkX, chunkZ) => {
  const chunk = new Chunk({ minY: -64, worldHeight: 384 })
  land.eachIn(chunkX, chunkZ, (at, name) => chunk.setBlockStateId(at, registry.blocksByName[name].defaultState))
  return chunk
}
