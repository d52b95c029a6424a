# The attribute values are model-labelled; README.md in this folder gives the source.
name: GoalDefender
attributes:
  goalkeeper: 0.6
  defender: 4.5
  mobility: 3.0
  attacker: 1.0
  description: Defends, and takes over in goal when the goalkeeper is obstructed.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: Defender
nodes:
  - {id: Defender, uses: Defender}
  - {id: Goalkeeper, uses: Goalkeeper}
edges:
  - {source: Defender, target: Goalkeeper, label: own_keeper_blocked}
  - {source: Goalkeeper, target: Defender, label: not own_keeper_blocked}
