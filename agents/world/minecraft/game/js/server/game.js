// @ts-check
// All that can change in a game, from a snapshot and back.
const { Vec3 } = require('vec3')
const sight = require('../sight')
const { Land } = require('./land')
const { Windows } = require('./windows')

/**
 * @typedef {object} Snapshot a stored format
 * @property {Record<string, string>} blocks the changed ones, by "x,y,z"
 * @property {import('./windows').Stack[]} stacks
 * @property {Record<string, import('./windows').Furnace>} furnaces by "x,y,z"
 * @property {import('../sight').Point} position
 */

class Game {
  /**
   * @param {number} seed
   * @param {Snapshot | null} snapshot
   */
  constructor (seed, snapshot) {
    this.land = new Land(seed, snapshot?.blocks ?? {})
    this.windows = new Windows(snapshot?.stacks ?? [])
    this.furnaces = snapshot?.furnaces ?? {}
    const { x, y, z } = snapshot?.position ?? this.land.terrain.start
    this.position = new Vec3(x, y, z)
  }

  /** What the server knows, once the player has left. */
  report () {
    this.windows.send = () => {}
    this.windows.close()
    const stacks = this.windows.stacks()
    /** @type {Snapshot} */
    const snapshot = { blocks: Object.fromEntries(this.land.changes), stacks, furnaces: this.furnaces, position: this.position }
    return { snapshot, ...sight(this.land.nameAt, this.position, stacks.map(([, name, count]) => ({ name, count }))) }
  }
}

module.exports = { Game }
