# The attribute values are model-labelled; README.md in this folder gives the source.
name: AdvancedGoalkeeper
attributes:
  goalkeeper: 0.6
  defender: 2.5
  mobility: 4.5
  attacker: 2.5
  description: Rotates between centre, goalkeeper and forward as the ball moves along the pitch.
ranges: {goalkeeper: [0, 1], defender: [0, 5], mobility: [0, 5], attacker: [0, 5]}
initial: Center
nodes:
  - {id: Center, uses: Center}
  - {id: Goalkeeper, uses: Goalkeeper}
  - {id: Forward, uses: Forward}
edges:
  - {source: Center, target: Goalkeeper, label: ball_x < -0.9}
  - {source: Goalkeeper, target: Forward, label: ball_x > -0.9}
  - {source: Forward, target: Center, label: ball_x > 0.9}
