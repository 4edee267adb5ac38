// @ts-check
// Reports what the user's own server sends to a bot that runs none of a model's code.
const { Vec3 } = require('vec3')
const { order, answer } = require('../pipes')
const sight = require('../sight')
const join = require('./join')

join(order().address).then(bot => {
  /** @type {(x: number, y: number, z: number) => string} */
  const nameAt = (x, y, z) => bot.registry.blocksByStateId[bot.world.getBlockStateId(new Vec3(x, y, z))]?.name ?? 'air'
  answer(sight(nameAt, bot.entity.position, bot.inventory.slots.filter(item => item !== null)))
})
