// @ts-check
// Prints every item's name, with the way to get it on our server, or null.
const { answer } = require('./pipes')
const { registry, recipes, smelted, dropOf } = require('./server/recipes')
const { BLOCKS } = require('./server/terrain')

/** @type {Record<string, object | null>} */
const ways = Object.fromEntries(registry.itemsArray.map(item => [item.name, null]))
/** @param {number | string} id */
const nameOf = id => registry.items[Number(id)].name

for (const name of BLOCKS) {
  const block = registry.blocksByName[name]
  const drop = dropOf(block)
  const weakest = Object.keys(block.harvestTools ?? {}).map(nameOf)[0]
  if (block.diggable && drop) ways[drop] ??= { mine: name, tool: weakest }
}
// Each pass adds what can be made of what earlier passes found, so no way leads in a circle.
for (let found = true; found;) {
  /** @type {Record<string, object>} */
  const more = {}
  for (const [input, output] of Object.entries(smelted)) {
    if (ways[input] && !ways[output]) more[output] ??= { smelt: input }
  }
  for (const { result, cells, needsTable } of recipes) {
    if (ways[nameOf(result.id)] || !cells.every(id => ways[nameOf(id)])) continue
    /** @type {Record<string, number>} */
    const craft = {}
    for (const name of cells.map(nameOf)) craft[name] = (craft[name] ?? 0) + 1
    more[nameOf(result.id)] ??= { craft, makes: result.count, table: needsTable }
  }
  Object.assign(ways, more)
  found = Object.keys(more).length > 0
}
answer(ways)
