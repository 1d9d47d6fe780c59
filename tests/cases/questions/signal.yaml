# Model-made. Two against the same two, on the GM's signal, with bystanders. One of the robbers is hidden.
format: 3
title: A mirror fight on a signal
enemies:
  Police: [Robbers]
combatants:
  - {name: Ash, side: Police, actions: 4, skill: 3, weapon: {name: MP5, loaded: 2}, position: 0 ft, plan: [wait until Go, keep firing at the enemy with aim 3]}
  - {name: Birch, side: Police, actions: 4, skill: 3, weapon: {name: MP5, loaded: 1}, position: -6 ft, plan: [wait until Go, keep firing at the enemy with aim 4]}
  - {name: Rook, side: Robbers, actions: 4, skill: 3, weapon: {name: MP5, loaded: 2}, position: 150 ft, plan: [wait until Go, keep firing at the enemy with aim 3]}
  - {name: Finch, side: Robbers, hidden: true, actions: 4, skill: 3, weapon: {name: MP5, loaded: 1}, position: 156 ft, plan: [wait until Go, keep firing at the enemy with aim 4]}
  - {name: Teller, side: Staff, actions: 3, position: 140 ft, plan: [wait until Go, go prone]}
  - {name: Clerk, side: Staff, position: 140 ft}
  - {name: Guest, position: 144 ft}
events:
  - mark Go
