// @ts-check
// Survival for one player. flying-squid believes whatever a client says, so it hears only of movement.
const { Vec3 } = require('vec3')
const { keyOf } = require('./land')
const { registry, dropOf } = require('./recipes')

/** @typedef {import('../sight').Point} Point */

const LEFT_TO_SQUID = ['position', 'position_look', 'look', 'flying', 'keep_alive']
const REACH = 6
const LONGEST_STEP = 10
const FINISHED_DIGGING = 2
const FACES = [[0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1], [-1, 0, 0], [1, 0, 0]]
/** Haste of this level digs 11 times as fast. Tools still decide what a block drops. */
const HASTE = 50

/**
 * @param {any} player flying-squid's
 * @param {import('./game').Game} game
 */
module.exports = function survive (player, game) {
  const { land, windows, furnaces } = game
  const client = player._client
  for (const packet of Object.values(registry.protocol.play.toServer.types.packet[1][0].type[1].mappings)) {
    if (!LEFT_TO_SQUID.includes(packet)) client.removeAllListeners(packet)
  }
  player.view = Infinity // the server's own distance decides
  player.waitPlayerLogin = async () => {} // or the first look would send the player back to the start
  windows.send = (packet, fields) => client.write(packet, fields)
  windows.held = 0

  const updateHealth = player.updateHealth
  player.updateHealth = (/** @type {number} */ health) => { // a bot takes this as the sign that it has all it needs
    windows.sendAll()
    client.write('entity_effect', { entityId: player.id, effectId: registry.effectsByName.Haste.id, amplifier: HASTE - 1, duration: -1, flags: 0 })
    updateHealth(health)
  }
  client.prependListener('position', move)
  client.prependListener('position_look', move)
  client.on('held_item_slot', (/** @type {{slotId: number}} */ { slotId }) => { windows.held = Math.min(Math.max(slotId, 0), 8) })
  client.on('window_click', (/** @type {any} */ click) => windows.click(click))
  client.on('close_window', () => windows.close())
  client.on('block_dig', dig)
  client.on('block_place', use)

  /** @param {Point} packet which flying-squid reads next */
  function move (packet) {
    const to = new Vec3(packet.x, packet.y, packet.z)
    if (to.distanceTo(game.position) <= LONGEST_STEP && to.y > 0) {
      game.position = to
    } else {
      Object.assign(packet, game.position)
      player.sendSelfPosition(game.position)
    }
  }

  /** @param {Point} at */
  const blockAt = at => registry.blocksByName[land.nameAt(at.x, at.y, at.z)]
  /** @param {Vec3} at */
  const isInReach = at => at.y > 0 && at.y < 256 && at.offset(0.5, 0.5, 0.5).distanceTo(game.position.offset(0, 1.62, 0)) <= REACH
  /** @param {Vec3} at */
  const show = at => client.write('block_change', { location: at, type: blockAt(at).defaultState })

  /** @type {(at: Vec3, name: string) => boolean} */
  function change (at, name) {
    if (!isInReach(at) || !land.set(at, name)) return false
    player.world.getLoadedColumnAt(at)?.setBlockStateId(new Vec3(at.x & 15, at.y, at.z & 15), blockAt(at).defaultState)
    return true
  }

  /** @param {{status: number, location: Point}} packet */
  function dig ({ status, location }) {
    if (status !== FINISHED_DIGGING) return
    const at = new Vec3(location.x, location.y, location.z)
    const block = blockAt(at)
    if (!block.diggable || !change(at, 'air')) return show(at)
    const drop = dropOf(block)
    if (drop && (!block.harvestTools || block.harvestTools[windows.heldItem?.type ?? -1])) windows.give(drop, 1)
    const furnace = furnaces[keyOf(at)]
    if (furnace) {
      windows.close()
      delete furnaces[keyOf(at)]
      for (const [, name, count] of furnace.stacks) windows.give(name, count)
    }
  }

  /** @param {{location: Point, direction: number}} packet */
  function use ({ location, direction }) {
    const at = new Vec3(location.x, location.y, location.z)
    const { name } = blockAt(at)
    if (name === 'crafting_table' && isInReach(at)) return windows.open('minecraft:crafting')
    if (name === 'furnace' && isInReach(at)) return windows.open('minecraft:furnace', furnaces[keyOf(at)] ??= { stacks: [], heat: 0 })
    const [dx, dy, dz] = FACES[direction] ?? FACES[0]
    const beside = at.offset(dx, dy, dz)
    const placed = registry.blocksByName[windows.heldItem?.name ?? '']
    if (placed && name !== 'air' && blockAt(beside).name === 'air' && change(beside, placed.name)) {
      windows.useOne(windows.heldSlot)
      windows.sendSlot(windows.heldSlot)
    }
    show(at)
    show(beside)
  }
}
