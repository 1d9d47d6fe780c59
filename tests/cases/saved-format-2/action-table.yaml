format: 1
costs:
  slap leather: 3, hands, draws
