initial: off
nodes:
  - id: off
  - id: on
    attributes: {entry: wake, exit: save; sleep}
    initial: idle
    nodes:
      - {id: last, kind: history, attributes: {depth: deep}}
      - id: idle
      - id: playing
        kind: parallel
        nodes:
          - {id: sound, initial: loud, nodes: [{id: loud}, {id: quiet}]}
          - {id: screen, initial: bright, nodes: [{id: bright}, {id: dark, kind: final}]}
  - {id: dead, kind: final}
edges:
  - {source: off, target: on, label: power, attributes: {guard: charged, action: beep; blink, priority: 1}}
  - {source: off, target: dead, label: power, attributes: {priority: 2}}
  - {source: off, target: last, label: resume}
  - {source: on, target: off, label: power}
  - {source: on, target: on, label: volume, kind: internal, attributes: {action: adjust}}
  - {source: last, target: idle}
  - {source: idle, target: playing, label: play}
  - {source: playing, target: idle, label: stop}
  - {source: loud, target: quiet, label: mute}
  - {source: quiet, target: loud, attributes: {guard: waited}}
  - {source: bright, target: dark, label: dim}
