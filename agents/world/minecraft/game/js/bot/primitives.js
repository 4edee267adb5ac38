// @ts-check
// What a model's code calls. The coder's prompt describes each, and an error's text is all that it learns of a failure.
const { Vec3 } = require('vec3')
const heatOf = require('../fuel')
const legs = require('./legs')

/** @typedef {import('prismarine-block').Block} Block */

const REACH = 4
const UP = new Vec3(0, 1, 0)
const AROUND = [[1, 0], [0, 1], [-1, 0], [0, -1]]

/** @param {import('mineflayer').Bot} bot */
module.exports = function primitives (bot) {
  const { approach, land, nearest, EYES } = legs(bot)
  const { itemsByName, blocksByName, items, blocksArray } = bot.registry

  /** Waits until the server has answered all that was sent. */
  const settle = () => /** @type {any} */ (bot)._syncWindow(bot.currentWindow ?? bot.inventory)
  /** @param {Vec3} at */
  const blockAt = at => /** @type {Block} */ (bot.blockAt(at))
  /** @param {Vec3} at */
  const reach = at => approach(at.offset(0.5, 0.5, 0.5), REACH)

  /** @param {string} name */
  function itemID (name) {
    if (!Object.hasOwn(itemsByName, name)) throw new Error(`there is no item called ${JSON.stringify(name)}`)
    return itemsByName[name].id
  }

  /** @param {string} name */
  function blockID (name) {
    if (Object.hasOwn(blocksByName, name)) return blocksByName[name].id
    const source = blocksArray.find(block => block.drops[0] === itemsByName[name]?.id && block.drops.length > 0)
    throw new Error(`there is no block called ${JSON.stringify(name)}${source ? `; it drops from ${source.name}` : ''}`)
  }

  /** @param {unknown} n */
  function whole (n) {
    if (typeof n !== 'number' || Number.isNaN(n)) throw new Error(`the count must be a number, and is ${n}`)
    return Math.max(0, Math.ceil(n))
  }

  /** @param {string} item */
  const has = item => bot.inventory.count(itemID(item), null)
  /** @param {string} block */
  const find = block => nearest(blockID(block))

  /** @param {Vec3} at */
  async function dig (at) {
    await land() // digging in the air takes five times as long
    const block = blockAt(at)
    if (block.name.endsWith('air')) return // it lay on the way
    const tool = bot.pathfinder.bestHarvestTool(block)
    if (tool) await bot.equip(tool, 'hand')
    await bot.dig(block, true)
    await settle()
    if (blockAt(at).type === block.type) throw new Error(`the server did not let the bot dig ${block.name} at ${at}`)
    // Our server puts what drops into the inventory. On another it lies on the ground.
    const drop = bot.nearestEntity(entity => entity.name === 'item' && entity.position.distanceTo(at) < 2)
    if (drop) {
      await bot.waitForTicks(10)
      await approach(drop.position.offset(0, EYES, 0), 1)
    }
  }

  /** @type {(block: string, count?: number) => Promise<void>} */
  async function mine (block, count = 1) {
    for (let left = whole(count); left > 0; left--) {
      const at = find(block)
      if (!at) throw new Error(`no ${block} is in sight${block === 'cobblestone' ? '; it drops from stone' : ''}`)
      const { harvestTools, diggable } = blockAt(at)
      const tools = Object.keys(harvestTools ?? {}).map(id => items[Number(id)].name)
      if (!diggable) throw new Error(`${block} cannot be dug`)
      if (tools.length > 0 && !tools.some(has)) throw new Error(`mining ${block} needs a ${tools[0]} or better`)
      await reach(at)
      await dig(at)
    }
  }

  /**
   * @param {string} item
   * @returns {Promise<Vec3>} where it stands
   */
  async function place (item) {
    if (has(item) === 0) throw new Error(`the inventory has no ${item}`)
    await land()
    const { position } = bot.entity
    /** @param {Vec3} at */
    const isSolid = at => blockAt(at).boundingBox === 'block'
    /** @param {Vec3} at */
    const isClear = at => Math.max(Math.abs(at.x + 0.5 - position.x), Math.abs(at.z + 0.5 - position.z)) >= 0.8 // of the bot's body
    const spots = [1, 2].flatMap(far => [0, 1, -1].flatMap(dy => AROUND.map(([dx, dz]) => position.floored().offset(dx * far, dy, dz * far))))
      .filter(at => isClear(at) && isSolid(at.minus(UP)) && ![at, at.minus(UP)].some(p => ['crafting_table', 'furnace', 'bedrock'].includes(blockAt(p).name)))
    const at = spots.find(at => blockAt(at).name === 'air') ?? spots[0]
    if (!at) throw new Error(`there is no room for a ${item} here`)
    await dig(at)
    await bot.equip(itemID(item), 'hand')
    await bot.lookAt(at.offset(0.5, 0, 0.5), true)
    await bot.placeBlock(blockAt(at.minus(UP)), UP)
    return at
  }

  /**
   * Works at the inventory's table or furnace and takes it back, or else at the nearest.
   * @param {string} station
   * @param {(block: Block) => Promise<void>} work
   */
  async function workAt (station, work) {
    const isCarried = has(station) > 0
    const at = isCarried ? await place(station) : find(station)
    if (!at) throw new Error(`this needs a ${station}, and there is none in the inventory or in sight`)
    await reach(at)
    await bot.lookAt(at.offset(0.5, 0.5, 0.5), true)
    await work(blockAt(at))
    if (isCarried) await dig(at)
  }

  /** @type {(item: string, count?: number) => Promise<void>} */
  async function craft (item, count = 1) {
    const wanted = whole(count)
    if (wanted === 0) return
    const options = bot.recipesAll(itemID(item), null, true).map(recipe => {
      const times = Math.ceil(wanted / recipe.result.count)
      const needs = recipe.delta.filter(part => part.count < 0).map(part => ({ name: items[part.id].name, count: -part.count * times }))
      const lacks = needs.reduce((sum, need) => sum + Math.max(0, need.count - has(need.name)), 0)
      return { recipe, times, needs, lacks, isCommon: needs.some(need => /^(oak_|cobblestone|coal)/.test(need.name)) }
    })
    const [best] = options.sort((a, b) => Number(a.lacks > 0) - Number(b.lacks > 0) || Number(b.isCommon) - Number(a.isCommon) || a.lacks - b.lacks)
    if (!best) throw new Error(`${item} cannot be crafted`)
    if (best.lacks > 0) {
      throw new Error(`crafting ${wanted} ${item} needs ${best.needs.map(need => `${need.count} ${need.name} (you have ${has(need.name)})`).join(', ')}`)
    }
    if (best.recipe.requiresTable) await workAt('crafting_table', table => bot.craft(best.recipe, best.times, table))
    else await bot.craft(best.recipe, best.times)
    await settle()
  }

  /** @type {(input: string, count?: number, fuel?: string) => Promise<void>} */
  async function smelt (input, count = 1, fuel = 'coal') {
    const wanted = whole(count)
    if (wanted === 0) return
    if (!heatOf(fuel)) throw new Error(`${fuel} is no fuel`)
    const burnt = Math.ceil(wanted / heatOf(fuel))
    if (wanted > 64 || burnt > 64) throw new Error('a furnace holds 64 items and 64 of fuel')
    if (has(input) < wanted || has(fuel) < burnt + (fuel === input ? wanted : 0)) {
      throw new Error(`this needs ${wanted} ${input} (you have ${has(input)}) and, as fuel, ${burnt} ${fuel} (you have ${has(fuel)})`)
    }
    await workAt('furnace', async block => {
      const furnace = await bot.openFurnace(block)
      await furnace.putFuel(itemID(fuel), null, burnt)
      await furnace.putInput(itemID(input), null, wanted)
      // An item takes 200 ticks in the real game.
      for (let done = 0, idle = 0; done < wanted; idle++) {
        if (idle > 240) throw new Error(`the furnace makes nothing of ${input}`)
        await bot.waitForTicks(1)
        const made = furnace.outputItem()?.count ?? 0
        if (made > done) [done, idle] = [made, 0]
      }
      await furnace.takeOutput()
      await settle()
      furnace.close()
    })
  }

  /** @type {(x: number, y: number, z: number) => Promise<void>} */
  async function goTo (x, y, z) {
    if (![x, y, z].every(Number.isFinite)) throw new Error('goTo takes three numbers')
    await approach(new Vec3(x, y, z).floored().offset(0.5, EYES, 0.5), 2)
  }

  return { settle, offered: { has, find, mine, craft, smelt, place, goTo } }
}
