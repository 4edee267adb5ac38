// @ts-check
// What can be seen from one place. Blocks are seen through other blocks, as every mineflayer bot sees them.

/** @typedef {{x: number, y: number, z: number}} Point */

const RANGE = 20
const MAP = { across: 10, along: 8 } // blocks to each side of the middle

/**
 * @param {(x: number, y: number, z: number) => string} nameAt
 * @param {Point} position
 * @param {{name: string, count: number}[]} items
 */
module.exports = function sight (nameAt, position, items) {
  const [x, y, z] = [position.x, position.y, position.z].map(Math.floor)
  /** @type {Record<string, number>} */
  const inventory = {}
  for (const { name, count } of items) inventory[name] = (inventory[name] ?? 0) + count

  /** @type {Record<string, number>} */
  const nearby = {}
  for (const dx of span(RANGE)) {
    for (const dz of span(RANGE)) {
      for (let dy = -2 * RANGE; dy <= 2 * RANGE; dy++) {
        const name = nameAt(x + dx, y + dy, z + dz)
        if (!name.endsWith('air')) nearby[name] = Math.min(nearby[name] ?? Infinity, Math.round(Math.sqrt(dx * dx + dy * dy + dz * dz)))
      }
    }
  }

  /** @type {(dx: number, dz: number) => string} */
  const top = (dx, dz) => {
    for (let dy = 2 * RANGE; dy >= -RANGE; dy--) {
      const name = nameAt(x + dx, y + dy, z + dz)
      if (!name.endsWith('air')) return name
    }
    return 'air'
  }
  return {
    position: [x, y, z],
    inventory,
    nearby,
    above: span(MAP.along).map(dz => span(MAP.across).map(dx => top(dx, dz))),
    side: span(MAP.along).map(dy => span(MAP.across).map(dx => nameAt(x + dx, y - dy, z)))
  }
}

/** @param {number} reach */
const span = reach => Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach)
