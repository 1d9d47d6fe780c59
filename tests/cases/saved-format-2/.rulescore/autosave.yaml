format: 2
title: Everything €
system: phases
clock: even
notes: 'Two

  lines'
conditions: [dusk, smoke]
combatants:
- name: Crowe
  side: Squad
  actions: 5
  skill: 3
  posture: kneeling
  position: -12 ft
  falls: 60%
  weapon:
    name: M60
    capacity: 100
    loaded: 40
    aim: 1:-30 2:-20 3:-14 4:-10 5:-8 6:-6 7:-5 8:-4 9:-3 10:-2 12:0
    burst: 5
    reload: none
  extra:
    Rank: Pte
  plan:
  - slap leather
  - move 12 ft toward Sørensen
  - '"wait for the signal" (1 s)'
  - keep firing at any Raiders with aim 2 (burst, 25%) until 8 s
  - reload (4 s in Phases)
- name: Sørensen
  side: Raiders
  actions: 4
  load: 44.092452437
  cover: true
  position: 40 m
  weapon: AK-47
  plan:
  - duck
  - move 6 ft to the door
  - dig (2 s, kneels)
  - aim 3 at Crowe (40%)
  allocate:
    1: [1, 1]
events:
- Sørensen in cover at Sørensen step 2
- Sørensen is prone at 5 s
- Sørensen is placed at 30 m at 5 s
- Sørensen back up at 9 s
- Sørensen out of cover at 9 s
results:
  Crowe step 4: miss
  Crowe step 4 shot 2: hit
  Crowe step ?: down
table:
  duck: 1, legs, ducks
  slap leather: 3, hands, draws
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
      kneel: 1, legs, kneels
