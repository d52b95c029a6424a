# The attribute values are model-labelled; README.md in this folder gives the source.
name: Goalkeeper
attributes:
  goalkeeper: 0.9
  defender: 3.0
  mobility: 2.0
  attacker: 0.5
  description: Keeps goal, covers shots and clears the ball from its own half.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: GoToGoal
nodes:
  - {id: GoToGoal, uses: GoToGoal}
  - {id: KickBall, uses: KickBall}
  - id: CoverGoal
    attributes:
      goalkeeper: 0.7
      defender: 3.5
      mobility: 2.5
      attacker: 0.0
      description: Stays between the ball and its own goal.
edges:
  - {source: GoToGoal, target: KickBall, label: ball_in_own_half}
  - {source: GoToGoal, target: CoverGoal, label: in_area and ball_in_own_half}
  - {source: KickBall, target: GoToGoal, label: not in_area and not ball_in_own_half}
  - {source: KickBall, target: CoverGoal, label: ball_in_area}
  - {source: CoverGoal, target: KickBall, label: in_area and not ball_in_area}
