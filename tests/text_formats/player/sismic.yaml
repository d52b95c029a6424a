statechart:
  name: player
  root state:
    name: root
    initial: off
    states:
      - name: off
        transitions:
          - {event: power, target: dead}
          - event: power
            guard: charged
            target: on
            priority: high
            action: |
              beep
              blink
          - {event: resume, target: last}
      - name: on
        initial: idle
        on entry: wake
        on exit: save; sleep
        transitions:
          - {event: power, target: off}
          - {event: volume, action: adjust}
        states:
          - {name: last, type: deep history, memory: idle}
          - name: idle
            transitions: [{event: play, target: playing}]
          - name: playing
            transitions: [{event: stop, target: idle}]
            parallel states:
              - name: sound
                initial: loud
                states:
                  - {name: loud, transitions: [{event: mute, target: quiet}]}
                  - {name: quiet, transitions: [{guard: waited, target: loud}]}
              - name: screen
                initial: bright
                states:
                  - {name: bright, transitions: [{event: dim, target: dark}]}
                  - {name: dark, type: final}
      - {name: dead, type: final}
