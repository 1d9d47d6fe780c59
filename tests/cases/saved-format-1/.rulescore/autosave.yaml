format: 1
title: Everything
system: phases
clock: even
notes: 'Two

  lines'
combatants:
- name: Crowe
  side: Bandits
  actions: 5
  athletics: 6
  running: 3
  quickdraw: true
  skill: 3
  notes: Limps
  weapon:
    name: Revolver
    capacity: 6
    loaded: 4
    rate: 2
    feed: single
    reload: 10
    drawn: true
    aim: 1:-18 2:-11
  extra:
    Rank: Pte
  plan:
  - kick open a door
  - move 12 ft
  - aim 5 at Sørensen from 10 m
  allocate:
    1: [2, 1]
- name: Sørensen
  strength: 16
  intelligence: 12
  agility: 10
  skill: 5
  load: 12.9
  hidden: true
  weapon: M16
  plan:
  - wait for Crowe step 1
  - dig
events:
- Crowe fires at 3 s
- 'Crowe has more orders at 3 s: go prone'
- mark Bang at Crowe step 2 + 4 s
costs:
  dig: 5 s, hands
table:
  go prone: 2, hands, legs
  kick open a door: 2, legs
now: 14/3 s
variants:
  Alone:
    system: phases
    clock: even
    combatants:
    - name: Crowe
      actions: 2
      plan:
      - kneel
    table:
      kneel: 1, legs
