# The attribute values are model-labelled; README.md in this folder gives the source.
name: Block
attributes:
  goalkeeper: 0.0
  defender: 0.5
  mobility: 2.5
  attacker: 3.5
  description: Obstructs the rival goalkeeper, and attacks when two or more goals behind.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: BlockGoalkeeper
nodes:
  - id: BlockGoalkeeper
    attributes:
      goalkeeper: 0.0
      defender: 0.0
      mobility: 2.0
      attacker: 3.0
      description: Obstructs the rival goalkeeper.
  - id: LeadBallToGoal
    attributes:
      goalkeeper: 0.0
      defender: 0.5
      mobility: 4.0
      attacker: 4.5
      description: Drives the ball towards the rival goal and shoots.
edges:
  - {source: BlockGoalkeeper, target: LeadBallToGoal, label: goal_diff <= -2}
  - {source: LeadBallToGoal, target: BlockGoalkeeper, label: goal_diff > -2}
