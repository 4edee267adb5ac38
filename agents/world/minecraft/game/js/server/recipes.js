// @ts-check
// What becomes of things: on a grid, in a furnace and when dug.
const registry = require('prismarine-registry')(require('../pipes').version)

/** @typedef {(number | null)[][]} Grid items' ids, by row */

/** @type {{result: {id: number, count: number}, shape?: Grid, cells: number[], needsTable: boolean}[]} */
const recipes = Object.values(registry.recipes).flat().map((/** @type {any} */ { result, inShape, ingredients }) => {
  const cells = filled(inShape ?? [ingredients])
  const needsTable = inShape ? inShape.length > 2 || inShape[0].length > 2 : cells.length > 4
  return { result, shape: inShape, cells, needsTable }
})

/** @param {Grid} grid */
function filled (grid) {
  return grid.flat().filter(id => id !== null).sort((a, b) => a - b)
}

/**
 * @param {Grid} grid
 * @returns {string} the same for a shape wherever it lies
 */
function outline (grid) {
  const cells = grid.flatMap((row, y) => row.flatMap((id, x) => id === null ? [] : [{ id, x, y }]))
  const left = Math.min(...cells.map(cell => cell.x))
  return cells.map(({ id, x, y }) => [id, x - left, y - cells[0].y]).join(';')
}

/** @param {Grid} grid */
function crafted (grid) {
  const cells = filled(grid).join()
  const outlines = [outline(grid), outline(grid.map(row => row.toReversed()))]
  return recipes.find(recipe => recipe.cells.join() === cells && (!recipe.shape || outlines.includes(outline(recipe.shape))))?.result
}

/** @type {Record<string, string>} minecraft-data has no furnace recipes */
const smelted = {
  raw_iron: 'iron_ingot', raw_gold: 'gold_ingot', raw_copper: 'copper_ingot',
  cobblestone: 'stone', stone: 'smooth_stone', sand: 'glass', oak_log: 'charcoal'
}

/**
 * @param {{drops: unknown[]}} block
 * @returns {string | undefined} the item's name
 */
const dropOf = block => registry.items[Number(block.drops[0])]?.name

module.exports = { registry, recipes, crafted, smelted, dropOf }
