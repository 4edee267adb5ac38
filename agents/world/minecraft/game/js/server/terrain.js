// @ts-check
// The land of a seed: hills without water, a tree in most squares of 8 by 8, and ores by depth.

/** Each with the height below which it lies, and its share of the rock there. */
const ORES = [
  { name: 'diamond_ore', below: 8, share: 0.01 },
  { name: 'redstone_ore', below: 10, share: 0.01 },
  { name: 'gold_ore', below: 14, share: 0.01 },
  { name: 'iron_ore', below: 20, share: 0.02 },
  { name: 'copper_ore', below: 22, share: 0.01 },
  { name: 'coal_ore', below: 30, share: 0.03 }
]
const BLOCKS = ['dirt', 'grass_block', 'sand', 'stone', 'bedrock', 'oak_log', 'oak_leaves', ...ORES.map(ore => ore.name)]
const LOWEST_GROUND = 26
const HILLS = 9
/** Nothing that the seed makes lies this high. */
const SKY = LOWEST_GROUND + HILLS + 8

/** @param {number} seed 32 bits */
function terrain (seed) {
  /** @type {(a: number, b: number, c: number) => number} from 0 up to 1, and always the same for a place */
  const chance = (a, b, c) => stir(stir(stir(stir(seed) + a) + b) + c) / 2 ** 32

  /** @type {(x: number, z: number) => number} the height of the top block */
  function ground (x, z) {
    const [left, back] = [Math.floor(x / 24), Math.floor(z / 24)]
    /** @param {number} row */
    const along = row => blend(chance(left, -1, row), chance(left + 1, -1, row), x / 24 - left)
    return LOWEST_GROUND + Math.floor(HILLS * blend(along(back), along(back + 1), z / 24 - back))
  }

  /** @type {(x: number, y: number, z: number) => string} */
  function rock (x, y, z) {
    let draw = chance(x >> 1, y >> 1, z >> 1) // a vein is a cube of 2
    for (const { name, below, share } of ORES) {
      draw -= share
      if (draw < 0) return y < below ? name : 'stone'
    }
    return 'stone'
  }

  /** @type {(x: number, y: number, z: number) => string} */
  function tree (x, y, z) {
    const [column, row] = [x >> 3, z >> 3]
    const isClearing = (column + row) % 2 !== 0 && chance(column, -2, row) < 0.7
    const trunkX = column * 8 + 2 + Math.floor(4 * chance(column, -3, row))
    const trunkZ = row * 8 + 2 + Math.floor(4 * chance(column, -4, row))
    const apart = Math.abs(x - trunkX) + Math.abs(z - trunkZ)
    if (isClearing || apart > 2) return 'air'
    const up = y - ground(trunkX, trunkZ)
    if (apart === 0 && up <= 5) return 'oak_log'
    return up === 4 || up === 5 || (up === 6 && apart < 2) ? 'oak_leaves' : 'air'
  }

  /** @type {(x: number, y: number, z: number) => string} */
  function nameAt (x, y, z) {
    if (y < 0 || y >= SKY) return 'air'
    if (y === 0) return 'bedrock'
    if (y < LOWEST_GROUND - 2) return rock(x, y, z)
    const top = ground(x, z)
    if (y > top) return tree(x, y, z)
    if (y < top - 2) return rock(x, y, z)
    if (top < LOWEST_GROUND + 3) return 'sand'
    return y === top ? 'grass_block' : 'dirt'
  }

  // No tree reaches the corner of its square.
  return { nameAt, start: { x: 0.5, y: ground(0, 0) + 1, z: 0.5 } }
}

/** @param {number} n */
function stir (n) {
  n = Math.imul(n ^ (n >>> 16), 0x7feb352d)
  n = Math.imul(n ^ (n >>> 15), 0x846ca68b)
  return (n ^ (n >>> 16)) >>> 0
}

/** @type {(from: number, to: number, part: number) => number} */
const blend = (from, to, part) => from + (to - from) * part * part * (3 - 2 * part)

module.exports = { terrain, BLOCKS, SKY }
