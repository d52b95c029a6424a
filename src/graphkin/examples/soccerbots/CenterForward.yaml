# The attribute values are model-labelled; README.md in this folder gives the source.
name: CenterForward
attributes:
  goalkeeper: 0.1
  defender: 1.5
  mobility: 3.5
  attacker: 3.5
  description: Holds the centre, and plays forward when two or more goals behind.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: Center
nodes:
  - {id: Center, uses: Center}
  - {id: Forward, uses: Forward}
edges:
  - {source: Center, target: Forward, label: goal_diff <= -2}
  - {source: Forward, target: Center, label: goal_diff > -2}
