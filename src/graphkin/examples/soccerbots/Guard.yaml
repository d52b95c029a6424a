# The attribute values are model-labelled; README.md in this folder gives the source.
name: Guard
attributes:
  goalkeeper: 0.2
  defender: 3.5
  mobility: 3.5
  attacker: 2.5
  description: Defends, and plays forward when the team is behind.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: Defender
nodes:
  - {id: Defender, uses: Defender}
  - {id: Forward, uses: Forward}
edges:
  - {source: Defender, target: Forward, label: goal_diff <= -1}
  - {source: Forward, target: Defender, label: goal_diff > -1}
