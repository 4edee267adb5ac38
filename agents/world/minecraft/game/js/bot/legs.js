// @ts-check
// Finding blocks and getting to them.
const { Vec3 } = require('vec3')
const { pathfinder, Movements, goals } = require('mineflayer-pathfinder')

const EYES = 1.62
const FARTHEST = 48
/** Overrating the distance that is left keeps a search through rock from trying every tunnel. */
const GREED = 6

/** Being with one's eyes within a range of a point. */
class Near extends goals.Goal {
  /**
   * @param {Vec3} point
   * @param {number} range
   */
  constructor (point, range) {
    super()
    this.point = point
    this.range = range
  }

  /** @param {{x: number, y: number, z: number}} feet */
  heuristic (feet) {
    const eyes = new Vec3(feet.x + 0.5, feet.y + EYES, feet.z + 0.5)
    return GREED * Math.max(0, eyes.distanceTo(this.point) - this.range)
  }

  /** @param {{x: number, y: number, z: number}} feet */
  isEnd (feet) { return this.heuristic(feet) === 0 }
}

/** @param {import('mineflayer').Bot} bot */
module.exports = function legs (bot) {
  pathfinder(bot)
  const movements = new Movements(bot)
  // It digs stairs, and so spends none of the blocks that the code has counted.
  Object.assign(movements, { scafoldingBlocks: [], allow1by1towers: false, allowParkour: false })
  bot.pathfinder.setMovements(movements)
  bot.pathfinder.thinkTimeout = 20000
  bot.pathfinder.bestHarvestTool = block => {
    const tools = bot.inventory.items().filter(item => /_(pickaxe|axe|shovel)$/.test(item.name) && block.canHarvest(item.type))
    /** @param {{type: number}} tool */
    const time = tool => block.digTime(tool.type, false, false, false)
    return tools.sort((a, b) => time(a) - time(b))[0] ?? null
  }

  /** @type {(point: Vec3, range: number) => Promise<void>} */
  async function approach (point, range) {
    const goal = new Near(point, range)
    // The pathfinder also returns when it finds no first step, or runs past its last.
    for (let tries = 0; !goal.isEnd(bot.entity.position.floored()); tries++) {
      if (tries === 5) throw new Error(`found no way to ${point.floored()}`)
      await bot.pathfinder.goto(goal).catch(() => {})
      await land()
    }
  }

  async function land () {
    for (let ticks = 0; ticks < 20 && !bot.entity.onGround; ticks++) await bot.waitForTicks(1)
  }

  /**
   * mineflayer's own search builds an object for each block that it passes, and takes seconds.
   * @param {number} id a block's
   * @returns {Vec3 | null}
   */
  function nearest (id) {
    const { minStateId, maxStateId } = bot.registry.blocks[id]
    const head = bot.entity.position.floored().offset(0, 1, 0)
    const at = head.clone()
    for (let range = 6; range <= FARTHEST; range *= 2) {
      let [best, least] = [/** @type {Vec3 | null} */ (null), range ** 2]
      for (at.x = head.x - range; at.x <= head.x + range; at.x++) {
        for (at.z = head.z - range; at.z <= head.z + range; at.z++) {
          for (at.y = head.y - range; at.y <= head.y + range; at.y++) {
            const distance = at.distanceSquared(head)
            const state = distance < least ? bot.world.getBlockStateId(at) : -1
            if (state >= minStateId && state <= maxStateId) [best, least] = [at.clone(), distance]
          }
        }
      }
      if (best) return best
    }
    return null
  }

  return { approach, land, nearest, EYES }
}
