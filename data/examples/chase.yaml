format: 1
title: The chase
notes: Both start from the same spot, the thief a round earlier. The Distance chart shows where they meet.
system: rounds
combatants:
  - name: Thief
    actions: 4
    athletics: 2
    running: 0
    plan:
      - sprint 96 m
      - jog 36 m
  - name: Vega
    actions: 6
    athletics: 6
    running: 3
    plan:
      - wait 3 s
      - sprint 156 m
