format: 1
costs:
  cut the fence: 12, hands
