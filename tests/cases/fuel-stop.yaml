# The fight for fuel-stop.csv. The horn and the plans are there for the lines that wait for them.
combatants:
  - {name: Hollis, side: Deputies, actions: 4, skill: 3, athletics: 3, running: 2, weapon: M16, sidearm: M1911A1, position: 0 ft, plan: [attack Dragan 2 times]}
  - {name: Imani, side: Deputies, actions: 4, skill: 3, weapon: M16, position: -12 ft, plan: [go prone, stand up]}
  - {name: Dragan, side: Robbers, actions: 4, skill: 2, weapon: AKM, position: 90 ft, plan: [aim 2 at Imani, reload]}
  - {name: Petra, side: Robbers, actions: 4, skill: 2, weapon: AKM, position: 100 ft}
  - {name: Wick, side: Robbers, actions: 4, skill: 2, weapon: M1911A1, position: 120 ft, plan: [throw a grenade]}
events: [mark Horn at 4 s]
