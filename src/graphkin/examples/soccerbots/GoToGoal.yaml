# The attribute values are model-labelled; README.md in this folder gives the source.
name: GoToGoal
attributes:
  goalkeeper: 0.5
  defender: 1.5
  mobility: 1.0
  attacker: 0.0
  description: Returns to its own goal and waits there.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: WalkTowardsGoal
nodes:
  - id: WalkTowardsGoal
    attributes:
      goalkeeper: 0.4
      defender: 1.5
      mobility: 2.0
      attacker: 0.0
      description: Runs back to its own goal.
  - id: Wait
    attributes:
      goalkeeper: 0.1
      defender: 0.5
      mobility: 0.0
      attacker: 0.0
      description: Stands still.
edges:
  - {source: WalkTowardsGoal, target: Wait, label: own_goal_dx <= 0.01}
  - {source: Wait, target: WalkTowardsGoal, label: own_goal_dx > 0.01}
