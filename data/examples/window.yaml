format: 1
title: Through the window
notes: Crowe has 5 Combat Actions and the window costs 6.
combatants:
  - name: Crowe
    actions: 5
    plan:
      - climb through a window
