# The attribute values are model-labelled; README.md in this folder gives the source.
name: Forward
attributes:
  goalkeeper: 0.2
  defender: 2.0
  mobility: 4.0
  attacker: 4.0
  description: Attacks when the ball is nearer than its own goal, and otherwise covers the goal.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: CoverGoal
nodes:
  - id: CoverGoal
    attributes:
      goalkeeper: 0.7
      defender: 3.5
      mobility: 2.5
      attacker: 0.0
      description: Stays between the ball and its own goal.
  - id: LeadBallToGoal
    attributes:
      goalkeeper: 0.0
      defender: 0.5
      mobility: 4.0
      attacker: 4.5
      description: Drives the ball towards the rival goal and shoots.
edges:
  - {source: CoverGoal, target: LeadBallToGoal, label: ball_dist < own_goal_dist}
  - {source: LeadBallToGoal, target: CoverGoal, label: ball_dist >= own_goal_dist}
