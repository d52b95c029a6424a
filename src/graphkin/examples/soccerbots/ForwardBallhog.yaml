# The attribute values are model-labelled; README.md in this folder gives the source.
name: ForwardBallhog
attributes:
  goalkeeper: 0.0
  defender: 0.5
  mobility: 5.0
  attacker: 4.0
  description: Always goes for the ball and pushes it towards the rival goal.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: LeadBallToGoal
nodes:
  - id: LeadBallToGoal
    attributes:
      goalkeeper: 0.0
      defender: 0.5
      mobility: 4.0
      attacker: 4.5
      description: Drives the ball towards the rival goal and shoots.
  - id: WalkTowardsBall
    attributes:
      goalkeeper: 0.1
      defender: 1.5
      mobility: 4.0
      attacker: 2.0
      description: Chases the ball anywhere on the pitch.
edges:
  - {source: LeadBallToGoal, target: WalkTowardsBall, label: ball_dist < 0.4}
  - {source: WalkTowardsBall, target: LeadBallToGoal, label: ball_dist >= 0.4}
