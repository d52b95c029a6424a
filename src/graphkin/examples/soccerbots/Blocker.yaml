# The attribute values are model-labelled; README.md in this folder gives the source.
name: Blocker
attributes:
  goalkeeper: 0.0
  defender: 3.0
  mobility: 3.0
  attacker: 2.5
  description: Obstructs the rival goalkeeper until the team leads, then defends.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: Block
nodes:
  - {id: Block, uses: Block}
  - {id: Defender, uses: Defender}
edges:
  - {source: Block, target: Defender, label: goal_diff >= 1}
  - {source: Defender, target: Block, label: goal_diff < 1}
