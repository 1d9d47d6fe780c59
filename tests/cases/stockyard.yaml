# The fight for stockyard.csv. The bell and Dutch's reload are there for the lines that wait for them.
combatants:
  - {name: Marlow, side: Law, actions: 4, skill: 3, athletics: 3, running: 2, weapon: {name: M1911A1, loaded: 5}, position: 0 ft}
  - {name: Ines, side: Law, actions: 4, skill: 3, weapon: M16, position: -12 ft}
  - {name: Quill, side: Rustlers, actions: 4, skill: 2, weapon: M1911A1, position: 90 ft}
  - {name: Dutch, side: Rustlers, actions: 4, skill: 2, weapon: AKM, position: 120 ft, plan: [reload]}
  - {name: Pilar, side: Rustlers, actions: 4, skill: 2, weapon: AKM, sidearm: M1911A1, position: 105 ft}
events: [mark the bell rings at 3 s]
