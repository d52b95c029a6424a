# The attribute values are model-labelled; README.md in this folder gives the source.
name: Defender
attributes:
  goalkeeper: 0.1
  defender: 4.0
  mobility: 3.5
  attacker: 1.5
  description: Obstructs the most advanced rival, and attacks when nearest the ball.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: BlockForward
nodes:
  - id: BlockForward
    attributes:
      goalkeeper: 0.1
      defender: 4.0
      mobility: 3.0
      attacker: 0.0
      description: Obstructs the most advanced rival.
  - id: LeadBallToGoal
    attributes:
      goalkeeper: 0.0
      defender: 0.5
      mobility: 4.0
      attacker: 4.5
      description: Drives the ball towards the rival goal and shoots.
edges:
  - {source: BlockForward, target: LeadBallToGoal, label: closest_to_ball}
  - {source: LeadBallToGoal, target: BlockForward, label: not closest_to_ball}
