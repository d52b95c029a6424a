# The attribute values are model-labelled; README.md in this folder gives the source.
name: UnblockableGoalkeeper
attributes:
  goalkeeper: 1.0
  defender: 3.0
  mobility: 2.5
  attacker: 0.5
  description: Keeps goal and breaks free when obstructed.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: Goalkeeper
nodes:
  - {id: Goalkeeper, uses: Goalkeeper}
  - id: AvoidCollisions
    attributes:
      goalkeeper: 0.0
      defender: 0.0
      mobility: 2.0
      attacker: 0.0
      description: Backs away from players who are too close.
edges:
  - {source: Goalkeeper, target: AvoidCollisions, label: blocked}
  - {source: AvoidCollisions, target: Goalkeeper, label: not blocked}
