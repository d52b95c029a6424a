# The attribute values are model-labelled; README.md in this folder gives the source.
name: KickBall
attributes:
  goalkeeper: 0.2
  defender: 2.0
  mobility: 4.0
  attacker: 2.5
  description: Chases the ball and kicks it without aiming.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: WalkTowardsBall
nodes:
  - id: WalkTowardsBall
    attributes:
      goalkeeper: 0.1
      defender: 1.5
      mobility: 4.0
      attacker: 2.0
      description: Chases the ball anywhere on the pitch.
  - id: Kick
    attributes:
      goalkeeper: 0.2
      defender: 1.0
      mobility: 0.0
      attacker: 2.5
      description: Kicks the ball when it is within reach.
edges:
  - {source: WalkTowardsBall, target: Kick, label: can_kick}
  - {source: Kick, target: WalkTowardsBall, label: not can_kick}
