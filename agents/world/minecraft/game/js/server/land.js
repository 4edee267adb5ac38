// @ts-check
// A seed's terrain, with the blocks that have been changed since.
const { terrain, SKY } = require('./terrain')

/** It bounds a snapshot, which the session's log stores at every step. */
const MOST_CHANGES = 10000

/** @typedef {import('../sight').Point} Point */

/** @param {Point} at */
const keyOf = at => `${at.x},${at.y},${at.z}`

class Land {
  /**
   * @param {number} seed
   * @param {Record<string, string>} changes blocks' names, by "x,y,z"
   */
  constructor (seed, changes) {
    this.terrain = terrain(seed)
    this.changes = new Map(Object.entries(changes))
  }

  /** @type {(x: number, y: number, z: number) => string} */
  nameAt = (x, y, z) => this.changes.get(keyOf({ x, y, z })) ?? this.terrain.nameAt(x, y, z)

  /**
   * @param {Point} at
   * @param {string} name
   * @returns {boolean} whether there was room for the change
   */
  set (at, name) {
    if (name === this.terrain.nameAt(at.x, at.y, at.z)) this.changes.delete(keyOf(at))
    else if (this.changes.size < MOST_CHANGES) this.changes.set(keyOf(at), name)
    else return false
    return true
  }

  /**
   * Visits the blocks of a chunk, a changed one after what it replaced.
   * @param {number} chunkX
   * @param {number} chunkZ
   * @param {(inChunk: Point, name: string) => void} visit
   */
  eachIn (chunkX, chunkZ, visit) {
    for (let y = 0; y < SKY; y++) {
      for (let cell = 0; cell < 256; cell++) {
        const [x, z] = [cell & 15, cell >> 4]
        const name = this.terrain.nameAt(chunkX * 16 + x, y, chunkZ * 16 + z)
        if (name !== 'air') visit({ x, y, z }, name)
      }
    }
    for (const [key, name] of this.changes) {
      const [x, y, z] = key.split(',').map(Number)
      if (x >> 4 === chunkX && z >> 4 === chunkZ) visit({ x: x & 15, y, z: z & 15 }, name)
    }
  }
}

module.exports = { Land, keyOf }
