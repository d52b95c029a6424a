# The attribute values are model-labelled; README.md in this folder gives the source.
name: Center
attributes:
  goalkeeper: 0.0
  defender: 1.5
  mobility: 2.5
  attacker: 3.0
  description: Holds the centre, and attacks when nearest the ball.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: GoToCenter
nodes:
  - id: GoToCenter
    attributes:
      goalkeeper: 0.0
      defender: 1.0
      mobility: 1.5
      attacker: 1.5
      description: Takes up position at the centre of the pitch.
  - id: LeadBallToGoal
    attributes:
      goalkeeper: 0.0
      defender: 0.5
      mobility: 4.0
      attacker: 4.5
      description: Drives the ball towards the rival goal and shoots.
edges:
  - {source: GoToCenter, target: LeadBallToGoal, label: closest_to_ball}
  - {source: LeadBallToGoal, target: GoToCenter, label: not closest_to_ball}
