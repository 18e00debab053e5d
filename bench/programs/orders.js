// The work behind the JSON API, with and without Express.
module.exports = async (order, currency) => {
  await null;
  return {
    customer: order.customer,
    currency,
    total: order.items.reduce((sum, item) => sum + item.price * item.count, 0),
  };
};
