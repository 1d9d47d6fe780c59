format: 1
title: A revolver reloaded under fire
notes: Ash fires her last two cartridges, ducks out of sight and reloads by hand.
system: rounds
combatants:
  - name: Ash
    actions: 5
    weapon: {name: Revolver, capacity: 6, loaded: 2, feed: single}
    plan:
      - attack Gunner 2 times
      - duck
      - reload
      - look around cover
      - attack Gunner
  - name: Gunner
    actions: 4
    weapon: M1911A1
    plan:
      - attack Ash 4 times
events:
  - Ash out of sight at Ash step 2
  - Ash in sight at Ash step 4
