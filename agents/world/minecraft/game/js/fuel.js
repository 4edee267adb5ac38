// @ts-check

/**
 * @param {string} name an item's
 * @returns {number} how many items one of it smelts
 */
module.exports = function heatOf (name) {
  if (name === 'coal' || name === 'charcoal') return 8
  if (name.endsWith('_planks') || name.endsWith('_log')) return 1.5
  return name === 'stick' ? 0.5 : 0
}
