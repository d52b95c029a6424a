# The attribute values are model-labelled; README.md in this folder gives the source.
name: ForwardBlocker
attributes:
  goalkeeper: 0.0
  defender: 0.5
  mobility: 3.5
  attacker: 4.0
  description: Obstructs the rival goalkeeper if there is one, and otherwise goes for the ball.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: ForwardBallhog
nodes:
  - {id: ForwardBallhog, uses: ForwardBallhog}
  - id: BlockGoalkeeper
    attributes:
      goalkeeper: 0.0
      defender: 0.0
      mobility: 2.0
      attacker: 3.0
      description: Obstructs the rival goalkeeper.
edges:
  - {source: ForwardBallhog, target: BlockGoalkeeper, label: rival_has_keeper}
  - {source: BlockGoalkeeper, target: ForwardBallhog, label: not rival_has_keeper}
