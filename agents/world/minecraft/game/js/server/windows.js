// @ts-check
// The player's items, and the windows through which they move. What a client says of their contents is never read.
const heatOf = require('../fuel')
const { registry, crafted, smelted } = require('./recipes')
const Item = /** @type {any} the types of both lack the loader */ (require('prismarine-item'))(registry)
const { createWindow, windows: types } = /** @type {any} */ (require('prismarine-windows'))(registry)

/** @typedef {[slot: number, name: string, count: number]} Stack */
/** @typedef {{stacks: Stack[], heat: number}} Furnace */
/** @typedef {import('prismarine-windows').Window} Window */

const [CLICK, SHIFT_CLICK] = [0, 1]
const [INPUT, FUEL, OUTPUT] = [0, 1, 2]
const CARRIED = 36
/** A furnace smelts all at once, this many milliseconds after the last click. */
const SMELTING = 150

class Windows {
  /** @type {(packet: string, fields: object) => void} */
  send = () => {}
  /** @type {Furnace | undefined} the open one */
  furnace
  /** @type {NodeJS.Timeout | undefined} */
  timer
  held = 0
  lastID = 0

  /** @param {Stack[]} stacks */
  constructor (stacks) {
    /** @type {Window} */
    this.home = createWindow(0, 'minecraft:inventory', '')
    this.current = this.home
    this.fill(stacks)
  }

  /** @param {Stack[]} stacks */
  fill (stacks) {
    for (const [slot, name, count] of stacks) this.current.updateSlot(slot, new Item(registry.itemsByName[name].id, count))
  }

  /** @returns {Stack[]} */
  stacks (end = this.current.slots.length) {
    return this.current.itemsRange(0, end).map(item => [item.slot, item.name, item.count])
  }

  get heldSlot () { return this.current.hotbarStart + this.held }
  get heldItem () { return this.current.slots[this.heldSlot] }

  /** The side of the crafting grid, or 0. */
  get side () { return this.furnace ? 0 : this.current === this.home ? 2 : 3 }

  /**
   * @param {'minecraft:crafting' | 'minecraft:furnace'} type
   * @param {Furnace} [furnace]
   */
  open (type, furnace) {
    this.close()
    this.lastID = this.lastID % 100 + 1
    this.carryTo(createWindow(this.lastID, type, ''))
    this.furnace = furnace
    this.fill(furnace?.stacks ?? [])
    this.send('open_window', { windowId: this.lastID, inventoryType: types[type].type, windowTitle: { type: 'string', value: '' } })
    this.sendAll()
  }

  /** Returns what lies on the grid and the cursor to the inventory. */
  close () {
    clearTimeout(this.timer)
    const loose = [this.current.selectedItem]
    this.current.selectedItem = null
    if (this.furnace) {
      this.furnace.stacks = this.stacks(OUTPUT + 1)
    } else {
      loose.push(...this.current.slots.slice(1, 1 + this.side ** 2))
      this.current.slots.fill(null, 0, 1 + this.side ** 2)
    }
    this.furnace = undefined
    this.carryTo(this.home)
    for (const item of loose) if (item) this.give(item.name, item.count)
  }

  /** @param {Window} next */
  carryTo (next) {
    const carried = this.current.slots.slice(this.current.inventoryStart)
    for (let i = 0; i < CARRIED; i++) next.updateSlot(next.inventoryStart + i, /** @type {any} it takes null */ (carried[i]))
    this.current = next
  }

  /**
   * What does not fit is lost.
   * @param {string} name
   * @param {number} count
   */
  give (name, count) {
    const { id } = registry.itemsByName[name]
    for (let i = 0; i < count; i++) {
      const slot = this.current.findInventoryItem(id, null, true)?.slot ?? this.current.firstEmptyInventorySlot()
      if (slot === null) return
      this.add(slot, id, 1)
      this.sendSlot(slot)
    }
  }

  /** @type {(slot: number, id: number, count: number) => void} */
  add (slot, id, count) {
    const total = (this.current.slots[slot]?.count ?? 0) + count
    this.current.updateSlot(slot, total > 0 ? new Item(id, total) : null)
  }

  /** @param {number} slot */
  useOne (slot) {
    const item = this.current.slots[slot]
    if (item) this.add(slot, item.type, -1)
  }

  /**
   * Takes the clicks that mineflayer makes. Any other is answered with the window as it is.
   * @param {{windowId: number, slot: number, mouseButton: number, mode: number}} click
   */
  click ({ windowId, slot, mouseButton, mode }) {
    const window = this.current
    const isOwn = slot >= 0 && slot < window.inventoryStart // the window's, and not one of the player's
    const isKnown = (mouseButton === 0 || mouseButton === 1) && (slot === -999 || slot in window.slots) && (mode === CLICK || (mode === SHIFT_CLICK && isOwn))
    if (windowId !== window.id || !isKnown) return this.sendAll()

    if (this.side > 0 && slot === 0) this.takeCrafted()
    else window.acceptClick(/** @type {any} */ ({ slot, mouseButton, mode, item: window.slots[slot] ?? null }), 0)
    if (this.furnace) {
      clearTimeout(this.timer)
      this.timer = setTimeout(() => this.smelt(), SMELTING)
    } else if (slot >= 0 && slot <= this.side ** 2) {
      const result = this.result()
      this.send('set_slot', { windowId, stateId: 0, slot: 0, item: Item.toNotch(result ? new Item(result.id, result.count) : null) })
    }
  }

  /** What the grid would make. It lies in no slot, so that no click can move it unpaid. */
  result () {
    const steps = [...Array(this.side).keys()]
    return crafted(steps.map(y => steps.map(x => this.current.slots[1 + x + y * this.side]?.type ?? null)))
  }

  takeCrafted () {
    const result = this.result()
    if (!result || this.current.selectedItem) return this.sendAll()
    for (let slot = 1; slot <= this.side ** 2; slot++) this.useOne(slot)
    this.current.selectedItem = new Item(result.id, result.count)
  }

  smelt () {
    const { furnace, current: { slots } } = this
    while (furnace) {
      const made = registry.itemsByName[smelted[slots[INPUT]?.name ?? '']]
      const [output, fuel] = [slots[OUTPUT], heatOf(slots[FUEL]?.name ?? '')]
      if (!made || (output && (output.type !== made.id || output.count >= made.stackSize))) break
      if (furnace.heat >= 1) {
        furnace.heat--
        this.useOne(INPUT)
        this.add(OUTPUT, made.id, 1)
      } else if (fuel > 0) {
        furnace.heat += fuel
        this.useOne(FUEL)
      } else {
        break
      }
    }
    for (const slot of [INPUT, FUEL, OUTPUT]) this.sendSlot(slot)
  }

  /** @param {number} slot */
  sendSlot (slot) {
    this.send('set_slot', { windowId: this.current.id, stateId: 0, slot, item: Item.toNotch(this.current.slots[slot]) })
  }

  sendAll () {
    const { id, slots, selectedItem } = this.current
    this.send('window_items', { windowId: id, stateId: 0, items: slots.map(item => Item.toNotch(item)), carriedItem: Item.toNotch(selectedItem) })
  }
}

module.exports = { Windows }
